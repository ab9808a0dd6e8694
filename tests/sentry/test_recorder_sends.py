"""From a real crash to the server: what the recorder sends, when, and when it must not."""
import json
import os
import signal
import sys
import threading
from pathlib import Path

import pytest

from support.clip import Clip
from support.outbox import BOTH, listed, states, stored_report, upload
from support.product import (CRASHCAM, Result, at, journal, number, only_report, program, read_until, reports, run,
                             said, settled_reports, start, wait_for)
from support.senders import FRAMES, game, linked, under_run, wait_for_recorder
from support.sentry_server import KEY, MIB, Answer, SentryServer


@pytest.mark.sanitize
@pytest.mark.tsan
def test_crash_arrives_with_a_video_that_ends_at_it(sentry, out, tmp_path):
    log = tmp_path / "game.log"
    log.write_text("the last line\n")
    linked(out, sentry.dsn, "--set", "release=caves@1", "--set", "environment=beta", "--at", "2:tag:build=1.4",
           "--at", f"3:attach:{log}", "--at", "20:mark:entered the caves")
    report = only_report(out)
    assert sentry.log == BOTH and states(out) == ["sent"]
    (event, clip, attached), (replay,) = (envelope["items"] for envelope in sentry.parsed(tmp_path))
    event = event["event"]
    assert event["contexts"]["replay"]["replay_id"] == replay["event"]["replay_id"] == report["id"]
    assert (event["release"], event["environment"], event["tags"]["build"]) == ("caves@1", "beta", "1.4")
    assert (event["level"], event["contexts"]["os"]["name"]) == ("fatal", "Linux")
    assert [crumb["message"] for crumb in event["breadcrumbs"]["values"]] == ["entered the caves"]
    assert (attached["header"]["filename"], Path(attached["file"]).read_text()) == ("game.log", "the last line\n")

    video = Clip(replay["file"])
    video.assert_ends_at(FRAMES)
    assert Path(clip["file"]).read_bytes() == Path(replay["file"]).read_bytes()
    _, declared, crumb = replay["recording"]
    assert declared["data"]["payload"]["frameCount"] == len(video.numbers)
    assert declared["data"]["payload"]["duration"] == pytest.approx(video.duration * 1000, abs=2)
    marked = (crumb["timestamp"] - declared["timestamp"]) / 1000
    assert all(time <= marked + 0.002 if frame < 20 else time >= marked - 0.002
               for frame, time in zip(video.numbers, video.times))


def test_run_has_sent_by_the_time_it_ends(out):
    with SentryServer(prefix="/sentry") as sentry:
        result = under_run(out, ["--dsn", f" {sentry.dsn}\n"])
        assert result.returncode == 128 + signal.SIGSEGV and sentry.log == BOTH
    assert sentry.requests[0].event["exception"]["values"][0]["type"] == "SIGSEGV"


def test_wrong_dsn_is_named_before_the_game_starts(sentry, out):
    wrong = f"http://{KEY}@{sentry.address}"
    result = under_run(out, ["--dsn", wrong], "--at", "1:say:started")
    assert result.returncode == 125 and "project id" in result.stderr and not result.stdout
    result = run(*game(out, "--set", f"sentry_dsn={wrong}", "--end", "stop", frames=1))
    assert number(*said(result.stdout, "start")) == Result.OPTION_SENTRY_DSN


def test_oldest_footage_goes_so_that_the_replay_fits(sentry, out, tmp_path):
    """A frame of noise takes about 170 KB. The game runs until enough are encoded, however slow the machine is."""
    options = [f"sentry_dsn={sentry.dsn}", "bitrate_kbps=50000", "keyframe_ms=100", "window_ms=30000"]
    flags = [word for option in options for word in ("--set", option)]
    flags += [word for frame in range(10, 2000, 10) for word in ("--at", f"{frame}:stats")]
    with start(program("pixels_game"), "--dir", out, "--size", "1280x720", "--fps", 30, "--frames", 2000, "--noise",
               "--journal", tmp_path / "journal", *flags) as process:
        while int(read_until(process, "encoded")) < 70:
            pass
        process.kill()
    report = only_report(out)
    wait_for(lambda: states(out) == ["sent"], "the upload")
    assert sentry.log == BOTH
    assert 7 * MIB < report["clip"]["bytes"] <= 9 * MIB and any("oldest footage" in note for note in report["notes"])
    # The kill may fall between a present and its line in the journal.
    Clip(sentry.parsed(tmp_path)[1]["items"][0]["file"]).assert_ends_at(max(journal(tmp_path / "journal")) + 1, fps=30)


