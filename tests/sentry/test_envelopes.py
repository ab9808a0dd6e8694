"""What `crashcam upload` puts in an envelope, and how it keeps within Sentry's limits."""
import re
import threading
import time
from datetime import datetime
from pathlib import Path

import pytest

from support.outbox import TIME_SECONDS, id_of, listed, states, stored_report, upload
from support.product import CRASHCAM, start, wait_for
from support.sentry_server import MIB, Answer


def marks(count, text="mark"):
    return [{"at_ms": i * 4000 // count, "before_ms": 4000 - i * 4000 // count, "category": "log",
             "text": f"{text} {i}"} for i in range(count)]


def breadcrumbs(replay):
    return [entry for entry in replay["recording"] if entry["data"].get("tag") == "breadcrumb"]


@pytest.mark.sanitize
def test_sentrys_parser_reads_every_fact_and_text_stays_text(sentry, out, tmp_path):
    nasty = '"}\n{"type":"x"}\n\\ </script> \u0001 洞窟 🦇'
    early = {"at_ms": -500, "before_ms": 9000, "category": "", "text": "before the clip"}
    late = {"at_ms": 3000, "before_ms": 6000, "category": "level", "text": nasty}
    folder = stored_report(out, sentry.dsn, files={'sa"ve 洞.bin': b"\0\n\xff"}, marks=[early, late],
                           tags={"build": nasty}, release="caves@1.4", environment="beta", gpu="Some GPU",
                           os={"name": "Linux", "version": "6.1"})
    assert upload(out).returncode == 0
    first, second = sentry.parsed(tmp_path)

    event, clip, save = first["items"]
    event = event["event"]
    assert event["event_id"] == first["header"]["event_id"] != id_of(folder)
    assert abs(datetime.fromisoformat(first["header"]["sent_at"]).timestamp() - time.time()) < 60
    assert (event["level"], event["timestamp"]) == ("fatal", TIME_SECONDS)
    assert event["exception"]["values"] == [
        {"type": "SIGSEGV", "value": "caves crashed (SIGSEGV)", "mechanism": {"type": "crashcam", "handled": False}}]
    assert event["contexts"]["replay"] == {"replay_id": id_of(folder)}
    assert [(crumb["message"], crumb["timestamp"]) for crumb in event["breadcrumbs"]["values"]] == [
        ("before the clip", TIME_SECONDS - 9), (nasty, TIME_SECONDS - 6)]
    assert (clip["header"]["filename"], clip["header"]["content_type"]) == ("clip.mp4", "video/mp4")
    assert (save["header"]["filename"], Path(save["file"]).read_bytes()) == ('sa"ve 洞.bin', b"\0\n\xff")

    (replay,) = second["items"]
    assert second["header"]["event_id"] == replay["event"]["event_id"] == replay["event"]["replay_id"] == id_of(folder)
    assert (replay["event"]["type"], replay["event"]["replay_type"]) == ("replay_event", "buffer")
    assert replay["event"]["segment_id"] == 0 and replay["recording_header"] == {"segment_id": 0}
    assert (replay["event"]["replay_start_timestamp"], replay["event"]["timestamp"]) == (TIME_SECONDS - 4, TIME_SECONDS)
    start_ms = round(TIME_SECONDS * 1000) - 4000
    meta, video, crumb = replay["recording"]
    assert meta == {"type": 4, "timestamp": start_ms, "data": {"href": "", "width": 640, "height": 360}}
    assert video == {"type": 5, "timestamp": start_ms, "data": {"tag": "video", "payload": {
        "segmentId": 0, "size": 5000, "duration": 4000, "encoding": "h264", "container": "mp4", "width": 640,
        "height": 360, "left": 0, "top": 0, "frameCount": 120, "frameRate": 30, "frameRateType": "variable"}}}
    assert crumb == {"type": 5, "timestamp": start_ms + 3000, "data": {"tag": "breadcrumb", "payload": {
        "type": "default", "timestamp": TIME_SECONDS - 1, "category": "level", "message": nasty}}}

    for item in clip, replay:
        assert Path(item["file"]).read_bytes() == (folder / "clip.mp4").read_bytes()
    for facts in event, replay["event"]:
        assert (facts["release"], facts["environment"], facts["platform"]) == ("caves@1.4", "beta", "native")
        assert facts["tags"] == {"build": nasty, "crashcam.reason": "crash", "crashcam.signal": "SIGSEGV"}
        assert facts["contexts"]["os"] == {"name": "Linux", "version": "6.1"}
        assert facts["contexts"]["gpu"] == {"name": "Some GPU"}


def test_each_reason_has_its_own_title_and_level(sentry, out):
    for reason in "exit", "hang", "recovered", "manual", "of a later version":
        stored_report(out, sentry.dsn, clip_bytes=0, reason=reason, signal=None,
                      exit_code=3 if reason == "exit" else None)
    assert upload(out).returncode == 0
    events = [request.event for request in reversed(sentry.accepted)]
    assert [(event["level"], event["exception"]["values"][0]["value"] if "exception" in event
             else event["message"]["formatted"]) for event in events] == [
        ("error", "caves exited (status 3)"), ("error", "caves stopped responding"),
        ("fatal", "caves ended together with its recorder"), ("info", "caves saved a clip"),
        ("error", "caves made a report")]


def test_end_that_nobody_saw_is_not_called_a_crash(sentry, out):
    for fields in {"end_seen": False}, {"end_seen": True}, {}:
        upload(out, stored_report(out, sentry.dsn, clip_bytes=0, signal=None, **fields))
    assert [(request.event["level"], request.event["exception"]["values"][0]["value"]) for request in sentry.accepted] \
        == [("error", "caves ended, cause unknown"), ("fatal", "caves crashed"), ("fatal", "caves crashed")]


