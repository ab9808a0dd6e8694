"""Consent belongs to the directory: what every sender does under a hold, and at a withdrawal."""
import signal
import threading

import pytest

from support.outbox import BOTH, listed, set_consent, states, stored_report, upload
from support.product import CRASHCAM, SMALL, Result, at, number, program, read_until, run, said, start, wait_for
from support.senders import game, linked, wait_for_recorder
from support.sentry_server import MIB, Answer, SentryServer


def test_hold_stops_upload_until_it_is_lifted(sentry, out):
    stored_report(out, sentry.dsn)
    stored_report(out)
    set_consent(out, held=True, withdrawals=1)
    result = upload(out, "--dsn", sentry.dsn)
    assert "0 sent, 2 not sent" in result.stderr and "--lift-hold" in result.stderr
    assert not sentry.requests and states(out) == ["queued", "local"]
    assert upload(out, "--lift-hold").returncode == 0 and sentry.log == BOTH


@pytest.mark.parametrize("withdrawals, log", [(1, BOTH), (2, [])], ids=["kept", "withdrawn"])
def test_release_passes_a_hold_on_a_later_try_until_the_next_withdrawal(offline_sentry, out, withdrawals, log):
    named, _ = (stored_report(out, offline_sentry.dsn) for _ in range(2))
    set_consent(out, held=True, withdrawals=1)
    assert upload(out, named).returncode == 1
    offline_sentry.come_up()
    set_consent(out, held=True, withdrawals=withdrawals)
    upload(out)
    assert offline_sentry.log == log


def test_recorder_of_a_game_that_holds_sends_only_what_was_released(offline_sentry, out):
    named, _ = (stored_report(out, offline_sentry.dsn) for _ in range(2))
    set_consent(out, held=True, withdrawals=1)
    upload(out, named)
    offline_sentry.come_up()
    linked(out, offline_sentry.dsn, "--set", "hold_uploads=1")
    assert offline_sentry.log == BOTH and states(out) == ["sent", "queued", "held"]


def test_withdrawal_while_the_games_uploader_starts_is_not_undone(sentry, out, tmp_path):
    stored_report(out, sentry.dsn, gate="held")
    late = tmp_path / "late-recorder"
    late.write_text(f'#!/bin/sh\ncd "{tmp_path}"\nuntil [ -e go ]; do sleep 0.05; done\n'
                    f'"{CRASHCAM}" "$@"\ntouch done\n')
    late.chmod(0o755)
    try:
        result = run(program("reports_tool"), out, "", "send", 0, env={"CRASHCAM_RECORDER": late})
        set_consent(out, held=True, withdrawals=1)
    finally:
        (tmp_path / "go").touch()
    wait_for((tmp_path / "done").exists, "the uploader to end")
    assert number(*said(result.stdout, "send")) == Result.OK and not sentry.requests


def test_run_lifts_no_hold_and_says_once_why_nothing_is_sent(sentry, out):
    stored_report(out, sentry.dsn)
    set_consent(out, held=True, withdrawals=1)
    result = run(CRASHCAM, "run", "--dir", out, "--dsn", sentry.dsn, "--", "sh", "-c", "kill -SEGV $$")
    assert result.stderr.count("--lift-hold") == 1
    assert not sentry.requests and states(out) == ["queued", "held"]


@pytest.mark.parametrize("flags", [["--set", "hold_uploads=1"], ["--at", "1:upload:0"]], ids=["hold", "withdrawal"])
def test_backlog_waits_under_run_for_a_game_that_is_slow_to_withhold_consent(sentry, out, flags):
    stored_report(out, sentry.dsn)
    run(CRASHCAM, "run", "--dir", out, *SMALL, "--dsn", sentry.dsn, "--", "sh", "-c", 'sleep 1; exec "$@"', "sh",
        *game(out, *flags, "--end", "stop", frames=3))
    assert not sentry.requests and states(out) == ["queued"]


def test_own_report_goes_at_once_under_run_and_the_backlog_at_the_end(sentry, out, tmp_path):
    stored_report(out, sentry.dsn)
    with start(CRASHCAM, "run", "--dir", out, *SMALL, "--dsn", sentry.dsn, "--",
               *game(out, *at(10, "save", f"await:{tmp_path}/go"), "--end", "stop", frames=10)):
        try:
            wait_for(lambda: len(sentry.requests) >= 2, "the save to be sent")
            assert sentry.requests[0].event["level"] == "info"
        finally:
            (tmp_path / "go").touch()
    wait_for(lambda: states(out) == ["sent", "sent"], "the backlog")


def test_later_game_withdraws_and_an_earlier_recorder_stops(sentry, out):
    for _ in range(3):
        stored_report(out, sentry.dsn)
    answer = threading.Event()
    sentry.script.append(Answer(after=answer))
    first = run(*game(out, "--set", f"sentry_dsn={sentry.dsn}", "--end", "stop", frames=1))
    wait_for(lambda: sentry.requests, "the first request")
    linked(out, None, "--at", "1:upload:0", "--end", "stop", frames=1)
    answer.set()
    wait_for_recorder(first.stdout)
    assert len(sentry.requests) == 1 and states(out) == ["queued"] * 3


@pytest.mark.sanitize
@pytest.mark.parametrize("clip_bytes", [40_000, 300_000, 5 * MIB], ids=["in_the_kernel", "small", "large"])
@pytest.mark.parametrize("allowed_again", [False, True])
def test_withdrawal_cuts_a_request_off(out, clip_bytes, allowed_again):
    with SentryServer(narrow=True) as sentry:
        folder = stored_report(out, sentry.dsn, clip_bytes=clip_bytes)
        go = threading.Event()
        sentry.script.append(Answer(midway=go))
        with start(CRASHCAM, "upload", folder) as uploader:
            wait_for(sentry.is_midway.is_set, "the request")
            set_consent(out, held=not allowed_again, withdrawals=1)
        go.set()
        wait_for(lambda: sentry.requests, "the server to read what it can")
    assert uploader.returncode == 1 and len(sentry.requests[0].body) < 30_000 and not sentry.accepted
    assert listed(out)[0]["last_error"] == "the event was not delivered: sending was stopped"


@pytest.mark.parametrize("answers", [True, False])
def test_state_tells_the_truth_when_the_withdrawal_comes_too_late(sentry, out, answers):
    folder = stored_report(out, sentry.dsn)
    answer = threading.Event()
    sentry.script.append(Answer(after=answer))
    with start(CRASHCAM, "upload", "--dir", out):
        wait_for(lambda: sentry.requests, "the event")
        set_consent(out, held=True, withdrawals=1)
        if answers:
            answer.set()
    assert len(sentry.requests) == 1 and states(out) == ["queued"]
    assert ("\nevent sent\n" if answers else "the event may have arrived") in (folder / "sentry.state").read_text()


def test_allowing_uploads_sends_the_backlog_while_the_game_runs(sentry, out, tmp_path):
    stored_report(out, sentry.dsn)
    script = at(5, "upload:1", f"await:{tmp_path}/never")
    with start(*game(out, "--set", f"sentry_dsn={sentry.dsn}", "--set", "hold_uploads=1", *script)) as process:
        recorder = read_until(process, "recorder")
        wait_for(lambda: states(out) == ["sent"], "the backlog")
        process.send_signal(signal.SIGTERM)
    wait_for_recorder(f"recorder {recorder}")
