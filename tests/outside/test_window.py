"""Window capture on a real X server."""
import os
import signal
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from support import product
from support.outside_cases import AT_ONCE, WindowCaptureCases, another_program, magenta_share, played
from support.picture_cases import Game, finish
from support.product import at, program
from support.sentry_server import SentryServer
from support.xvfb import xvfb

MESA = {"LIBGL_ALWAYS_SOFTWARE": "1", "__GLX_VENDOR_LIBRARY_NAME": "mesa"}


def software_game(display):
    return Game([program("software_game")], False, {"DISPLAY": display, "WAYLAND_DISPLAY": ""})


@pytest.fixture
def game():
    """On a screen of its own, since what lies over a window matters here."""
    with xvfb("1024x768x24") as name:
        yield software_game(name)


def script(game, text):
    return replace(game, command=["sh", "-c", text, *game.command], env={**game.env, **MESA})


def helpers_of(process):
    """`run` has adopted those that it started after the game."""
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [int(pid) for pid in children if b"\0observe\0" in Path(f"/proc/{pid}/cmdline").read_bytes()]


class TestX11(WindowCaptureCases):
    pass


@pytest.mark.sanitize
def test_what_the_game_has_not_drawn_is_black_even_after_a_move(game, out):
    # The server has filled the rest of the window from the one under it.
    flags = ["--rows", 180, *played(30), *at(10, "move:40,40", "captured:3"), *at(20, "resize:600x400")]
    with another_program(game, "--magenta", "--size", "900x700"):
        _, report = game.crash(out, *flags, run_flags=AT_ONCE)
    frames = list(report.clip.frames())
    assert frames[-1].luma[20:150].max() > 200 and frames[-1].luma[200:].max() < 24
    assert max(frame.luma[190:].max() for frame in frames) < 24


def test_a_window_that_was_covered_before_it_was_read_shows_only_the_game(game, out, tmp_path):
    go_on = tmp_path / "go-on"
    with game.start(out, *at(2, f"await:{go_on}"), *played(5)) as process:
        product.read_until(process, "awaiting")
        with another_program(game, "--magenta", "--size", "300x200", "--place", "200,150"):
            go_on.touch()
            finish(process)
    frames = list(product.only_report(out).clip.frames())
    assert max(map(magenta_share, frames)) == 0 and frames[-1].colour_error <= 4
    assert frames[-1].rgb(0.5, 0.8) == pytest.approx([64] * 3, abs=4)


def test_a_hooks_first_frame_ends_it_and_wipes_the_login_window(game, out, tmp_path):
    login = '"$0" --magenta --frames 3 --at 2:captured:5 --end stop'
    _, report = script(game, f'{login} && exec {program("gl_game")} --frames 20').crash(out)
    assert report["clip"]["capture"] == "hook" and report["program"] == "gl_game"
    assert max(map(magenta_share, report.clip.frames())) == 0
    report.clip.assert_ends_at(20)


def test_what_kept_the_hooks_out_is_told_though_the_window_is_read(game, out):
    with script(game, f'LD_PRELOAD= exec {program("gl_game")} --frames 1000000 --fps 20').start(out) as process:
        said = process.stderr.readline()
        game.command_on("save", out)
        process.terminate()
    [note] = product.only_report(out)["notes"]
    assert note.startswith("the window is read from outside, because gl_game was started without our LD_PRELOAD")
    assert said == f"crashcam: {note}\n"


def test_the_snapshot_goes_with_the_footage(game, out, tmp_path):
    snapshot, seen, gone = tmp_path / "snapshot.mp4", tmp_path / "seen", tmp_path / "gone"
    flags = ["--frames", 4, *at(2, f"until:{seen}"), "--bad-start", 2, *at(3, f"await:{gone}")]
    with game.start(out, *flags, run_flags=[*AT_ONCE, "--snapshot", snapshot, "--snapshot-every", "100ms"]) as process:
        product.wait_for(snapshot.exists, "the snapshot")
        seen.touch()
        product.wait_for(lambda: not snapshot.exists(), "the snapshot to go")
        gone.touch()
        finish(process)


