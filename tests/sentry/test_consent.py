"""A game lists the reports of earlier runs, asks the player, and sends or deletes them."""
import subprocess

import pytest

from support.outbox import BOTH, TIME_SECONDS, id_of, states, stored_report, upload
from support.product import BUILD, Result, number, program, reports, run, said, settled_reports, start, wait_for

LOCAL, HELD, QUEUED, SENT = "0123"  # CRASHCAM_REPORT_*


def calls(directory, *words, dsn="", **options):
    result = run(program("reports_tool"), directory, dsn, *words, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def results(output, call):
    return [number(value.split("\t")[0]) for value in said(output, call)]


@pytest.mark.sanitize
def test_game_sees_each_report_newest_first(sentry, out):
    older = stored_report(out, clip_bytes=0, reason="hang")
    newer = stored_report(out, sentry.dsn, gate="held")
    output = calls(out, "get", 0, "get", 1, "get", 2)
    assert results(output, "get") == [Result.OK, Result.OK, Result.ARGUMENT]
    first, second, _ = (line.split("\t")[1:] for line in said(output, "get"))
    time_ms = round(TIME_SECONDS * 1000)
    assert first == [HELD, id_of(newer), "crash", str(time_ms + 1000), "5000", str(newer), f"{newer}/clip.mp4", ""]
    assert second == [LOCAL, id_of(older), "hang", str(time_ms), "0", str(older), "", ""]


def test_first_run_has_no_reports_and_makes_no_directory(out):
    assert calls(out) == "open 0\ncount 0\n" and not out.exists()
    output = calls(out, "send", 0, dsn="nonsense")
    assert [results(output, call) for call in ("open", "count", "send")] == [
        [Result.OPTION_SENTRY_DSN], [0], [Result.OFF]]


@pytest.mark.sanitize
def test_only_the_chosen_report_is_sent_and_only_once(sentry, out):
    _, chosen, unwanted = (stored_report(out, sentry.dsn, gate="held") for _ in range(3))
    output = calls(out, "delete", 0, "send", 1, "send", 0)
    assert results(output, "delete") == [Result.OK] and not unwanted.exists()
    assert results(output, "send") == [Result.OK, Result.NOT_FOUND]
    wait_for(lambda: states(out) == ["held", "sent"], "the uploader")
    assert results(calls(out, "send", 0), "send") == [Result.OK] and states(out) == ["held", "sent"]
    assert sentry.log == BOTH and sentry.requests[1].header["event_id"] == id_of(chosen)


def test_report_made_without_a_dsn_needs_the_one_in_the_options(sentry, out):
    stored_report(out)
    assert results(calls(out, "send", 0), "send") == [Result.OPTION_SENTRY_DSN] and states(out) == ["local"]
    assert results(calls(out.name, "send", 0, dsn=sentry.dsn, cwd=out.parent), "send") == [Result.OK]
    wait_for(lambda: sentry.log == BOTH, "the uploader")


def test_yes_is_remembered_when_no_uploader_can_start(sentry, out):
    stored_report(out, sentry.dsn, gate="held")
    output = calls(out, "send", 0, "get", 0, env={"CRASHCAM_RECORDER": out / "missing"})
    assert results(output, "send") == [Result.RECORDER_NOT_FOUND] and said(output, "get")[0].split("\t")[1] == QUEUED
    upload(out)
    assert sentry.log == BOTH


def test_example_sends_nothing_until_the_player_says_yes(sentry, out):
    def play(answers, report_count):
        with start(BUILD / "examples/example_consent", out, sentry.dsn, stdin=subprocess.PIPE) as game:
            shown, complaints = game.communicate(answers)
        assert game.returncode != 0 and not complaints
        assert len(settled_reports(out)) == report_count
        return shown

    assert play("", 1) == "" and states(out) == ["held"] and not sentry.requests
    (first,) = reports(out)
    assert str(first.folder / "clip.mp4") in play("y\n", 2)
    wait_for(lambda: states(out) == ["sent", "held"], "the uploader")
    assert sentry.log == BOTH and sentry.requests[1].header["event_id"] == first["id"]


def test_yes_outlasts_the_hold_that_the_game_then_starts_with(offline_sentry, out):
    stored_report(out, offline_sentry.dsn, gate="held")
    with start(BUILD / "examples/example_consent", out, offline_sentry.dsn, stdin=subprocess.PIPE) as game:
        game.communicate("y\n")
    settled_reports(out)
    offline_sentry.come_up()
    wait_for(lambda: "--lift-hold" in upload(out).stderr or states(out)[0] == "sent", "a sender to have its turn")
    assert states(out) == ["sent", "held"] and offline_sentry.log == BOTH
