"""What becomes of a report after each thing that a server or a network can do."""
import os
import pty
import signal
import ssl
import subprocess
import threading
import time

import pytest

from support.outbox import BOTH, id_of, listed, states, stored_report, upload
from support.product import CRASHCAM, start, wait_for
from support.sentry_server import KEY, MIB, PROJECT, Answer, SentryServer


def assert_stays(out, state, cause):
    (entry,) = listed(out)
    assert entry["state"] == state and cause in entry["last_error"], entry
    assert len(list(out.glob("reports/*/clip.mp4"))) == 1


def assert_goes_once(sentry, out, **options):
    before = len(sentry.requests)
    for _ in range(2):
        assert upload(out, **options).returncode == 0
    assert sentry.log[before:] == BOTH
    assert [(entry["state"], entry["last_error"] or "") for entry in listed(out)] == [("sent", "")]


# ---- The network ----

@pytest.mark.sanitize
def test_outage_leaves_it_queued_and_it_goes_once_later(offline_sentry, out):
    stored_report(out, offline_sentry.dsn)
    assert upload(out).returncode == 1
    assert_stays(out, "queued", "connect")
    offline_sentry.come_up()
    assert_goes_once(offline_sentry, out)


@pytest.mark.parametrize("answer, cause", [
    (Answer(reset=True, early=True), "not delivered"),
    (Answer(reset=True), "reset"),
    (Answer(302, {"Location": "/login"}), "redirect"),
    (Answer(407), "proxy"),
], ids=["reset_midway", "reset_at_the_end", "redirect", "proxy_password"])
def test_request_without_a_verdict_is_tried_again(sentry, out, answer, cause):
    stored_report(out, sentry.dsn, clip_bytes=2 * MIB)
    sentry.script.append(answer)
    assert upload(out).returncode == 1
    assert len(sentry.requests) == 1
    assert_stays(out, "queued", cause)
    assert_goes_once(sentry, out)


def test_silent_server_is_given_up_on_once_and_the_retry_has_the_same_id(sentry, out):
    for _ in range(3):
        stored_report(out, sentry.dsn)
    sentry.script.append(Answer(after=threading.Event()))
    result = upload(out, "--timeout", "500ms")
    assert result.returncode == 1 and "0 sent, 3 not sent" in result.stderr
    wait_for(lambda: sentry.requests, "the request")
    assert len(sentry.requests) == 1 and states(out) == ["queued"] * 3 and "silent" in result.stderr
    assert upload(out).returncode == 0
    # It has failed before, so it goes last.
    assert len(sentry.requests) == 7 and sentry.requests[5].event == sentry.requests[0].event


def test_event_that_arrived_is_not_repeated_for_its_replay(sentry, out):
    stored_report(out, sentry.dsn)
    sentry.script += [Answer(), Answer(reset=True)]
    assert [upload(out).returncode, upload(out).returncode] == [1, 0]
    assert sentry.log == [("event", 200), ("replay_video", None), ("replay_video", 200)]