def test_it_can_be_chosen_over_a_hook(game, out, tmp_path):
    snapshot = tmp_path / "snapshot.mp4"
    gl_game = replace(game, command=[program("gl_game")], env={**game.env, **MESA})
    with gl_game.start(out, "--frames", 10 ** 6, "--fps", 20, run_flags=[*AT_ONCE, "--snapshot", snapshot]) as process:
        product.wait_for(snapshot.exists, "a frame")
        game.command_on("save", out)
        process.terminate()
    report = product.only_report(out)
    assert report["clip"]["capture"] == "window" and report.clip.last_frame.colour_error <= 4


@pytest.mark.parametrize("flag, value", [("--capture", "hook"), ("--dsn", None)])
def test_it_is_off_when_asked_and_with_a_dsn(game, out, tmp_path, flag, value):
    go_on = tmp_path / "go-on"
    script_flags = ["--frames", 3, *at(2, "still:600", f"await:{go_on}"), "--end", "stop"]
    with SentryServer() as sentry, game.start(out, *script_flags, run_flags=[flag, value or sentry.dsn]) as process:
        product.read_until(process, "awaiting")
        assert helpers_of(process) == []
        go_on.touch()
        assert "`--capture auto` would read its window" in process.communicate(timeout=90)[1]


def test_a_helper_that_dies_is_started_again_and_ends_with_the_run(game, out, tmp_path):
    go_on = tmp_path / "go-on"
    with game.start(out, *played(10), *at(5, f"await:{go_on}")) as process:
        product.read_until(process, "awaiting")
        [first] = helpers_of(process)
        os.kill(first, signal.SIGKILL)
        product.wait_for(lambda: not Path(f"/proc/{first}").exists(), "its end")
        [second] = product.wait_for(lambda: helpers_of(process), "another")
        go_on.touch()
        finish(process)
    assert product.only_report(out).clip.numbers[-1] >= 9
    product.wait_for(lambda: not product.is_running(second), "the helper to end")


def test_it_follows_a_launchers_game_into_a_frame_and_through_minimising(game, out):
    with subprocess.Popen(["openbox", "--sm-disable", "--startup", "echo up"], env={**os.environ, **game.env},
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as manager:
        try:
            manager.stdout.readline()
            flags = [*played(30), *at(10, "minimise:1"), *at(20, "minimise:0")]
            _, report = script(game, '"$0" "$@"; exit 0').crash(out, *flags, run_flags=AT_ONCE)
        finally:
            manager.kill()
    assert report["signal"] == "SIGSEGV" and report["program"] == "software_game"
    assert report.clip.numbers[-1] >= 29 and report.clip.last_frame.colour_error <= 4
    assert not [number for number in report.clip.numbers if number and 10 <= number < 19]


def test_a_server_without_shared_memory_is_read_too(out):
    with xvfb("640x360x24", "-extension", "MIT-SHM") as name:
        _, report = software_game(name).crash(out, *played(5), run_flags=AT_ONCE)
    assert report.clip.last_frame.colour_error <= 4


def test_a_server_without_composite_gives_no_clip_and_the_reason(out):
    with xvfb("640x360x24", "-extension", "Composite") as name:
        _, report = software_game(name).crash(out, "--frames", 5, run_flags=AT_ONCE)
    assert report["clip"] is None and "lacks the Composite extension" in report["problem"]


@pytest.mark.parametrize("has_xwayland", [False, True])
def test_a_game_with_no_x11_window_on_wayland_is_told_of_xwayland(game, out, has_xwayland):
    env = {"DISPLAY": game.env["DISPLAY"] * has_xwayland, "WAYLAND_DISPLAY": "wayland-test"}
    _, report = Game(["sh", "-c", "sleep 0.4; kill -SEGV $$"], False, env).crash(out, run_flags=AT_ONCE)
    assert "Wayland window cannot be read" in report["problem"] and "under Xwayland" in report["problem"]


def test_another_route_is_refused():
    result = product.run(product.CRASHCAM, "run", "--capture", "screen", "--", "true")
    assert result.returncode == 125 and "--capture screen is not auto, hook or window" in result.stderr
