"""What window capture and --sound must get right on every system. A test file subclasses these, and gives them a
`game` fixture: a picture_cases.Game of tests/outside/software_game.c. SoundCases needs a `server` too."""
import contextlib
import copy
import re
import shutil

import pytest

from support import product
from support.picture_cases import assert_fitted, finish
from support.product import at
from support.show import Show

AT_ONCE = ["--capture", "window"]
SOUND = [*AT_ONCE, "--sound"]
SMALL_WINDOW = ["--size", "320x180", "--fps", 30]
SILENT, HEARD = 0.005, 0.03


def played(frames):
    """Flags for a game whose first and last frames are surely in the clip."""
    return ["--frames", frames, *at(2, "captured:2"), "--end", "segv", *at(frames, "captured:3")]


def changed(game, **fields):
    other = copy.copy(game)
    vars(other).update(fields)
    return other


def magenta_share(frame):
    return ((frame.cb > 180) & (frame.cr > 180) & (frame.luma[::2, ::2] > 50)).mean()


@contextlib.contextmanager
def another_program(game, *flags, **env):
    """The test game as something else that the player has open. It is no descendant of a `crashcam run`."""
    command = [*game.crashcam[:-1], *game.command, *flags, "--frames", 10 ** 6, "--fps", 10, *at(3, "say:up 1")]
    with product.start(*command, env={**game.env, **env}) as process:
        try:
            product.read_until(process, "up")
            yield
        finally:
            process.kill()


class WindowCaptureCases:
    def test_a_game_that_no_hook_reaches_has_a_true_clip_and_no_frame_times(self, game, out):
        _, report = game.crash(out, *played(40), *at(20, "resize:400x400"))
        frames = list(report.clip.frames())
        numbers = [frame.number for frame in frames if frame.number]
        assert numbers == sorted(numbers) and numbers[0] == 1 and numbers[-1] >= 39
        assert_fitted(frames[0], (640, 360))
        assert_fitted(frames[-1], (400, 400))
        assert frames[-1].colour_error <= 4
        assert report["clip"]["capture"] == "window" and report["notes"] == []
        assert report["program"].startswith("software_game") and report["threads"][0]["crashed"]
        page = (report.folder / "report.html").read_text(encoding="utf-8")
        assert re.search(r'"presents_us":\s*\[\s*\]', page)

    def test_a_window_over_or_under_the_games_is_in_no_frame(self, game, out, tmp_path):
        go_on = tmp_path / "go-on"
        flags = [*played(20), *at(5, f"until:{game.path(go_on)}", "captured:3")]
        with another_program(game, "--magenta", "--size", "900x700"), \
                game.start(out, *flags, run_flags=AT_ONCE) as process:
            product.read_until(process, "awaiting")
            with another_program(game, "--magenta", "--size", "300x200", "--place", "200,150"):
                go_on.touch()
                finish(process)
        frames = list(product.only_report(out).clip.frames())
        assert frames[-1].number >= 19 and max(map(magenta_share, frames)) == 0

    def test_masks_apply_before_the_ring(self, game, out, tmp_path):
        go_on, rescued = tmp_path / "go-on", tmp_path / "copy"
        flags = ["--secret", *played(30), *at(29, "captured:3", f"until:{game.path(go_on)}")]
        with game.start(out, *flags, run_flags=[*AT_ONCE, "--mask", "0,0.695,1,0.27"]) as process:
            product.read_until(process, "awaiting")
            game.command_on("save", out)
            shutil.copytree(out / "rings", rescued / "rings")
            go_on.touch()
            finish(process)
        game.command_on("recover", rescued)
        recovered = product.only_report(rescued)
        assert recovered["clip"]["capture"] == "window" and recovered.clip.last_frame.number
        assert not any(frame.shows_secret for frame in recovered.clip.frames())

    def test_a_game_that_joins_loses_what_was_read_from_outside_but_not_its_log(self, game, out):
        flags = ["--secret", *played(30), *at(3, "say:early"), *at(15, "link", "mask:0,0.695,1,0.27")]
        _, report = game.crash(out, *flags, run_flags=[*AT_ONCE, "--log"])
        frames = list(report.clip.frames())
        assert frames[0].number >= 15 and not any(frame.shows_secret for frame in frames)
        assert report["clip"]["capture"] == "library" and "early" in [mark["text"] for mark in report["marks"]]

    def test_a_game_whose_start_fails_has_no_clip(self, game, out):
        _, report = game.crash(out, "--frames", 30, *at(2, "captured:2"), "--bad-start", 15, run_flags=AT_ONCE)
        assert report["clip"] is None

    def test_a_still_window_is_no_hang_and_makes_no_frames(self, game, out):
        flags = ["--frames", 3, *at(2, "captured:2"), *at(3, "still:1200")]
        _, report = game.crash(out, *flags, run_flags=AT_ONCE, hang_ms=300)
        assert report.clip.last_frame.number and report["clip"]["frames"] < 15

    def test_a_clean_end_makes_no_report(self, game, out):
        with game.start(out, "--frames", 3, *at(2, "captured:1"), "--end", "stop", run_flags=AT_ONCE) as process:
            _, stderr = process.communicate(timeout=90)
        assert (process.returncode, stderr, product.settled_reports(out)) == (0, "", [])

    def test_a_run_inside_another_keeps_its_game_to_itself(self, game, out, tmp_path):
        inner = tmp_path / "inner"
        command = [game.path(game.crashcam[-1]), "run", "--dir", game.path(inner), *product.SMALL, "--mask", "0,0,1,1",
                   "--", *game.command]
        with changed(game, command=command).start(out, *played(5), run_flags=AT_ONCE) as process:
            finish(process)
        assert product.only_report(inner)["clip"]
        assert [report["clip"] for report in product.settled_reports(out)] == [None]


