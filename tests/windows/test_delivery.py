"""Uploads through WinHTTP, to a stand-in for Sentry on the loopback address."""
import json
import re
import threading
import time

import pytest

from support import product, wine
from support.outbox import set_consent, stored_report
from support.sentry_server import Answer, SentryServer

pytestmark = pytest.mark.windows


def upload(out, server):
    return wine.run(wine.CRASHCAM, "upload", "--dir", wine.spelt(out), "--dsn", server.dsn)


def outbox(out):
    (entry,) = json.loads(wine.run(wine.CRASHCAM, "list", "--json", "--dir", wine.spelt(out)).stdout)
    return entry["outbox"]


def test_a_crash_reaches_sentry_with_its_clip(out):
    with SentryServer() as server:
        _, report = wine.Game("d3d11_game", linked=True).crash(out, "--frames", 30, sentry_dsn=server.dsn)
        product.wait_for(lambda: len(server.accepted) == 2, "the event and the replay")
    (sent,) = [request for request in server.accepted if "event" in request.types]
    assert sent.attachments["clip.mp4"] == report.clip.path.read_bytes()
    assert sent.event["exception"]["values"][0]["type"] == "EXCEPTION_ACCESS_VIOLATION"
    assert sent.event["contexts"]["os"]["name"] == "Windows"


def test_a_long_body_arrives_whole(out):
    folder = stored_report(out, clip_bytes=3_000_001)
    with SentryServer() as server:
        assert upload(out, server).returncode == 0
    assert [request.attachments["clip.mp4"] for request in server.accepted if "event" in request.types] == \
        [(folder / "clip.mp4").read_bytes()]
    assert outbox(out)["state"] == "sent"


def test_a_rate_limit_is_read_and_obeyed(out):
    stored_report(out)
    with SentryServer() as server:
        server.script.append(Answer(429, {"X-Sentry-Rate-Limits": "7200::organization"}))
        assert [upload(out, server).returncode for _ in range(2)] == [1, 1]
    assert len(server.requests) == 1 and outbox(out)["state"] == "queued"
    # Without the header, a 429 would stand for a minute.
    (limits,) = out.glob("sentry-limits-*")
    assert max(map(int, re.findall(r"\d+", limits.read_text()))) > (time.time() + 3600) * 1000


def test_a_redirect_is_not_followed(out):
    stored_report(out)
    with SentryServer() as server, SentryServer() as elsewhere:
        server.script += [Answer(307, {"Location": f"http://{elsewhere.dsn.split('@')[1]}"})] * 4
        assert upload(out, server).returncode == 1
    assert server.requests and not elsewhere.requests


def test_a_server_that_is_down_is_named_and_the_report_kept(out):
    stored_report(out)
    with SentryServer(up=False) as server:
        result = upload(out, server)
    assert result.returncode == 1 and "could not connect" in result.stdout + result.stderr
    assert outbox(out)["state"] == "queued"


def withdraw_during_upload(out, has_begun):
    with product.start("wine", wine.CRASHCAM, "upload", "--dir", wine.spelt(out), env=wine.environment()) as uploader:
        product.wait_for(has_begun, "the request")
        set_consent(out, held=True, withdrawals=1)
    assert uploader.returncode == 1


def test_a_withdrawal_cuts_off_a_request_that_the_server_is_not_taking(out):
    go = threading.Event()
    with SentryServer(narrow=True) as server:
        stored_report(out, server.dsn, clip_bytes=9_000_000)
        server.script.append(Answer(midway=go))
        withdraw_during_upload(out, server.is_midway.is_set)
        go.set()
        product.wait_for(lambda: server.requests, "the server to read what it can")
    assert not server.accepted and outbox(out)["last_error"] == "the event was not delivered: sending was stopped"


def test_a_withdrawal_that_comes_too_late_says_so(out):
    with SentryServer() as server:
        stored_report(out, server.dsn)
        server.script.append(Answer(after=threading.Event()))
        withdraw_during_upload(out, lambda: server.requests)
    assert len(server.requests) == 1 and "may have arrived" in outbox(out)["last_error"]


def test_a_refusal_is_quoted_and_no_path_is_sent(out):
    stored_report(out, clip_bytes=0, problem="cannot make C:/Users/Ann Player/rings: Access denied")
    with SentryServer() as server:
        server.script.append(Answer(403, detail="no such key"))
        upload(out, server)
    assert server.requests[0].event["contexts"]["crashcam"]["problem"] == \
        "cannot make [left out for privacy]: Access denied"
    assert "no such key" in outbox(out)["last_error"]
