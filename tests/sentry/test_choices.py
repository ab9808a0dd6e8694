"""--send, --sample-rate and --user: how a report's clip goes, whether it does, and whose it is."""
import pytest

from support.outbox import counts, listed, states, stored_report, upload
from support.sentry_server import MIB, Answer

pytestmark = pytest.mark.sanitize


def drawn(share):
    """The id of a report that a sample rate above `share` takes."""
    return f"{int(share * 2 ** 32):08x}" + "0" * 24


@pytest.mark.parametrize("send, expected", [
    ("replay", (1, 0, 1)), ("attachment", (1, 1, 0)), ("both", (1, 1, 1)), ("of a later version", (1, 1, 1))])
def test_clip_goes_as_its_report_says_even_if_that_was_made_without_a_dsn(sentry, out, send, expected):
    stored_report(out, send=send, files={"game.log": b"x"})
    assert upload(out, "--dsn", sentry.dsn).returncode == 0 and counts(sentry) == expected
    assert ("replay" in sentry.accepted[0].event["contexts"]) == (send != "attachment")
    assert "game.log" in sentry.accepted[0].attachments
    assert [(entry["state"], entry["last_error"] or "") for entry in listed(out)] == [("sent", "")]


def test_clip_that_cannot_be_a_replay_is_attached_instead(sentry, out):
    stored_report(out, sentry.dsn, send="replay", clip_bytes=10 * MIB)
    assert "attachment only" in upload(out).stderr and counts(sentry) == (1, 1, 0)


@pytest.mark.parametrize("fields", [{"send": "attachment"}, {"sample_rate": 0}], ids=str)
def test_beside_an_sdk_an_unwanted_replay_stays_and_that_is_no_failure(sentry, out, fields):
    stored_report(out, sentry.dsn, event="skipped", **fields)
    assert upload(out).returncode == 0 and not sentry.requests and states(out) == ["local"]


def test_sample_rate_goes_by_the_id_and_every_event_arrives(sentry, out):
    for share in 0, 0.2499, 0.25, 0.9:
        stored_report(out, sentry.dsn, id=drawn(share), sample_rate=0.25, clip_limit=2)
    assert upload(out).returncode == 0 and counts(sentry) == (4, 2, 2)
    assert ["sample rate" in (entry["last_error"] or "") for entry in listed(out)] == [False, False, True, True]
    contexts = sentry.accepted[0].event["contexts"]
    assert "sample rate" in contexts["crashcam"]["left_out"] and "replay" not in contexts


@pytest.mark.parametrize("fields, clips", [
    ({"reason": "manual"}, 1), ({"reason": "manual", "exception": {"type": "LuaError"}}, 0), ({"gate": "held"}, 0)],
    ids=["save", "exception", "released"])
def test_only_a_save_is_exempt_from_the_sample_rate(sentry, out, fields, clips):
    upload(out, stored_report(out, sentry.dsn, id=drawn(0), sample_rate=0, **fields))
    assert counts(sentry) == (1, clips, clips)


def test_clip_over_the_limit_can_follow_an_event_that_wanted_it_attached(sentry, out):
    withheld, _ = (stored_report(out, sentry.dsn, send="attachment", clip_limit=1) for _ in range(2))
    upload(out)
    assert counts(sentry) == (2, 1, 0)
    upload(out, withheld)
    assert counts(sentry) == (2, 1, 1)


def test_user_is_on_the_event_and_the_replay(sentry, out, tmp_path):
    stored_report(out, sentry.dsn, user='洞 "7"')
    stored_report(out, sentry.dsn, user=None)
    upload(out)
    users = [envelope["items"][0]["event"].get("user") for envelope in sentry.parsed(tmp_path)]
    assert users == [None, None, {"id": '洞 "7"'}, {"id": '洞 "7"'}]


@pytest.mark.parametrize("own, flags, expected", [
    ({"send": "attachment"}, ["--send", "replay"], (1, 0, 1)), ({}, ["--send", "attachment"], (1, 1, 0)),
    ({"sample_rate": 0}, ["--sample-rate", "60%"], (1, 1, 1)), ({}, ["--sample-rate", "0"], (1, 0, 0))], ids=str)
def test_uploads_choice_replaces_the_reports_own_for_good(sentry, out, own, flags, expected):
    stored_report(out, sentry.dsn, id=drawn(0.5), **own)
    sentry.script += [Answer(reset=True), Answer(reset=True)]
    assert [upload(out, *words).returncode for words in ([], flags, [])] == [1, 1, 0]
    assert counts(sentry) == expected


def test_replay_that_an_event_points_to_is_not_taken_back(sentry, out):
    stored_report(out, sentry.dsn, send="replay")
    sentry.script += [Answer(), Answer(reset=True)]
    upload(out)
    assert upload(out, "--send", "attachment").returncode == 0 and counts(sentry) == (1, 0, 1)


def test_clip_outside_the_sample_can_be_sent_later(sentry, out):
    folder = stored_report(out, sentry.dsn, sample_rate=0)
    upload(out)
    assert "add --sample-rate 1" in upload(out, folder).stderr and counts(sentry) == (1, 0, 0)
    assert upload(out, "--sample-rate", 1, folder).returncode == 0 and counts(sentry) == (1, 0, 1)


@pytest.mark.parametrize("flag, value", [("--send", "video"), ("--sample-rate", "25")])
def test_wrong_choice_is_named_and_nothing_is_sent(sentry, out, flag, value):
    stored_report(out, sentry.dsn)
    result = upload(out, flag, value)
    assert result.returncode == 2 and f"{flag} {value} is not" in result.stderr and not sentry.requests