def certified(folder, name):
    """A server's context, and the file that makes a client trust it."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes",
                    "-subj", "/CN=test", "-addext", f"subjectAltName={name}", "-out", certificate, "-keyout", key],
                   check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, certificate


def test_nothing_goes_to_a_server_until_its_certificate_is_trusted(out, tmp_path):
    context, certificate = certified(tmp_path, "IP:127.0.0.1")
    with SentryServer(tls=context) as sentry:
        stored_report(out, sentry.dsn)
        assert upload(out).returncode == 1 and not sentry.requests
        assert_stays(out, "queued", "certificate")
        assert_goes_once(sentry, out, env={"SSL_CERT_FILE": certificate})


def test_trusted_certificate_for_another_name_is_not_enough(out, tmp_path):
    context, certificate = certified(tmp_path, "DNS:elsewhere.invalid")
    with SentryServer(tls=context) as sentry:
        stored_report(out, sentry.dsn)
        assert upload(out, env={"SSL_CERT_FILE": certificate}).returncode == 1 and not sentry.requests
        assert_stays(out, "queued", "certificate")


def test_proxy_variables_are_obeyed(sentry, other_sentry, out):
    proxy = {"http_proxy": f"http://{other_sentry.address}"}
    stored_report(out, sentry.dsn)
    upload(out, env=proxy)
    assert not sentry.requests and other_sentry.log == BOTH
    assert other_sentry.requests[0].path.startswith(f"http://{sentry.address}/")
    stored_report(out, sentry.dsn)
    upload(out, env={**proxy, "no_proxy": "127.0.0.1"})
    assert sentry.log == other_sentry.log == BOTH


def test_without_libcurl_it_stays_queued_and_says_why(sentry, out, tmp_path):
    for name in "libcurl", "libcurl-gnutls", "libcurl-nss":
        (tmp_path / f"{name}.so.4").write_text("not a library")
    stored_report(out, sentry.dsn)
    assert upload(out, env={"LD_LIBRARY_PATH": tmp_path}).returncode == 1
    assert_stays(out, "queued", "libcurl")
    assert_goes_once(sentry, out)


# ---- Statuses and rate limits ----

@pytest.mark.sanitize
@pytest.mark.parametrize("status", [400, 403, 413, 500, 503])
def test_refused_envelope_is_not_tried_again_and_the_report_stays(sentry, out, status):
    stored_report(out, sentry.dsn)
    sentry.script.append(Answer(status, detail="the server's\n\x1b[2Jwords"))
    assert [upload(out).returncode, upload(out).returncode] == [1, 0]
    assert sentry.log == [("event", status), ("replay_video", 200)]
    assert_stays(out, "refused", f"HTTP {status}")
    assert listed(out)[0]["last_error"].endswith("the server's  [2Jwords")


def test_refusal_before_the_body_is_read_counts_as_a_refusal(sentry, out):
    stored_report(out, sentry.dsn, clip_bytes=9 * MIB)
    sentry.script.append(Answer(413, early=True))
    upload(out)
    assert_stays(out, "refused", "HTTP 413")


def test_refused_part_goes_again_only_when_named(sentry, out):
    folder = stored_report(out, sentry.dsn)
    sentry.script += [Answer(), Answer(503)]
    upload(out)
    assert upload(out, folder).returncode == 0
    assert "sent already" in upload(out, folder).stderr
    assert sentry.log == [("event", 200), ("replay_video", 503), ("replay_video", 200)]


@pytest.mark.sanitize
@pytest.mark.parametrize("headers", [{"X-Sentry-Rate-Limits": "600::organization"}, {"Retry-After": 600}, {}])
def test_429_pauses_that_dsn_for_later_processes_too(sentry, other_sentry, out, headers):
    for dsn in other_sentry.dsn, sentry.dsn, sentry.dsn:
        stored_report(out, dsn)
    sentry.script.append(Answer(429, headers))
    upload(out)
    result = upload(out)
    assert result.returncode == 1 and "rate limit" in result.stderr
    assert sentry.log == [("event", 429)] and other_sentry.log == BOTH


def test_queue_resumes_when_the_limit_ends_without_what_met_the_429(sentry, out):
    stored_report(out, sentry.dsn)
    sentry.script.append(Answer(429, {"X-Sentry-Rate-Limits": "0.3::key"}))
    upload(out)
    time.sleep(0.3)
    upload(out)
    assert sentry.log == [("event", 429), ("replay_video", 200)]
    assert_stays(out, "refused", "HTTP 429")


def test_limit_on_a_200_holds_back_only_its_categories(sentry, out):
    for _ in range(2):
        stored_report(out, sentry.dsn)
    sentry.script.append(Answer(200, {"x-sentry-rate-limits": "600:replay:key, 600:attachment;span:organization"}))
    result = upload(out)
    assert [request.types for request in sentry.requests] == [["event", "attachment"], ["event"]]
    assert "clip.mp4 was not attached" in result.stderr and "the replay waits" in result.stderr
    assert states(out) == ["queued"] * 2


# ---- Once only, and to the right place ----

def test_two_uploaders_at_once_send_each_report_once(sentry, out):
    folders = [stored_report(out, sentry.dsn) for _ in range(4)]
    go = threading.Event()
    sentry.script += [Answer(after=go), Answer(after=go)]
    uploaders = [start(CRASHCAM, "upload", "--dir", out) for _ in range(2)]
    wait_for(lambda: len(sentry.requests) == 2, "both to be in a request")
    go.set()
    for process in uploaders:
        process.communicate()
        assert process.returncode == 0
    events = [request.event["contexts"]["replay"]["replay_id"]
              for request in sentry.accepted if "event" in request.types]
    replays = [request.header["event_id"] for request in sentry.accepted if request.types == ["replay_video"]]
    assert sorted(events) == sorted(replays) == sorted(map(id_of, folders))


def test_killed_uploader_leaves_no_lock_behind(sentry, out):
    stored_report(out, sentry.dsn)
    sentry.script.append(Answer(after=threading.Event(), early=True, reset=True))
    with start(CRASHCAM, "upload", "--dir", out) as process:
        wait_for(lambda: sentry.requests, "the request")
        process.send_signal(signal.SIGKILL)
    assert_goes_once(sentry, out)


def test_report_whose_state_cannot_be_written_is_not_sent(sentry, out):
    (stored_report(out, sentry.dsn) / ".sentry.state").mkdir()
    result = upload(out)
    assert result.returncode == 1 and "cannot write sentry.state" in result.stderr and not sentry.requests


def test_dsn_flag_serves_only_the_reports_that_have_none(sentry, other_sentry, out):
    meant, local = stored_report(out, sentry.dsn), stored_report(out)
    refusal = upload(out, "--dsn", other_sentry.dsn, meant)
    assert refusal.returncode == 1 and "another DSN" in refusal.stderr
    refusal = upload(out, local)
    assert refusal.returncode == 1 and "--dsn" in refusal.stderr
    assert not sentry.requests and not other_sentry.requests
    assert upload(out, "--dsn", other_sentry.dsn).returncode == 0
    for server, folder in (sentry, meant), (other_sentry, local):
        assert server.log == BOTH and server.requests[1].header["event_id"] == id_of(folder)


def test_report_refused_for_its_key_can_be_sent_with_the_right_one(sentry, out):
    folder = stored_report(out, sentry.dsn.replace(KEY, "f" * 32))
    upload(out)
    assert_stays(out, "refused", "check the DSN's key")
    assert upload(out, "--dsn", sentry.dsn, folder).returncode == 0
    assert sentry.log[2:] == BOTH


@pytest.mark.parametrize("gate, state", [("held", "held"), ("kept", "local")])
def test_held_or_kept_report_goes_only_when_named(sentry, out, gate, state):
    folder = stored_report(out, sentry.dsn, gate=gate)
    result = upload(out, "--dsn", sentry.dsn)
    assert result.returncode == 0 and f"1 {state}" in result.stderr
    assert not sentry.requests and states(out) == [state]
    assert upload(out, id_of(folder)[:8]).returncode == 0
    assert sentry.log == BOTH


@pytest.mark.sanitize
def test_damaged_report_does_not_block_the_rest_or_loop(sentry, out):
    good, torn, later = (stored_report(out, sentry.dsn) for _ in range(3))
    (torn / "report.json").write_text('{"format": 1, "id": "')
    (later / "sentry.state").write_text("crashcam-outbox 2\n")
    assert "damaged" in upload(out, "--dsn", sentry.dsn).stderr
    assert [upload(out).returncode for _ in range(4)] == [1, 1, 1, 0]
    assert "later version" in upload(out, later).stderr
    assert sentry.log == BOTH and sentry.requests[1].header["event_id"] == id_of(good)
    assert (later / "sentry.state").read_text() == "crashcam-outbox 2\n"


def test_file_that_stays_unreadable_is_waited_for_and_then_left_out(sentry, out):
    file = stored_report(out, sentry.dsn, files={"game.log": b""}) / "files/game.log"
    file.unlink()
    os.mkfifo(file)
    assert [upload(out).returncode for _ in range(4)] == [1, 1, 1, 0] and sentry.log == BOTH
    assert_stays(out, "sent", "game.log was not attached")


# ---- The command line ----

def test_dsn_with_a_port_a_prefix_a_secret_and_stray_whitespace_works(out):
    with SentryServer(prefix="/on/premises") as sentry:
        stored_report(out)
        assert upload(out, "--dsn", f" \thttp://{KEY}:old@{sentry.address}/on/premises/{PROJECT}/\r\n").returncode == 0
    assert sentry.log == BOTH and sentry.requests[0].headers["X-Sentry-Auth"].endswith(", sentry_secret=old")
    assert sentry.requests[0].headers["User-Agent"].startswith("crashcam/")


def test_mistakes_are_named(sentry, out):
    result = upload(out, "--dsn", f"http://{sentry.address}/{PROJECT}")
    assert result.returncode == 2 and "no valid key" in result.stderr
    result = upload(out, "nonesuch")
    assert result.returncode == 1 and "no report nonesuch" in result.stderr
    result = upload(out)
    assert result.returncode == 0 and "nothing to send" in result.stderr and not out.exists()


def test_progress_shows_on_a_terminal_and_nowhere_else(sentry, out):
    stored_report(out, sentry.dsn, clip_bytes=MIB)
    assert "%" not in upload(out).stderr
    stored_report(out, sentry.dsn, clip_bytes=MIB)
    screen, terminal = pty.openpty()
    shown = b""
    with start(CRASHCAM, "upload", "--dir", out, stderr=terminal):
        while b"not sent" not in shown:
            shown += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert b"\revent  [" + b"#" * 24 + b"] 100% of   1.0 MB" in shown and b"\rreplay [" in shown


def test_named_report_may_start_with_a_tilde(sentry, out):
    folder = stored_report(out, sentry.dsn)
    assert upload(out, f"~/{folder.name}", env={"HOME": folder.parent}).returncode == 0 and sentry.log == BOTH
    result = upload(out, "~ann/report")
    assert result.returncode == 1 and "another user's home folder" in result.stderr
