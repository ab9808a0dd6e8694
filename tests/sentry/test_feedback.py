"""A person's words reach Sentry as user feedback, and a report's cause sets its level."""
import json

import pytest

from support.outbox import BOTH, id_of, listed, states, stored_report, upload
from support.product import at, only_report
from support.senders import linked
from support.sentry_server import Answer

pytestmark = pytest.mark.sanitize

ALL = [*BOTH, ("feedback", 200)]
WORDS = {"reason": "manual", "signal": None, "title": "Stuck", "title_given": True, "description": "in a wall"}


def feedback_of(sentry):
    (payload,) = [request.items[0][1] for request in sentry.accepted if request.types == ["feedback"]]
    return json.loads(payload)


def test_words_arrive_linked_to_the_replay_and_the_event(sentry, out, tmp_path):
    linked(out, sentry.dsn, "--set", "user=ann", "--end", "stop", *at(20, "words:Stuck \"here\"|in a\nwall 洞"))
    assert sentry.log == ALL and states(out) == ["sent"]
    envelopes = sentry.parsed(tmp_path)
    event, replay, feedback = (envelope["items"][0]["event"] for envelope in envelopes)
    assert feedback["contexts"]["feedback"] == {
        "message": "Stuck \"here\"\n\nin a\nwall 洞", "replay_id": replay["replay_id"],
        "associated_event_id": event["event_id"]}
    assert replay["replay_id"] == only_report(out)["id"] and feedback["user"] == {"id": "ann"}
    assert envelopes[2]["header"]["event_id"] == feedback["event_id"] not in (event["event_id"], replay["replay_id"])
    assert event["message"]["formatted"] == "Stuck \"here\""


@pytest.mark.parametrize("fields, links", [
    ({"send": "attachment"}, {"associated_event_id"}), ({"clip_bytes": 0}, {"associated_event_id"}),
    ({}, {"associated_event_id", "replay_id"})], ids=["attachment", "no clip", "both"])
def test_feedback_of_a_report_made_without_a_dsn_points_only_to_what_went(sentry, out, fields, links):
    stored_report(out, **WORDS, **fields)
    assert upload(out, "--dsn", sentry.dsn).returncode == 0
    assert set(feedback_of(sentry)["contexts"]["feedback"]) == {"message", *links}


def test_beside_an_sdk_the_feedback_goes_with_the_replay(sentry, out):
    linked(out, sentry.dsn, "--set", "sentry_mode=1", "--end", "stop", *at(20, "words:|no title"))
    assert sentry.log == ALL[1:]
    assert feedback_of(sentry)["contexts"]["feedback"] == {"message": "no title", "replay_id": only_report(out)["id"]}


def test_message_is_cut_at_sentrys_limit_in_characters(sentry, out):
    stored_report(out, **{**WORDS, "description": "洞" * 5000})
    assert "cut at Sentry's limit" in upload(out, "--dsn", sentry.dsn).stderr
    assert feedback_of(sentry)["contexts"]["feedback"]["message"] == ("Stuck\n\n" + "洞" * 5000)[:4096]


def test_feedback_alone_is_tried_again(sentry, out):
    folder = stored_report(out, **WORDS)
    sentry.script += [Answer(), Answer(), Answer(reset=True)]
    assert [upload(out, "--dsn", sentry.dsn).returncode for _ in range(2)] == [1, 0]
    assert sentry.log == [*BOTH, ("feedback", None), ALL[2]]
    assert feedback_of(sentry)["contexts"]["feedback"]["replay_id"] == id_of(folder)


def test_rate_limit_on_feedback_binds_the_next_sender(sentry, out):
    stored_report(out, **WORDS)
    sentry.script.append(Answer(headers={"X-Sentry-Rate-Limits": "600:feedback:key"}))
    assert [upload(out, "--dsn", sentry.dsn).returncode for _ in range(2)] == [1, 1]
    assert sentry.log == BOTH and "the feedback waits" in listed(out)[0]["last_error"]


@pytest.mark.parametrize("fields, level, words", [
    ({"reason": "log", "title": "ERROR: no door 7", "title_given": True}, "error", "ERROR: no door 7"),
    ({"reason": "manual", "title": "Saved clip"}, "info", "caves saved a clip"),
    ({"reason": "timeout"}, "error", "caves ran out of time"),
    ({"exit_code": 1, "killed": True}, "warning", "caves was ended from outside (status 1)")], ids=str)
def test_other_reports_have_their_level_and_no_feedback(sentry, out, fields, level, words):
    stored_report(out, signal=None, **fields)
    assert upload(out, "--dsn", sentry.dsn).returncode == 0 and sentry.log == BOTH
    event = sentry.accepted[0].event
    said = event["message"]["formatted"] if "message" in event else event["exception"]["values"][0]["value"]
    assert (event["level"], said) == (level, words)


def test_clip_limit_takes_lines_that_differ_by_a_number_for_one(sentry, out):
    for door in 7, 12:
        stored_report(out, sentry.dsn, clip_limit=1, reason="log", title=f"no door {door}", title_given=True)
    upload(out)
    assert sorted(kind for kind, _ in sentry.log) == ["event", "event", "replay_video"]
