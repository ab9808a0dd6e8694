"""A discard or a withdrawal of consent holds once the call has returned, whoever dies next."""
import os
import signal

import pytest

from support.product import (CRASHCAM, SMALL, at, is_running, only_report, pixels_game, read_until, reports, rings, run,
                             settled_reports, start, wait_for)
from support.sentry_server import SentryServer


@pytest.fixture
def dsn():
    """Of a server that is down, so that whatever is tried stays queued."""
    with SentryServer(up=False) as server:
        yield server.dsn


def die_together(out, tmp_path, launched, *last_calls, **options):
    """The game makes the calls and crashes while nobody else can run, and then the others are killed."""
    flags = [word for name, flag in (("sentry_dsn", "--dsn"), ("snapshot_path", "--snapshot")) if name in options
             for word in (flag, options[name])]
    launcher = [CRASHCAM, "run", "--dir", out, *SMALL, *flags, "--"] if launched else []
    script = [*at(1, "ready", "mark:a private word"), *at(31, "save", f"await:{tmp_path}/go", *last_calls, "say:done"),
              *at(31, "segv")]
    with start(*launcher, *pixels_game(out, *script, **options)) as game:
        others = [int(read_until(game, "recorder")), *[game.pid] * launched]
        read_until(game, "awaiting")
        if "snapshot_path" in options:
            wait_for(options["snapshot_path"].exists, "a snapshot")
        for pid in others:
            os.kill(pid, signal.SIGSTOP)
        (tmp_path / "go").touch()
        read_until(game, "done")
        if not launched:
            game.wait()
        for pid in reversed(others):
            os.kill(pid, signal.SIGKILL)
    wait_for(lambda: not any(is_running(pid) for pid in others), "the others to die")


def recovered(out):
    assert run(CRASHCAM, "recover", "--dir", out).returncode == 0
    assert list(out.glob("rings/*")) == []
    [report] = [report for report in reports(out) if report["reason"] == "recovered"]
    return report


def is_held(out):
    return (out / "sentry-consent").read_bytes()[0] == 1


def gate(report):
    return dict(line.partition(" ")[::2] for line in (report.folder / "sentry.state").read_text().splitlines())["gate"]


@pytest.mark.sanitize
@pytest.mark.parametrize("launched", [False, True])
def test_discard_outlives_every_process(out, tmp_path, launched):
    die_together(out, tmp_path, launched, "discard", snapshot_path=tmp_path / "now.mp4")
    report = recovered(out)
    assert report["clip"] is None and "discard" in report["problem"] and report["marks"] == []
    assert not (tmp_path / "now.mp4").exists()


@pytest.mark.parametrize("launched", [False, True])
def test_withdrawal_outlives_every_process(out, tmp_path, launched, dsn):
    die_together(out, tmp_path, launched, "upload:0", sentry_dsn=dsn)
    assert is_held(out)
    # The next start lifts the directory's hold, but not that of the recording which it recovers.
    run(*pixels_game(out, "--frames", 1, "--end", "stop", sentry_dsn=dsn))
    [report] = [report for report in settled_reports(out) if report["reason"] == "recovered"]
    assert not is_held(out) and gate(report) == "held"
    report.clip.assert_ends_at(30)


def test_recording_with_no_last_wish_is_recovered_whole(out, tmp_path, dsn):
    die_together(out, tmp_path, False, "upload:0", "upload:1", sentry_dsn=dsn)
    report = recovered(out)
    assert gate(report) == "open" and report.clip.numbers[0] == 1


def test_discard_in_a_long_stall_does_not_lose_what_follows(out, tmp_path):
    script = [*at(1, "ready"), *at(11, f"await:{tmp_path}/1", "discard", f"await:{tmp_path}/2"),
              *at(41, "save", f"await:{tmp_path}/never")]
    with start(*pixels_game(out, *script)) as game:
        recorder = int(read_until(game, "recorder"))
        read_until(game, "awaiting")
        os.kill(recorder, signal.SIGSTOP)
        (tmp_path / "1").touch()
        wait_for(lambda: not rings(out), "the game to remove the ring")
        os.kill(recorder, signal.SIGCONT)
        (tmp_path / "2").touch()
        read_until(game, "save")
        game.send_signal(signal.SIGSTOP)
        os.kill(recorder, signal.SIGKILL)
        game.kill()
    wait_for(lambda: not is_running(recorder), "the recorder to die")
    clip = recovered(out).clip
    assert clip.numbers[0] >= 11
    clip.assert_ends_at(40)


def test_emptied_files_cannot_fault_the_game(out, tmp_path, dsn):
    script = at(5, "ready", f"await:{tmp_path}/go", "discard", "upload:0")
    with start(*pixels_game(out, "--frames", 6, "--end", "stop", *script, sentry_dsn=dsn)) as game:
        read_until(game, "awaiting")
        for path in (out / "sentry-consent", *out.glob("rings/*.privacy")):
            path.write_bytes(b"")
        (tmp_path / "go").touch()
    assert game.returncode == 0 and is_held(out)


def test_hold_of_a_game_without_a_dsn_reaches_the_directory(out):
    run(*pixels_game(out, "--frames", 3, "--end", "stop", *at(2, "upload:0")))
    assert is_held(out)


def test_run_lifts_a_hold_only_for_a_linked_game_that_starts_without_one(out, dsn):
    launcher = [CRASHCAM, "run", "--dir", out, *SMALL, "--dsn", dsn, "--"]
    script = ["--frames", 2, "--end", "stop"]
    run(*launcher, *pixels_game("unused", *script, hold_uploads=1))
    assert is_held(out)
    run(*launcher, "true")
    assert is_held(out)
    run(*launcher, *pixels_game("unused", *script))
    assert not is_held(out)


def test_game_started_again_does_not_release_the_report_of_the_one_before(out, dsn):
    first, second = (" ".join(map(str, pixels_game("unused", "--frames", 5, *script)))
                     for script in (at(5, "upload:0"), ["--end", "stop"]))
    run(CRASHCAM, "run", "--dir", out, *SMALL, "--dsn", dsn, "--", "sh", "-c", f"{first}; {second}")
    assert gate(only_report(out)) == "held" and not is_held(out)
