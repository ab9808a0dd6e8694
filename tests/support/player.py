"""Plays tests/input/input_game.c through xdotool, and holds what `crashcam run` must make of that on any system."""
import contextlib
import struct
import time
import zlib

import pytest

from support import product
from support.product import only_report, read_until, reports, rings, wait_for

QUIET_SECONDS = 2.5  # past the time within which typing hides a key
PASSWORD = "Sad hunter2was"
KEY, TYPING = 1, 2  # kinds of a record in the ring


class Player:
    def __init__(self, process, env):
        self.process, self.env = process, env
        self.window, self.recorder = map(int, read_until(process, "ready").split())

    def do(self, *words):
        done = product.run("xdotool", *words, env=self.env)
        assert done.returncode == 0, done.stderr

    def settle(self, *words, key=5):
        """Does that, presses a function key, and returns once the game has received it all."""
        self.do(*words, "key", f"F{key}")
        while read_until(self.process, "key") != str(key):
            pass

    def type(self, text):
        self.do("type", text)
        self.settle()

    def crash(self):
        self.do("key", "F1")
        return self.process.communicate(timeout=60)[1]


class System:
    """`command` gives the words that start `crashcam run` with some flags on the game."""

    def __init__(self, command, env):
        self.command, self.env = command, env

    @contextlib.contextmanager
    def play(self, out, way, *flags):
        flags = ["--size", "320x180", "--encoder", "software", *flags]
        with product.start(*self.command(out, way, flags), env=self.env) as process:
            player = Player(process, self.env)
            player.settle("mousemove", 10, 10)
            yield player


def told(report):
    """The marks of input, without the keys that only keep the test in step."""
    return [mark["text"] for mark in report["marks"] if mark["category"] == "input" and mark["text"] != "F5"]


def ring_input(out):
    """(kind, code) of each record in the lane of input, read as docs/ring-format.md says."""
    ring = rings(out)[0].read_bytes()
    salt, count = struct.unpack_from("<II", ring, 12)
    sizes = dict(struct.unpack_from("<IQ", ring, 20 + 12 * row) for row in range(count))
    lane = ring[798720 + sum(sizes[kind] for kind in range(5)):][:sizes[5]]
    heads = [at for at in range(0, len(lane) - 48, 8)
             if struct.unpack_from("<I", lane, at + 28)[0] == zlib.crc32(lane[at:at + 28], (salt + 5) % 2 ** 32)]
    return [(lane[at + 32], struct.unpack_from("<I", lane, at + 36)[0]) for at in heads]


def keys_and_the_mouse_are_on_the_timeline(system, out, way):
    with system.play(out, way, "--input", "--input-keys", "wasde", "--mask", "0,0.5,0.5,0.5") as player:
        player.settle("key", "e", "Left", "space", "keydown", "Up", "sleep", 1, "keyup", "Up")
        player.settle("mousemove", 300, 75, "click", 1)
        player.settle("click", 4)
        player.settle("mousemove", 100, 225, "click", 3)
        time.sleep(QUIET_SECONDS)
        player.crash()
    report = only_report(out)
    # The 4:3 picture fills the middle three quarters of the clip.
    assert told(report) == ["E", "Left", "Space", "Up", "Left click at 69%, 25%", "Wheel up", "Right click", "F1"]
    down, up = [event for event in report["input"] if event.get("name") == "Up"]
    assert down["down"] and not up["down"] and 0 < down["at_ms"] < up["at_ms"] < report["clip"]["duration_ms"]
    placed = [event for event in report["input"] if event["kind"] != "wheel" and "x" in event]
    assert placed and all(event["x"] > 0.5 or event["y"] < 0.5 for event in placed)
    assert report["notes"] == []
    return report


def typed_password_is_in_no_file(system, out, way):
    with system.play(out, way, "--input") as player:
        player.type(PASSWORD)
        player.settle("key", "BackSpace", "BackSpace", "Return")
        wait_for(lambda: ring_input(out).count((TYPING, 0)) == 2, "the end of the typing")
        time.sleep(QUIET_SECONDS)
        in_ring = [record for record in ring_input(out) if record[0] in (KEY, TYPING)]
        files = [path.read_bytes() for path in out.rglob("*") if path.is_file()]
        player.crash()
    enter, f5 = 0x200002, 0x200105
    assert set(in_ring) == {(TYPING, 0), (KEY, enter), (KEY, f5)} and in_ring.count((TYPING, 0)) == 2
    report = only_report(out)
    assert told(report) == ["typing", "Enter", "F1"]
    assert {event["name"] for event in report["input"] if "down" in event} == {"typing", "Enter", "F1", "F5"}
    files += [path.read_bytes() for path in out.rglob("*") if path.is_file()]
    assert not any(b"hunter2" in file.lower() for file in files)


def hotkey_saves_one_report_and_reaches_the_game(system, out, way):
    with system.play(out, way, "--hotkey", "ctrl+shift+F9") as player:
        player.settle("key", "F9", "ctrl+F9")
        player.settle("keydown", "ctrl+shift+F9", "sleep", 1, "keyup", "ctrl+shift+F9", key=6)
        saved = wait_for(lambda: reports(out), "the hotkey's report")[0]
        player.settle(key=9)
        stderr = player.crash()
    assert [report["reason"] for report in product.settled_reports(out)] == ["manual", "crash"]
    assert saved.folder.name in stderr
    assert saved.clip and "input" not in saved.json and told(saved) == []


CASES = pytest.mark.parametrize("case", [typed_password_is_in_no_file, hotkey_saves_one_report_and_reaches_the_game])
