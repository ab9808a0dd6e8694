"""What every capture backend must get right from the game to the clip. A backend's test file subclasses
PictureCases, and WindowCases if its game takes --windows, and gives them a `game` fixture that returns a Game.

The game takes the flags of games/game.h. With --windows, frames 1 to 10 go to a 320x180 splash window that is then
closed, later ones to the main window, and from frame 30 on each is followed by a magenta 200x40 popup."""
import shutil
from dataclasses import dataclass, field

import pytest

from support import product

CANVAS = (640, 360)
# A library option, and the flag of `crashcam run` with a pattern for its value.
FLAGS = {"fps": ("--fps", "{}"), "hang_ms": ("--hang", "{}ms"), "keyframe_ms": ("--keyframe", "{}ms")}


@dataclass
class Game:
    """How to start a test game: linked with the library, or unchanged under `crashcam run`."""
    command: list
    linked: bool
    env: dict = field(default_factory=dict)
    crashcam: list = field(default_factory=lambda: [product.CRASHCAM])

    def path(self, path):
        """The path as the game must spell it."""
        return path

    def start(self, out, *flags, run_flags=(), **options):
        if self.linked:
            settings = [word for name, value in options.items() for word in ("--set", f"{name}={value}")]
            words = [*self.command, "--dir", self.path(out), *product.SMALL_LINKED, *settings, "--at", "1:ready"]
        else:
            settings = [word.format(value) for name, value in options.items() for word in FLAGS[name]]
            words = [*self.crashcam, "run", "--dir", self.path(out), *product.SMALL, *settings, *run_flags, "--",
                     *self.command]
        return product.start(*words, *flags, env=self.env)

    def command_on(self, subcommand, directory):
        result = product.run(*self.crashcam, subcommand, "--dir", self.path(directory), env=self.env)
        assert result.returncode == 0, result.stderr

    def crash(self, out, *flags, **options):
        """Plays to the end, and gives the game's output and the one report."""
        with self.start(out, *flags, **options) as process:
            stdout = finish(process)
        report = product.only_report(out)
        assert report["reason"] == "crash", report.json
        return stdout, report


def finish(process):
    try:
        stdout, stderr = process.communicate(timeout=90)
    finally:
        process.kill()
    # A check that fails in the game is a crash too.
    assert ": failed: " not in stderr, stderr
    print(f"the game ended with status {process.returncode}:\n{stdout}{stderr}")
    return stdout


def resizes(sizes):
    """Flags for {frame: (width, height)}."""
    return [word for frame, size in sizes.items() for word in ("--at", "{}:resize:{}x{}".format(frame, *size))]


def size_at(sizes, number):
    return sizes[max(frame for frame in sizes if frame <= number)]


def assert_fitted(frame, size):
    """The picture is as large as the canvas allows, centred, and has its own aspect."""
    scale = min(CANVAS[0] / size[0], CANVAS[1] / size[1])
    left, top, width, height = frame.box
    assert (width, height) == pytest.approx((size[0] * scale, size[1] * scale), abs=3), size
    assert (2 * left + width, 2 * top + height) == pytest.approx(CANVAS, abs=5), size


def assert_faithful(report, last_presented):
    """The clip of an ordinary run: whole frames in order up to the crash, the right way up, in true colours."""
    report.clip.assert_ends_at(last_presented)
    assert report.clip.last_frame.colour_error <= 4


class PictureCases:
    def test_odd_sizes_make_one_clip_and_keep_their_aspect(self, game, out):
        # Slowly enough that every frame is due. The second size is too small to carry its number.
        sizes = {1: (1279, 719), 5: (17, 17), 8: (5120, 1440), 10: (360, 640), 13: (640, 360)}
        _, report = game.crash(out, "--fps", 20, "--frames", 16, *resizes(sizes))
        frames = list(report.clip.frames())
        numbered = [frame for frame in frames if frame.number and size_at(sizes, frame.number) != (17, 17)]
        for frame in numbered:
            assert_fitted(frame, size_at(sizes, frame.number))
        assert {size_at(sizes, frame.number) for frame in numbered} == set(sizes.values()) - {(17, 17)}
        assert any(frame.box[2:] == pytest.approx((360, 360), abs=3) for frame in frames)
        assert (report.clip.width, report.clip.height) == CANVAS

    def test_a_new_size_on_every_frame_keeps_the_history(self, game, out):
        sizes = {frame: (400 + frame * 37 % 301, 250 + frame * 53 % 199) for frame in range(1, 61)}
        _, report = game.crash(out, "--frames", 60, *resizes(sizes))
        report.clip.assert_ends_at(60)
        for frame in report.clip.frames():
            assert_fitted(frame, sizes[frame.number])
        assert report.clip.numbers[0] <= 30

    def test_minimised_frames_are_skipped_and_are_no_hang(self, game, out):
        sizes = {10: (1, 1), 20: (0, 0), 30: (640, 360)}
        _, report = game.crash(out, "--frames", 45, *resizes(sizes), "--at", "25:sleep:2600", hang_ms=2000)
        report.clip.assert_ends_at(45)
        assert report.clip.numbers[0] < 10
        assert not [number for number in report.clip.numbers if 10 <= number < 30]

    def test_a_moving_secret_is_in_no_frame_of_the_clip_or_the_ring(self, game, out, tmp_path):
        # Faster than the capture, so that a mask which went with another frame would miss. A game that is not linked
        # has no way to give its masks, so there the command covers the secret's whole track.
        go_on, copy = tmp_path / "go-on", tmp_path / "copy"
        flags = ["--secret", "--fps", 150, "--frames", 120, *resizes({1: (853, 481), 50: (400, 400), 80: (640, 360)}),
                 "--at", f"110:await:{game.path(go_on)}"]
        with game.start(out, *flags, run_flags=["--mask", "0,0.695,1,0.27"]) as process:
            try:
                product.read_until(process, "awaiting")
                # A save writes all the frames so far to the ring.
                game.command_on("save", out)
                shutil.copytree(out / "rings", copy / "rings")
            finally:
                go_on.touch()
            finish(process)
        product.wait_for(lambda: len(product.reports(out)) == 2, "the crash report")
        game.command_on("recover", copy)
        for report in product.only_report(copy), product.settled_reports(out)[-1]:
            frames = list(report.clip.frames())
            assert len(frames) >= 8 and all(frame.number for frame in frames)
            assert not any(frame.shows_secret for frame in frames)


class WindowCases:
    def test_the_main_window_is_followed_past_a_splash_and_a_popup(self, game, out):
        _, report = game.crash(out, "--windows", "--size", "600x450", "--frames", 60)
        # The popup has no number, so this also says that it never appears.
        report.clip.assert_ends_at(60)
        for frame in report.clip.frames():
            assert_fitted(frame, (320, 180) if frame.number <= 10 else (600, 450))
        assert len([number for number in report.clip.numbers if number > 30]) >= 8
