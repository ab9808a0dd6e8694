"""An OpenGL game in an X11 window, from its swap to its clip."""
import subprocess

import pytest

from support import product
from support.picture_cases import PictureCases, WindowCases, assert_faithful, finish
from support.product import said
from support.xvfb import xvfb

FRAMES = 24


class TestLinked(PictureCases, WindowCases):
    @pytest.fixture
    def game(self, gl_game):
        return gl_game(linked=True)


class TestHooked(PictureCases, WindowCases):
    @pytest.fixture
    def game(self, gl_game):
        return gl_game(CRASHCAM_CAPTURE="auto")


@pytest.mark.parametrize("flags, env, version", [
    ("--api glx --context core33", {"MESA_GL_VERSION_OVERRIDE": "3.3"}, "3.3 (Core"),
    ("--api glx --context gl21", {}, "(Compatibility"),
    ("--api glx --context gl21", {"MESA_GL_VERSION_OVERRIDE": "2.1"}, "2.1 Mesa"),
    ("--api glx --context gl21", {"MESA_GL_VERSION_OVERRIDE": "2.1", "CRASHCAM_CAPTURE": "cpu"}, "2.1 Mesa"),
    ("--api egl --context es20", {"MESA_GLES_VERSION_OVERRIDE": "2.0"}, "ES 2.0"),
    ("--api egl --context es20", {"MESA_GLES_VERSION_OVERRIDE": "2.0", "CRASHCAM_CAPTURE": "cpu"}, "ES 2.0"),
    ("--api egl --context es30 --srgb", {}, "ES 3."),
])
def test_every_version_gives_its_multisampled_back_buffer_and_keeps_its_state(gl_game, out, flags, env, version):
    stdout, report = gl_game(*flags.split(), **env).crash(out, "--awkward", "--samples", 4, "--frames", FRAMES)
    assert version in said(stdout, "version")[0] and said(stdout, "samples") == ["4"]
    assert_faithful(report, FRAMES)


def test_a_window_that_is_halved_keeps_its_picture_and_the_state(gl_game, out):
    _, report = gl_game().crash(out, "--awkward", "--size", "1280x720", "--frames", 8, "--fps", 30)
    assert_faithful(report, 8)


@pytest.mark.sanitize
def test_linked_game_keeps_its_state_in_an_srgb_window(gl_game, out):
    _, report = gl_game(linked=True).crash(out, "--awkward", "--srgb", "--frames", FRAMES)
    assert_faithful(report, FRAMES)


@pytest.mark.parametrize("api, linked", [("glx", False), ("egl", False), ("glx", True)])
def test_the_last_frame_needs_no_further_swap(gl_game, out, api, linked):
    # Under another name the renderer is not polled within the capture, as a GPU is not.
    game = gl_game("--api", api, linked=linked, force_gl_renderer="a GPU")
    _, report = game.crash(out, "--fps", 20, "--frames", 4, "--end", "kill", fps=120)
    assert report["gpu"] == "a GPU" and report.clip.numbers[-1] == 4


@pytest.mark.parametrize("convert", ["gpu", "cpu"])
def test_ten_bit_window_is_captured(gl_game, out, convert):
    with xvfb("640x360x30") as name:
        _, report = gl_game(DISPLAY=name, CRASHCAM_CAPTURE=convert).crash(out, "--bits", 10, "--frames", FRAMES)
    assert_faithful(report, FRAMES)


@pytest.mark.parametrize("api, contexts, linked", [("glx", "remade", False), ("egl", "remade", False),
                                                   ("glx", "two", False), ("egl", "two", True)])
def test_capture_goes_on_across_contexts_and_touches_no_object_of_the_game(gl_game, out, api, contexts, linked):
    _, report = gl_game(linked=linked).crash(out, "--api", api, "--contexts", contexts, "--awkward", "--frames", 38,
                                             "--fps", 30, fps=60)
    report.clip.assert_ends_at(38, fps=30)
    assert {(number - 1) // 10 for number in report.clip.numbers} >= {1, 2, 3}
    assert {number % 2 for number in report.clip.numbers} == {0, 1}


def test_linked_game_under_run_is_captured_once_and_with_its_masks(gl_game, out):
    _, report = gl_game("--dir", out).crash(out, "--secret", "--frames", 40)
    report.clip.assert_ends_at(40)
    assert not any(frame.shows_secret for frame in report.clip.frames())


def test_secret_shows_without_a_mask(gl_game, out):
    """The tests of masks can fail."""
    _, report = gl_game().crash(out, "--secret", "--frames", 8)
    assert report.clip.last_frame.shows_secret


@pytest.mark.sanitize
def test_clean_exit_leaves_nothing(gl_game, out):
    with gl_game(linked=True).start(out, "--contexts", "remade", "--frames", FRAMES, "--end", "stop") as process:
        finish(process)
    assert process.returncode == 0 and not product.settled_reports(out)


def test_the_example_leaves_a_clip(display, mesa, tmp_path):
    product.run(product.BUILD / "examples/example_gl", cwd=tmp_path, env={**display, **mesa})
    report = product.only_report(tmp_path / "crashes")
    assert (report["reason"], report["program"]) == ("crash", "example_gl")
    assert report.clip.last_frame.rgb(0.5, 0.5) == pytest.approx((255, 153, 26), abs=4)


@pytest.fixture(scope="module")
def managed_display(tmp_path_factory):
    """A display with a window manager."""
    home = tmp_path_factory.mktemp("openbox")
    with xvfb() as name:
        manager = product.start("openbox", "--sm-disable", "--startup", f"touch {home}/ready",
                                env={"DISPLAY": name, "HOME": home}, stdout=subprocess.DEVNULL,
                                stderr=subprocess.DEVNULL)
        try:
            product.wait_for((home / "ready").exists, "the window manager")
            yield name
        finally:
            manager.kill()
            manager.wait()


def test_only_a_really_minimised_window_excuses_a_stall(gl_game, managed_display, tmp_path):
    stall = ["--frames", 20, "--at", "11:sleep:3000"]
    cases = {"glx": ["--api", "glx", "--iconify", 10],
             "glx-window": ["--api", "glx", "--newer-calls", "--iconify", 10],
             "egl": ["--api", "egl", "--iconify", 10],
             "egl-platform": ["--api", "egl", "--newer-calls", "--iconify", 10],
             "shown": []}
    game = gl_game("--size", "160x90", DISPLAY=managed_display, CRASHCAM_CAPTURE="auto")
    processes = [game.start(tmp_path / name, *stall, *flags, hang_ms=2000) for name, flags in cases.items()]
    for process in processes:
        finish(process)
    reasons = {name: [report["reason"] for report in product.settled_reports(tmp_path / name)] for name in cases}
    assert reasons == {name: ["hang", "crash"] if name == "shown" else ["crash"] for name in cases}
