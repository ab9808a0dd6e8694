"""Reads a report's place in the outbox as a user does, and writes report folders for tests that need no game."""
import json
import random
import struct
import uuid

from support.product import CRASHCAM, run

TIME_SECONDS = 1769860800.123
BOTH = [("event", 200), ("replay_video", 200)]


def upload(directory, *arguments, **options):
    return run(CRASHCAM, "upload", "--dir", directory, *arguments, **options)


def listed(directory):
    result = run(CRASHCAM, "list", "--json", "--dir", directory)
    assert result.returncode == 0, result.stderr
    return [entry["outbox"] for entry in json.loads(result.stdout)]


def states(directory):
    return [entry["state"] for entry in listed(directory)]


def stored_report(directory, dsn=None, gate="open", event="waiting", clip_bytes=5000, files=None, clip_limit=0,
                  **fields):
    """A report in format 1 whose clip is noise, and with a DSN its state. Each is a second after the last."""
    second = len(list(directory.glob("reports/*")))
    identity = fields.get("id", uuid.uuid4().hex)
    folder = directory / "reports" / f"20260131T1200{second:02}.123Z-{identity}"
    (folder / "files").mkdir(parents=True)
    clip = None
    if clip_bytes:
        (folder / "clip.mp4").write_bytes(random.Random(second).randbytes(clip_bytes))
        clip = {"file": "clip.mp4", "width": 640, "height": 360, "duration_ms": 4000, "frames": 120, "fps": 30,
                "bytes": clip_bytes, "encoder": "libx264", "frozen_ms": 10}
    for name, content in (files or {}).items():
        (folder / "files" / name).write_bytes(content)
    (folder / "report.json").write_text(json.dumps({
        "format": 1, "id": identity, "time": f"2026-01-31T12:00:{second:02}.123Z", "program": "caves",
        "reason": "crash", "signal": "SIGSEGV", "exit_code": None, "clip": clip, "dropped_frames": 0, "tags": {},
        "attachments": [{"name": name, "file": f"files/{name}"} for name in files or {}], "marks": [], **fields}))
    if dsn:
        (folder / "sentry.state").write_text(
            f"crashcam-outbox 1\ndsn {dsn}\ngate {gate}\nevent {event}\nreplay waiting\nattempts 0\n"
            + (f"clip-limit {clip_limit}\n" if clip_limit else ""))
    return folder


def counts(sentry):
    """Events, attached clips and replays."""
    return (sum("event" in request.types for request in sentry.accepted),
            sum("clip.mp4" in request.attachments for request in sentry.accepted),
            sum("replay_video" in request.types for request in sentry.accepted))


def set_consent(directory, held, withdrawals):
    """As a game would leave it. Not for a directory in which one is running."""
    draft = directory / "consent-draft"
    draft.write_bytes(struct.pack("<II", held, withdrawals) + b"\n")
    draft.replace(directory / "sentry-consent")


def id_of(folder):
    return folder.name[-32:]
