"""No upload carries a path of the player's machine, but for text that the game gave us."""
import pytest

from support.outbox import stored_report, upload
from support.product import only_report
from support.senders import linked

HIDDEN = "[left out for privacy]"


def test_ring_that_cannot_be_made_is_explained_without_its_path(sentry, tmp_path):
    out = tmp_path / "Ann Player"
    out.mkdir()
    (out / "rings").touch()
    linked(out, sentry.dsn, frames=2)
    assert "Ann Player" in only_report(out)["problem"]
    (request,) = sentry.requests
    assert b"Player" not in request.body
    assert request.event["contexts"]["crashcam"]["problem"].endswith(f"{HIDDEN}: Not a directory")


@pytest.mark.sanitize
def test_only_known_words_go_of_a_message_that_holds_a_path(sentry, out):
    notes = {
        "cannot write to /home/Ann Player/rings/1.ring: File too large": f"cannot write to {HIDDEN}: File too large",
        "cannot read /home/Ann: Input/output error": f"cannot read {HIDDEN}: Input/output error",
        "cannot make /home/a: Ann Player": f"cannot make {HIDDEN}",
        "cannot create C:\\Users\\Ann Player\\x: Ann's disk": f"cannot create {HIDDEN}",
        "no frames seen: Ann Player/game is static": f"no frames seen: {HIDDEN}",
        "\\\\Ann\\share is in use by a recorder": HIDDEN,
        "sound is lost: no memory": "sound is lost: no memory",
    }
    path = "/home/Ann/x"
    marks = [{"at_ms": 1, "text": f"crashcam: cannot open {path}"}, {"at_ms": 2, "text": "loaded maps/cave"}]
    folder = stored_report(
        out, sentry.dsn, notes=[*notes, [path], {path: 1}], program="C:\\Users\\Ann\\caves.exe", marks=marks,
        clip={"file": "clip.mp4", "frames": 9, "source": path}, later_field=path,
        attachments=[{"name": path, "file": "C:\\Users\\Ann\\a.log", "problem": path}, {"file": "report.json"},
                     {"file": "./report.json"}, {"file": "files/../report.json"}])
    assert upload(out, folder).returncode == 0 and len(sentry.accepted) == 2
    for request in sentry.accepted:
        assert b"Ann" not in request.body.replace((folder / "clip.mp4").read_bytes(), b"")
        assert b"loaded maps/cave" in request.body and b"caves.exe" in request.body
    context = sentry.accepted[0].event["contexts"]["crashcam"]
    assert context["notes"] == list(notes.values()) and context["clip"] == {"file": "clip.mp4", "frames": 9}
