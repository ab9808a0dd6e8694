"""Steam counts a game as running while its recorder lives, so slow uploads must not keep that for long."""
import threading
from contextlib import suppress
from pathlib import Path

from support.outbox import states, stored_report, upload
from support.product import CRASHCAM, is_running, program, run, said, wait_for
from support.senders import game
from support.sentry_server import Answer


def only_uploads_are_left(recorder):
    with suppress(OSError):
        return "crashcam-local\n" not in [name.read_text() for name in Path(f"/proc/{recorder}/task").glob("*/comm")]


def test_recorder_leaves_slow_uploads_for_the_next_time(sentry, out, tmp_path):
    clock, wrapper = tmp_path / "clock", tmp_path / "recorder"
    wrapper.write_text(f'#!/bin/sh\nCLOCK_AHEAD_BY={clock} LD_PRELOAD={program("libclock_shim.so")} '
                       f'exec {CRASHCAM} "$@"\n')
    wrapper.chmod(0o755)
    for _ in range(5):
        stored_report(out, sentry.dsn)
    answers = [threading.Event() for _ in range(12)]
    sentry.script += [Answer(after=answer) for answer in answers]
    crashed = run(*game(out, "--set", f"sentry_dsn={sentry.dsn}", frames=5), env={"CRASHCAM_RECORDER": wrapper})
    recorder = said(crashed.stdout, "recorder")[0]
    wait_for(lambda: only_uploads_are_left(recorder), "the end of the recording")

    # No answer is late enough to count as silence.
    for count, answer in enumerate(answers, 1):
        wait_for(lambda: len(sentry.requests) >= count or not is_running(recorder), "a request, or the end")
        clock.write_bytes(b"." * 10 * count)
        answer.set()
    wait_for(lambda: not is_running(recorder), "the recorder to end")
    assert states(out).count("queued") >= 3
    assert upload(out).returncode == 0 and set(states(out)) == {"sent"}
