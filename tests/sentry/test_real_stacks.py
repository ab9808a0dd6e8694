"""From a real fault, hang or exception to the event that says where it was."""
import signal

import pytest

from support.outbox import counts, states, upload
from support.product import CRASHCAM, only_report, program, run, said, wait_for
from support.senders import linked, under_run
from support.victims import CRASH_LINE, build_id, victim


def wait_until_sent(out, count=1):
    wait_for(lambda: states(out) == ["sent"] * count, "the upload")


def test_unchanged_games_fault_arrives_with_its_line_and_no_path(sentry, out):
    result = run(CRASHCAM, "run", "--dir", out, "--dsn", sentry.dsn, "--user", "qa-7", "--", victim(), "segv", "thread")
    assert result.returncode == 128 + signal.SIGSEGV
    wait_until_sent(out)
    (request,) = sentry.requests
    event = request.event
    (exception,) = event["exception"]["values"]
    top = exception["stacktrace"]["frames"][-1]
    assert (top["function"], top["filename"], top["lineno"]) == ("set_health", "victim.c", CRASH_LINE)
    assert exception["mechanism"]["meta"] == {"signal": {"name": "SIGSEGV", "number": 11}}
    assert [(thread["name"], thread["id"] == exception["thread_id"]) for thread in event["threads"]["values"]] == [
        ("loader", True), ("victim", False)]
    assert build_id(victim()) in [image["code_id"] for image in event["debug_meta"]["images"]]
    assert event["user"] == {"id": "qa-7"} and "fingerprint" not in event
    assert b"/" not in request.body


def test_hang_arrives_with_the_presenting_threads_stack(sentry, out):
    linked(out, sentry.dsn, "--set", "stacks=1", "--set", "hang_ms=1000", "--at", f"10:await:{out}/reports",
           "--end", "stop", frames=10)
    # A busy machine can add a hang at the start.
    exceptions = [request.event["exception"]["values"][0] for request in sentry.accepted if "event" in request.types]
    assert {exception["type"] for exception in exceptions} == {"Hang"}
    assert "main" in [frame.get("function") for frame in exceptions[0]["stacktrace"]["frames"]]


@pytest.mark.sanitize
def test_scripts_exceptions_arrive_with_their_frames_and_keep_to_the_clip_limit(sentry, out):
    assert run(program("troubled_game"), out, sentry.dsn, "exceptions").returncode == 1
    wait_until_sent(out, 3)
    events = [request.event for request in sentry.accepted if "event" in request.types]
    assert sorted((event["level"], value["type"], value["value"],
                   *(frame["function"] for frame in value["stacktrace"]["frames"]))
                  for event in events for value in event["exception"]["values"]) == [
        ("error", "KeyError", "no item", "Player.Use", "Bag.Take"),
        ("error", "KeyError", "no item", "Shop.Sell", "Bag.Take"),
        ("fatal", "NullReferenceException", "no item", "Game.Update", "Bag.Take")]
    assert counts(sentry) == (3, 2, 2) and "Ann" not in str(events)


@pytest.mark.parametrize("how", ["slow", "slow-noted"])
def test_slow_handler_does_not_move_the_video_nor_the_event_of_a_noted_fault(sentry, out, tmp_path, how):
    last_frame_ms = int(*said(run(program("troubled_game"), out, sentry.dsn, how).stdout, "last_frame"))
    wait_until_sent(out)
    event, replay = (envelope["items"][0] for envelope in sentry.parsed(tmp_path))
    video, shown_ms = replay["recording"][1], min(only_report(out)["clip"]["frozen_ms"], 2000)
    ends_ms = video["timestamp"] + video["data"]["payload"]["duration"]
    assert ends_ms - shown_ms == pytest.approx(last_frame_ms, abs=1000)
    assert (event["event"]["timestamp"] * 1000 - last_frame_ms > 3900) == (how == "slow")


@pytest.mark.parametrize("flags, expected", [
    (["--send", "replay"], (1, 0, 1)), (["--send", "attachment"], (1, 1, 0)),
    (["--sample-rate", "0"], (1, 0, 0))], ids=str)
def test_choices_of_a_run_without_a_dsn_bind_a_later_upload(sentry, out, flags, expected):
    under_run(out, flags)
    assert upload(out, "--dsn", sentry.dsn).returncode == 0 and counts(sentry) == expected


def test_linked_game_has_the_same_choices(sentry, out):
    linked(out, sentry.dsn, "--set", "send=1", "--set", "sample_rate=-1", "--set", "user=ann", "--at", "20:save")
    assert counts(sentry) == (2, 0, 1) and sentry.accepted[0].event["user"] == {"id": "ann"}