def test_what_an_outage_left_goes_at_the_next_start_to_its_own_dsn(offline_sentry, other_sentry, out):
    linked(out, offline_sentry.dsn)
    assert states(out) == ["queued"] and listed(out)[0]["last_error"]
    offline_sentry.come_up()
    go = out / "go"
    with start(*game(out, "--set", f"sentry_dsn={other_sentry.dsn}", "--at", f"2:await:{go}", "--end", "stop",
                     frames=2)) as second:
        try:
            wait_for(lambda: states(out) == ["sent"], "the next recorder to send it")
        finally:
            go.touch()
            second.communicate()
    assert offline_sentry.log == BOTH and not other_sentry.requests


@pytest.mark.parametrize("answer, log", [
    (Answer(reset=True), [("event", None), *BOTH]),
    (Answer(200, {"X-Sentry-Rate-Limits": "1:replay:key"}), BOTH),
], ids=["outage", "rate_limit"])
def test_living_recorder_tries_again_by_itself(sentry, out, tmp_path, answer, log):
    stored_report(out, sentry.dsn)
    sentry.script.append(answer)
    with start(*game(out, "--set", f"sentry_dsn={sentry.dsn}", "--at", f"2:await:{tmp_path}/go", "--end", "stop",
                     frames=2)):
        try:
            wait_for(lambda: states(out) == ["sent"], "the second try")
        finally:
            (tmp_path / "go").touch()
    assert sentry.log == log


def test_without_a_dsn_nothing_is_sent_and_libcurl_is_not_loaded(sentry, out):
    stored_report(out, sentry.dsn)
    go = out / "go"
    with start(*game(out, "--at", "20:save", "--at", f"21:await:{go}")) as process:
        recorder = read_until(process, "recorder")
        read_until(process, "awaiting")
        libraries = Path(f"/proc/{recorder}/maps").read_text()
        go.touch()
        process.communicate()
    wait_for_recorder(f"recorder {recorder}")
    assert "libavcodec" in libraries and "libcurl" not in libraries
    assert not sentry.requests and states(out) == ["queued", "local", "local"]


def test_report_made_while_uploads_are_off_is_held_even_after_they_are_on(sentry, out):
    linked(out, sentry.dsn, "--at", "2:upload:0", "--at", "15:save", "--at", "16:upload:1")
    assert states(out) == ["held", "sent"]
    assert sentry.log == BOTH and sentry.requests[1].header["event_id"] == reports(out)[1]["id"]


@pytest.mark.parametrize("given_again, state", [(0, "held"), (1, "queued")])
def test_consent_withdrawn_while_the_recorder_is_stopped_binds_recovery(sentry, out, tmp_path, given_again, state):
    script = at(10, f"await:{tmp_path}/1", "upload:0", f"await:{tmp_path}/2", f"upload:{given_again}",
                f"await:{tmp_path}/3")
    with start(*game(out, "--set", f"sentry_dsn={sentry.dsn}", *script)) as process:
        recorder = int(read_until(process, "recorder"))
        os.kill(recorder, signal.SIGSTOP)
        try:
            (tmp_path / "1").touch()
            wait_for(lambda: list(out.glob("rings/*.hold")), "the withdrawal to reach the disk")
            (tmp_path / "2").touch()
            wait_for(lambda: not (given_again and list(out.glob("rings/*.hold"))), "the consent to reach the disk")
        finally:
            process.kill()
            process.wait()
            os.kill(recorder, signal.SIGKILL)
    wait_for(lambda: run(CRASHCAM, "recover", "--dir", out).returncode == 0 and reports(out), "the recovery")
    assert states(out) == [state] and not list(out.glob("rings/*"))


