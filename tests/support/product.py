"""Finds the built product, runs it, and reads what it leaves. CRASHCAM_BUILD names the build tree."""
import json
import os
import signal
import subprocess
import time
from enum import IntEnum
from functools import cached_property
from pathlib import Path

from support.clip import Clip

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CRASHCAM_BUILD", ROOT / "build/test")).resolve()
CRASHCAM = BUILD / ("bin/crashcam.exe" if os.name == "nt" else "bin/crashcam")

# A small canvas, so that a software renderer and a software encoder keep up on a small machine.
SMALL = ["--size", "640x360"]
SMALL_LINKED = ["--set", "width=640", "--set", "height=360"]


class Result(IntEnum):
    """crashcam_result, as far as the tests look at it."""
    OK = 0
    OFF = 1
    ARGUMENT = 2
    SYSTEM = 6
    DIRECTORY = 7
    RECORDER_NOT_FOUND = 8
    RECORDER_FAILED = 9
    TIMEOUT = 10
    NO_CLIP = 11
    REPORT = 12
    LIMIT = 14
    MASKS = 15
    NOT_FOUND = 20
    OPTION_SNAPSHOT_PATH = 109
    OPTION_PIXEL_ASPECT = 120
    OPTION_AFTER_MS = 121
    OPTION_SENTRY_DSN = 112


class State(IntEnum):
    """CRASHCAM_STATE_*."""
    OFF = 0
    STARTING = 1
    RECORDING = 2
    STALLED = 3
    RESTARTING = 4
    FAILED = 5
    ENDED = 6


def program(name):
    """A program made by crashcam_add_test_program."""
    return BUILD / "tests/bin" / name


def environment(extra=None):
    return {**os.environ, "CRASHCAM_RECORDER": str(CRASHCAM), **{k: str(v) for k, v in (extra or {}).items()}}


class Process(subprocess.Popen):
    """Leaving its `with` lets it finish, with a reader for its output; a failure ends its whole group."""

    def __exit__(self, failure, *rest):
        try:
            if not failure and self.returncode is None:
                self.communicate(timeout=90)
        finally:
            if self.poll() is None:
                os.killpg(self.pid, signal.SIGKILL)
            super().__exit__(failure, *rest)


def start(*command, env=None, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return Process([str(word) for word in command], env=environment(env), errors="replace",
                   start_new_session=True, **options)


def run(*command, timeout=90, **options):
    with start(*command, **options) as process:
        stdout, stderr = process.communicate(timeout=timeout)
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def pixels_game(out, *script, **options):
    """The command for the test game, linked, on the small canvas. Keywords are fields of crashcam_options."""
    fields = {"width": 640, "height": 360, **options}
    settings = [word for name, value in fields.items() for word in ("--set", f"{name}={value}")]
    return [program("pixels_game"), "--dir", out, *settings, *script]


def at(frame, *actions):
    return [word for action in actions for word in ("--at", f"{frame}:{action}")]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


def said(stdout, name):
    """The values of a test game's "name value" lines."""
    return [line[len(name) + 1:] for line in stdout.splitlines() if line.split(" ")[0] == name]


def read_until(process, name):
    """Reads a running test game's output up to its next "name value" line, and returns the value."""
    for line in process.stdout:
        if values := said(line, name):
            return values[0]
    raise AssertionError(f"the game ended without saying {name}")


def number(value):
    """The result, state or count that a test game's value starts with."""
    return int(value.split(" ")[0])


def wait_for(condition, what, timeout=30):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


def journal(path):
    """{frame number: seconds} from a test game's --journal."""
    return {int(frame): int(ns) / 1e9 for frame, ns in (line.split() for line in path.read_text().splitlines())}


class Report:
    def __init__(self, folder):
        self.folder = folder
        self.json = json.loads((folder / "report.json").read_text(encoding="utf-8"))

    def __getitem__(self, field):
        return self.json[field]

    @cached_property
    def clip(self):
        assert self["clip"], self.json
        return Clip(self.folder / self["clip"]["file"])


def reports(directory):
    """The finished reports, oldest first."""
    return sorted((Report(folder) for folder in directory.glob("reports/[!.]*")), key=lambda report: report["time"])


def rings(directory):
    return list(directory.glob("rings/*.ring"))


def settled_reports(directory):
    """The reports, once every recording in the directory is over."""
    wait_for(lambda: not rings(directory), "the recorder to finish")
    return reports(directory)


def only_report(directory):
    wait_for(lambda: reports(directory), "a report")
    found = settled_reports(directory)
    assert len(found) == 1, [report.json for report in found]
    return found[0]