class SoundCases:
    @pytest.fixture
    def loud_game(self, game, server):
        return changed(game, env={**game.env, **server.env})

    def test_all_its_streams_are_mixed_and_no_other_program_or_microphone_is_heard(self, loud_game, out):
        flags = [*SMALL_WINDOW, "--tone", "400,48000,2", "--tone", "700,22050,1", *played(45), *at(3, "recorded")]
        with another_program(loud_game, *SMALL_WINDOW, "--tone", "2000,48000,2"), \
                another_program(loud_game, *SMALL_WINDOW, "--tone", "2500,48000,2", PULSE_SINK="room"):
            _, report = loud_game.crash(out, *flags, run_flags=SOUND)
        show = Show(report.clip)
        assert show.tone(400) > HEARD and show.tone(700) > HEARD and report["notes"] == []
        assert show.tone(2000) < SILENT and show.tone(2500) < SILENT

    @pytest.mark.timing
    def test_each_click_is_within_80_ms_of_its_flash(self, loud_game, out):
        flags = [*SMALL_WINDOW, "--tone", "400,48000,2", "--beats", *played(75), *at(3, "recorded")]
        show = Show(loud_game.crash(out, *flags, run_flags=SOUND)[1].clip)
        # A busy machine can keep a click from being played, or a flash from being read.
        times = show.clip.times
        clicks = [click for click in show.clicks if 0.2 < click < times[-1] - 0.1]
        spans = show.flashes + [(a, b) for a, b in zip(times, times[1:]) if b - a > 0.1]
        assert len(clicks) >= 3 and len(show.flashes) >= 3, (clicks, show.flashes)
        assert all(any(a - 0.080 <= click <= b + 0.080 for a, b in spans) for click in clicks), (clicks, spans)

    def test_nothing_from_a_pause_or_from_before_a_discard_is_heard(self, loud_game, out):
        script = [*at(1, "link", "whistle:1"), *at(3, "recorded"), *at(15, "whistle:0", "discard"),
                  *at(35, "pause:1", "whistle:1"), *at(45, "whistle:0", "pause:0")]
        _, report = loud_game.crash(out, *SMALL_WINDOW, "--tone", "400,48000,2", "--frames", 70, *script,
                                    run_flags=["--sound"])
        show = Show(report.clip)
        assert show.tone(400) > HEARD and show.tone(3000) < SILENT
