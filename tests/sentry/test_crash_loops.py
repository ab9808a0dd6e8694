"""The limit on clips: a crash that repeats sends every event, and only a few clips."""
from support.outbox import BOTH, counts, listed, states, stored_report, upload
from support.product import CRASHCAM, start
from support.senders import linked
from support.sentry_server import Answer


def test_same_crash_sends_five_clips_and_a_save_is_exempt(sentry, out):
    for _ in range(6):
        linked(out, sentry.dsn, frames=2)
    assert counts(sentry) == (6, 5, 5) and len(list(out.glob("reports/*/clip.mp4"))) == 6
    last = sentry.requests[-1].event["contexts"]
    assert "clip limit of 5" in last["crashcam"]["left_out"] and "replay" not in last
    assert states(out) == ["sent"] * 6 and "clip limit of 5" in listed(out)[-1]["last_error"]
    linked(out, sentry.dsn, *(word for frame in range(3, 9) for word in ("--at", f"{frame}:save")), "--end", "stop",
           frames=9)
    assert counts(sentry) == (12, 11, 11)


def test_senders_at_once_share_one_limit_for_each_title(sentry, out):
    for fields in [{}] * 4 + [{"signal": "SIGABRT"}] * 3 + [{"title": "SIGSEGV in parse"}] * 3:
        stored_report(out, sentry.dsn, clip_limit=2, **fields)
    for uploader in [start(CRASHCAM, "upload", "--dir", out) for _ in range(3)]:
        uploader.communicate()
    assert counts(sentry) == (10, 6, 6)


def test_two_faults_with_one_signal_have_a_limit_each(sentry, out):
    for function in "parse", "parse", "draw":
        stored_report(out, sentry.dsn, clip_limit=1, threads=[{"crashed": True, "frames": [{"function": function}]}])
    upload(out)
    assert counts(sentry) == (3, 2, 2)


def test_outage_uses_up_none_of_the_limit_and_a_late_replay_follows_its_event(sentry, out):
    stored_report(out, sentry.dsn, clip_limit=1)
    sentry.script += [Answer(reset=True), Answer(), Answer(reset=True)]
    assert [upload(out).returncode for _ in range(3)] == [1, 1, 0]
    assert counts(sentry) == (1, 1, 1)


def test_naming_a_report_sends_its_clip_before_or_after_its_event(sentry, out):
    withheld, _ = (stored_report(out, sentry.dsn, clip_limit=1) for _ in range(2))
    upload(out)
    assert counts(sentry) == (2, 1, 1)
    upload(out, stored_report(out, sentry.dsn, clip_limit=1))
    assert counts(sentry) == (3, 2, 2)
    upload(out, withheld)
    assert counts(sentry) == (3, 2, 3)


def test_replay_beside_an_sdk_is_limited_too(sentry, out):
    for _ in range(2):
        stored_report(out, sentry.dsn, event="skipped", clip_limit=1)
    assert upload(out).returncode == 0 and sentry.log == BOTH[1:]
    assert states(out) == ["local", "sent"] and "clip limit" in listed(out)[0]["last_error"]