def test_game_that_starts_with_uploads_off_sends_no_earlier_report(sentry, out):
    stored_report(out, sentry.dsn)
    linked(out, sentry.dsn, "--set", "hold_uploads=1")
    assert not sentry.requests and states(out) == ["queued", "held"]


def test_turning_uploads_off_stops_one_in_progress(sentry, out):
    stored_report(out, sentry.dsn)
    sentry.script.append(Answer(after=threading.Event(), early=True, reset=True))
    first, second = out / "first", out / "second"
    flags = ["--at", f"2:await:{first}", "--at", "3:upload:0", "--at", f"4:await:{second}", "--end", "stop"]
    with start(*game(out, "--set", f"sentry_dsn={sentry.dsn}", *flags, frames=4)) as process:
        try:
            wait_for(lambda: sentry.requests, "the upload to begin")
            first.touch()
            wait_for(lambda: "stopped" in (listed(out)[0]["last_error"] or ""), "the upload to stop", timeout=20)
        finally:
            first.touch()
            second.touch()
    assert process.returncode == 0 and len(sentry.requests) == 1 and states(out) == ["queued"]


def test_plain_exit_of_a_linked_game_is_kept_but_a_failure_under_run_is_sent(sentry, out):
    linked(out, sentry.dsn, "--end", "exit:3")
    assert only_report(out)["reason"] == "exit" and states(out) == ["local"] and not sentry.requests
    assert under_run(out, ["--dsn", sentry.dsn], "--end", "exit:3").returncode == 3
    assert sentry.log == BOTH and states(out) == ["local", "sent"]


def test_replay_only_mode_sends_no_event(sentry, out):
    linked(out, sentry.dsn, "--set", "sentry_mode=1")
    assert sentry.log == [("replay_video", 200)] and states(out) == ["sent"]


def test_silent_server_delays_no_cut_and_run_leaves_before_it_answers(sentry, out):
    answer = threading.Event()
    sentry.script.append(Answer(after=answer))
    result = under_run(out, ["--dsn", sentry.dsn], "--at", "10:save", "--at", "20:save")
    assert result.returncode == 128 + signal.SIGSEGV
    assert [number(value) for value in said(result.stdout, "save")] == [Result.OK] * 2
    reports(out)[-1].clip.assert_ends_at(FRAMES)
    assert len(sentry.requests) == 1 and states(out) == ["queued"] * 3
    answer.set()
    wait_for(lambda: states(out) == ["sent"] * 3, "the recorder to finish by itself")
    assert sentry.log == BOTH * 3


def test_retention_spares_unsent_reports(sentry, offline_sentry, out):
    sent = stored_report(out, sentry.dsn)
    upload(out)
    queued, held = stored_report(out, offline_sentry.dsn), stored_report(out, sentry.dsn, gate="held")
    linked(out, None, "--set", "keep_reports=1")
    assert not sent.exists() and queued.exists() and held.exists() and len(settled_reports(out)) == 3


def test_on_report_gets_the_finished_folder_as_one_argument(tmp_path):
    out, seen = tmp_path / "a b; touch $(echo injected) '\"", tmp_path / "seen.json"
    command = tmp_path / "my tracker"
    command.write_text(f"#!{sys.executable}\nimport json, os, sys\n"
                       f"json.dump([sys.argv[1:], os.listdir(sys.argv[1])], open({str(seen)!r}, 'w'))\n")
    command.chmod(0o755)
    assert under_run(out, ["--on-report", command], cwd=tmp_path).returncode == 128 + signal.SIGSEGV
    arguments, files = json.loads(seen.read_text())
    assert arguments == [str(only_report(out).folder)] and {"clip.mp4", "report.json", "report.html"} <= set(files)
    assert "injected" not in os.listdir(tmp_path)


def test_on_report_that_fails_is_named_and_costs_nothing(out, tmp_path):
    command = tmp_path / "tracker"
    command.write_text("#!/bin/sh\nexit 7\n")
    command.chmod(0o755)
    result = under_run(out, ["--on-report", command])
    assert result.returncode == 128 + signal.SIGSEGV and "tracker" in result.stderr
    only_report(out).clip.assert_ends_at(FRAMES)
