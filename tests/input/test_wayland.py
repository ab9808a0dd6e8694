"""--input and --hotkey under a real Weston, which takes xdotool's keys from the X server that it is shown on."""
import tempfile
import time
from pathlib import Path

import pytest

from support import player as cases
from support.player import QUIET_SECONDS, told
from support.product import CRASHCAM, only_report, program, reports, run, start, wait_for
from support.xvfb import xvfb


@pytest.fixture
def wayland(tmp_path):
    def command(out, way, flags):
        return [CRASHCAM, "run", "--dir", out, *flags, "--", program("input_game_sdl"), way]
    # A socket's path is short.
    with xvfb("800x600x24") as display, tempfile.TemporaryDirectory() as sockets:
        env = {"DISPLAY": display, "XDG_RUNTIME_DIR": sockets, "LIBGL_ALWAYS_SOFTWARE": 1}
        with start("weston", "--backend=x11-backend.so", "--use-pixman", "--shell=kiosk-shell.so", "--no-config",
                   "--width=400", "--height=300", "--socket=wayland", f"--log={tmp_path}/weston", env=env) as weston:
            wait_for((Path(sockets) / "wayland").exists, "Weston")
            run("xdotool", "search", "--sync", "--class", "Weston", "windowfocus", "--sync", env=env)
            yield cases.System(command, {**env, "WAYLAND_DISPLAY": "wayland"})
            weston.terminate()


def test_keys_buttons_and_the_wheel_are_on_the_timeline(wayland, out):
    with wayland.play(out, "wayland", "--input", "--hotkey", "ctrl+F9") as player:
        player.settle("key", "w", "Left", "mousemove", 300, 75, "click", 3, "click", 5)
        time.sleep(QUIET_SECONDS)
        player.type(cases.PASSWORD)
        player.settle("key", "F9", "ctrl+F9")
        wait_for(lambda: reports(out), "the hotkey's report")
        player.crash()
    report = reports(out)[0]
    assert report["reason"] == "manual" and report["notes"] == []
    assert told(report)[:6] == ["W", "Left", "Right click", "Wheel down", "typing", "F9"]
    assert set(told(report)[6:]) == {"F9"}
    assert not [event for event in report["input"] if "x" in event and event["kind"] != "wheel"]


def test_game_that_is_linked_with_libwayland_is_seen_and_still_gets_its_keys(wayland, out):
    """Escape ends this program of Weston's."""
    with start(CRASHCAM, "run", "--dir", out, "--input", "--save-on-exit", "--size", "320x180", "--",
               "weston-simple-egl", env=wayland.env) as process:
        wait_for(lambda: run("xdotool", "key", "Escape", "sleep", 0.2, env=wayland.env) and process.poll() is not None,
                 "the program's end")
    assert process.returncode == 0 and set(told(only_report(out))) == {"Escape"}
