"""--input and --hotkey, with a real X server and xdotool."""
import os
import signal
import subprocess
import time

import pytest

from support import player as cases
from support.player import QUIET_SECONDS, ring_input, told
from support.product import CRASHCAM, only_report, program, read_until, reports, run, settled_reports, start, wait_for
from support.xvfb import xvfb


@pytest.fixture
def x11():
    """A server for each test, which has the focus and the keyboard to itself. The way "x11" is SDL's."""
    def command(out, way, flags):
        return [CRASHCAM, "run", "--dir", out, *flags, "--", program("input_game" + "_sdl" * (way == "x11")), way]
    with xvfb("800x600x24") as display:
        yield cases.System(command, {"DISPLAY": display})


@pytest.mark.parametrize("way", ["x11", "xcb", pytest.param("xinput", marks=pytest.mark.sanitize)])
def test_keys_and_the_mouse_are_on_the_timeline(x11, out, way):
    cases.keys_and_the_mouse_are_on_the_timeline(x11, out, way)


@cases.CASES
def test_case(x11, out, case):
    case(x11, out, "xlib")


def test_start_of_a_word_is_not_named_by_a_save_or_a_crash(x11, out):
    with x11.play(out, "xlib", "--input", "--hotkey", "F9") as player:
        player.do("key", "s", "a", "d", "F9", "F1")
    wait_for(lambda: [report for report in reports(out) if report["reason"] == "crash"], "the crash's report")
    for report in reports(out):
        assert set(told(report)) - {"F9", "F1"} == {"keys too recent to name"}


def test_input_to_another_window_is_not_recorded_and_saves_nothing(x11, out):
    with x11.play(out, "xinput", "--input", "--hotkey", "F9") as player:
        # The root window stands for any other. The game hears of all this as raw events.
        player.do("search", "--maxdepth", 0, "--name", "", "windowfocus", "--sync", "%1")
        player.do("mousemove", 600, 500, "click", 1, "key", "x", "Left", "F9")
        player.do("windowfocus", "--sync", player.window)
        player.crash()
    assert told(only_report(out)) == ["F1"]


def test_pause_records_nothing_and_a_discard_wipes(x11, out):
    with x11.play(out, "xlib", "--input") as player:
        player.settle("key", "Left")
        wait_for(lambda: ring_input(out), "a key in the ring")
        player.settle(key=3)
        player.settle(key=2)
        player.settle("key", "Right", "x", "w", "mousemove", 200, 200, "click", 1)
        time.sleep(QUIET_SECONDS)
        player.settle(key=2)
        wait_for(lambda: player.settle("key", "Home") or (cases.KEY, 0x200007) in ring_input(out), "the pause's end")
        player.crash()
    report = only_report(out)
    assert set(told(report)) == {"F2", "Home", "F1"}
    assert not [event for event in report["input"] if "x" in event]


def test_recorder_that_starts_again_does_not_name_the_rest_of_a_word(x11, out):
    with x11.play(out, "xlib", "--input") as player:
        player.settle("key", "x")
        wait_for(lambda: (cases.TYPING, 0) in ring_input(out), "typing in the ring")
        os.kill(player.recorder, signal.SIGKILL)
        player.settle("key", "s", "a", "d")
        time.sleep(QUIET_SECONDS)
        player.crash()
    assert set(told(only_report(out))) == {"typing", "F1"}


def test_linked_games_own_events_replace_the_hooks(x11, out):
    with x11.play(out, "xlib", "--input") as player:
        player.settle(key=4)
        player.settle("key", "Left")
        player.crash()
    report = only_report(out)
    assert told(report) == ["F4", "Pad 2 X", "<b>jump</b>"]
    axis, = [event for event in report["input"] if event["kind"] == "pad_axis"]
    assert (axis["name"], axis["pad"], axis["value"]) == ("Left Y", 0, -0.5)


def test_game_whose_events_cannot_be_seen_gets_a_note(x11, out):
    with start(*x11.command(out, "nothing", ["--input"])) as process:
        read_until(process, "ready")
        assert run(CRASHCAM, "save", "--dir", out).returncode == 0
        process.terminate()
    assert any("see no events" in note and "Wayland" in note for note in reports(out)[0]["notes"])


@pytest.mark.parametrize("flags", [[], ["--input"], ["--hotkey", "F9"]])
def test_hook_is_loaded_only_when_asked_for(out, flags):
    maps = run(CRASHCAM, "run", "--dir", out, *flags, "--", "cat", "/proc/self/maps").stdout
    assert ("crashcam_input_hook" in maps) == bool(flags) and "libxcb" not in maps


@pytest.mark.parametrize("flags, said", [(["--hotkey", "F99"], "--hotkey F99 is not a key such as F9"),
                                         (["--input", "--input-keys", "é"], "is not a row of ASCII"),
                                         (["--input-keys", "E"], "--input-keys needs --input")])
def test_wrong_flag_is_explained(out, flags, said):
    done = run(CRASHCAM, "run", "--dir", out, *flags, "--", "true")
    assert done.returncode == 125 and said in done.stderr


def test_window_that_is_read_from_outside_has_a_pointer_until_its_footage_is_wiped(x11, out):
    """It stands for a login window, and the game that follows knows masks that could not be known before."""
    login = """import pygame
screen = pygame.display.set_mode((400, 300))
while pygame.QUIT not in [event.type for event in pygame.event.get()]:
    screen.fill("red"), pygame.display.flip(), pygame.time.wait(50)"""
    script = '/usr/bin/python3 -c "$0" >/dev/null & read -r; kill $!; wait; exec "$1" xlib'
    env = {**x11.env, "SDL_VIDEO_WINDOW_POS": "0,0", "SDL_FRAMEBUFFER_ACCELERATION": 0}
    with start(CRASHCAM, "run", "--dir", out, "--size", "320x180", "--capture", "window", "--input", "--", "bash", "-c",
               script, login, program("input_game"), env=env, stdin=subprocess.PIPE) as process:
        def click_is_placed():
            run("xdotool", "mousemove", 300, 75, "click", 1, env=x11.env)
            run(CRASHCAM, "save", "--dir", out)
            return reports(out) and "Left click at 69%, 25%" in told(reports(out)[-1])
        wait_for(click_is_placed, "a click with its place")
        print(file=process.stdin, flush=True)
        cases.Player(process, x11.env).crash()
    assert told(settled_reports(out)[-1]) == ["F1"]