@pytest.mark.parametrize("spelling", ["2026-01-31T12:00:00.123+00:00", "2026-01-31 17:30:00.123000+05:30"])
def test_time_that_a_script_has_rewritten_is_sent_as_the_same_moment(sentry, out, spelling):
    stored_report(out, sentry.dsn, time=spelling)
    assert upload(out).returncode == 0 and sentry.accepted[0].event["timestamp"] == TIME_SECONDS


@pytest.mark.parametrize("frozen_ms, ends_before", [(1500, 0), (9000, 7)])
def test_video_is_dated_by_its_last_frame_and_the_replay_lasts_until_the_event(sentry, out, tmp_path, frozen_ms,
                                                                               ends_before):
    stored_report(out, sentry.dsn, clip={"file": "clip.mp4", "duration_ms": 4000, "frozen_ms": frozen_ms})
    upload(out)
    (replay,) = sentry.parsed(tmp_path)[1]["items"]
    began = TIME_SECONDS - ends_before - 4
    assert [entry["timestamp"] for entry in replay["recording"]] == [round(began * 1000)] * 2
    assert (replay["event"]["replay_start_timestamp"], replay["event"]["timestamp"]) == (began, TIME_SECONDS)


def test_crash_without_footage_sends_an_event_that_says_why(sentry, out):
    stored_report(out, sentry.dsn, clip_bytes=0, problem="no frames were seen")
    assert upload(out).returncode == 0
    (request,) = sentry.requests
    assert request.types == ["event"] and "replay" not in request.event["contexts"]
    assert request.event["contexts"]["crashcam"]["problem"] == "no frames were seen"
    assert states(out) == ["sent"]


@pytest.mark.sanitize
@pytest.mark.parametrize("clip_bytes", [9 * MIB, 10 * MIB - 20000])
def test_flood_of_marks_gives_way_to_the_video_and_the_newest_stay(sentry, out, tmp_path, clip_bytes):
    stored_report(out, sentry.dsn, clip_bytes=clip_bytes, marks=marks(2000, "\x01" * 430))
    assert upload(out).returncode == 0
    assert sentry.log == [("event", 200), ("replay_video", 200)]
    first, second = sentry.parsed(tmp_path)
    on_event = [crumb["message"] for crumb in first["items"][0]["event"]["breadcrumbs"]["values"]]
    in_replay = [entry["data"]["payload"]["message"] for entry in breadcrumbs(second["items"][0])]
    assert len(on_event) == 100 and len(in_replay) >= 5
    for messages in on_event, in_replay:
        assert [int(message.split()[-1]) for message in messages] == list(range(2000 - len(messages), 2000))


def test_clip_too_big_for_a_replay_goes_as_an_attachment_only_and_says_so(sentry, out):
    stored_report(out, sentry.dsn, clip_bytes=10 * MIB - 100)
    result = upload(out)
    assert result.returncode == 0 and "attachment only" in result.stderr
    (request,) = sentry.requests
    assert len(request.attachments["clip.mp4"]) == 10 * MIB - 100
    assert "replay" not in request.event["contexts"]
    (entry,) = listed(out)
    assert entry["state"] == "sent" and "attachment only" in entry["last_error"]


def test_clip_too_big_for_a_lone_replay_is_not_called_sent(sentry, out):
    stored_report(out, sentry.dsn, event="skipped", clip_bytes=10 * MIB)
    result = upload(out)
    assert result.returncode == 1 and "too big for a replay" in result.stderr
    assert not sentry.requests and states(out) == ["refused"]


@pytest.mark.sanitize
def test_files_past_sentrys_limits_are_left_out_and_the_event_still_goes(sentry, out):
    files = {"huge.bin": bytes(39_990_000), "gone.log": b"", **{f"{i}.log": b"x" * i for i in range(31)}}
    (stored_report(out, sentry.dsn, files=files) / "files/gone.log").unlink()
    result = upload(out)
    assert sentry.log == [("event", 200), ("replay_video", 200)]
    assert list(sentry.requests[0].attachments) == ["clip.mp4", *(f"{i}.log" for i in range(29))]
    for name in "huge.bin", "gone.log", "29.log", "30.log":
        assert f"{name} was not attached" in result.stderr
        assert name in sentry.requests[0].event["contexts"]["crashcam"]["left_out"]


def test_edited_report_sends_no_file_from_outside_its_folder(sentry, out, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("not for Sentry")
    names = [str(private), "../../../private.txt", "files/../../../../private.txt", "files/link",
             "files/door/private.txt"]
    folder = stored_report(out, sentry.dsn, attachments=[{"file": name} for name in names])
    (folder / "files/link").symlink_to(private)
    (folder / "files/door").symlink_to(tmp_path)
    upload(out)
    assert list(sentry.accepted[0].attachments) == ["clip.mp4"]


def test_large_report_is_streamed_not_loaded(sentry, tmp_path):
    def peak_bytes(directory, clip_bytes):
        stored_report(directory, sentry.dsn, clip_bytes=clip_bytes)
        go = threading.Event()
        sentry.requests.clear()
        sentry.script.append(Answer(after=go))
        with start(CRASHCAM, "upload", "--dir", directory) as process:
            wait_for(lambda: sentry.requests, "the event")
            status = Path(f"/proc/{process.pid}/status").read_text()
            go.set()
            process.communicate()
        assert len(sentry.accepted[0].attachments["clip.mp4"]) == clip_bytes
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024

    assert peak_bytes(tmp_path / "large", 30 * MIB) - peak_bytes(tmp_path / "small", 1000) < 5 * MIB
