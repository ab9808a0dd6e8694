"""A stand-in for Sentry on the loopback address. It enforces the documented protocol and limits, and can be told
to fail in the ways that a network does."""
import json
import re
import socket
import struct
import subprocess
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

KEY = "0123456789abcdef0123456789abcdef"
PROJECT = "42"

MIB = 1 << 20
MAX_REQUEST_BYTES = 40_000_000
MAX_ITEM_BYTES = {"event": MIB, "replay_video": 10 * MIB}
MAX_ITEMS = {"event": 1, "replay_video": 1, "attachment": 30}


class Refusal(Exception):
    def __init__(self, status, detail):
        self.status, self.detail = status, detail


def require(condition, status, detail):
    if not condition:
        raise Refusal(status, detail)


def split_envelope(body):
    """(header, [(item header, payload)]). Stricter than @sentry/core, which accepts an envelope that is cut."""
    line, _, rest = body.partition(b"\n")
    header, items = json.loads(line), []
    while rest:
        line, _, rest = rest.partition(b"\n")
        item = json.loads(line)
        length = item["length"] if "length" in item else len(rest.partition(b"\n")[0])
        require(len(rest) >= length and rest[length:length + 1] in (b"", b"\n"), 400, "wrong item length")
        items.append((item, rest[:length]))
        rest = rest[length + 1:]
    return header, items


def check_items(header, items):
    types = [item["type"] for item, _ in items]
    for item, payload in items:
        require(len(payload) <= MAX_ITEM_BYTES.get(item["type"], MAX_REQUEST_BYTES), 413, "item too large")
        require(types.count(item["type"]) <= MAX_ITEMS.get(item["type"], 100), 413, "too many items")
        if item["type"] == "feedback":
            require(0 < len(json.loads(payload)["contexts"]["feedback"]["message"]) <= 4096, 400, "bad feedback")
            require("event" not in types, 400, "an envelope holds one event, and feedback is one")
        if item["type"] == "attachment":
            require("event" in types, 400, "attachment without its event")
            require(re.fullmatch(r"[^/\\]+", item["filename"]), 400, "bad file name")
    require("replay_video" not in types or len(types) == 1, 400, "a replay needs an envelope of its own")
    require(re.fullmatch("[0-9a-f]{32}", header["event_id"].replace("-", "")), 400, "bad event id")


@dataclass
class Answer:
    """What to do with one request, in place of accepting it."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    detail: str = ""
    early: bool = False  # before the body is read
    reset: bool = False  # no answer, but a TCP reset
    after: threading.Event = None  # silent until this is set
    midway: threading.Event = None  # reads none of the body until this is set


@dataclass
class Request:
    path: str
    headers: object
    body: bytes = b""
    header: dict = None
    items: list = field(default_factory=list)
    status: int = None

    @property
    def types(self):
        return [item["type"] for item, _ in self.items]

    @property
    def event(self):
        return json.loads(self.items[self.types.index("event")][1])

    @property
    def attachments(self):
        return {item["filename"]: payload for item, payload in self.items if item["type"] == "attachment"}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    timeout = 60

    def log_message(self, *_):
        pass

    def check(self, request):
        path = f"{self.server.sentry.prefix}/api/{PROJECT}/envelope/"
        auth = dict(re.findall(r"(\w+)=([^, ]+)", self.headers.get("X-Sentry-Auth", "")))
        require(urlsplit(self.path).path == path, 404, "no such endpoint")
        require(auth.get("sentry_key") == KEY and auth.get("sentry_version") == "7", 403, "bad key")
        require(self.headers["Content-Type"] == "application/x-sentry-envelope", 415, "bad content type")
        require(len(request.body) <= MAX_REQUEST_BYTES, 413, "request too large")
        require(len(request.body) == int(self.headers["Content-Length"]), 400, "body cut short")
        try:
            request.header, request.items = split_envelope(request.body)
            check_items(request.header, request.items)
        except (ValueError, KeyError) as error:
            raise Refusal(400, f"malformed envelope: {error!r}") from None

    def read_body(self):
        """As much of it as arrives."""
        body, size = bytearray(), int(self.headers["Content-Length"])
        with suppress(ConnectionError):
            while len(body) < size and (piece := self.rfile.read1(size - len(body))):
                body += piece
        return bytes(body)

    def do_POST(self):
        sentry, request = self.server.sentry, Request(self.path, self.headers)
        with sentry.lock:
            answer = sentry.script.pop(0) if sentry.script else Answer()
        self.close_connection = True
        if not answer.early:
            if answer.midway:
                self.rfile.peek(1)
                sentry.is_midway.set()
                sentry.wait(answer.midway)
            request.body = self.read_body()
            try:
                self.check(request)
            except Refusal as refusal:
                answer = Answer(refusal.status, detail=refusal.detail)
        request.status = None if answer.reset else answer.status
        sentry.requests.append(request)
        if answer.after:
            sentry.wait(answer.after)
        if answer.reset:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            socket.close(self.connection.detach())
        else:
            self.reply(answer, request)

    def reply(self, answer, request):
        body = json.dumps({"id": request.header["event_id"]} if answer.status == 200 else {"detail": answer.detail})
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(body), "Connection": "close", **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())


class Listener(ThreadingHTTPServer):
    def handle_error(self, *_):
        """Clients that hang up are among the things tested."""


class SentryServer:
    """Use it in a `with`. `script` holds the Answers for the next requests; after them it accepts what is valid.
    With `up=False` it owns its port but refuses connections until come_up(). `tls` is an ssl.SSLContext.
    A `narrow` one has a small receive buffer, so that what it does not read stays with the sender."""

    def __init__(self, prefix="", up=True, tls=None, narrow=False):
        self.prefix, self.script, self.requests = prefix, [], []
        self.lock, self.closing, self.thread = threading.Lock(), False, None
        self.listener = Listener(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.listener.sentry = self
        self.is_midway = threading.Event()
        if narrow:
            self.listener.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        self.listener.socket.bind(("127.0.0.1", 0))
        self.address = "127.0.0.1:%d" % self.listener.socket.getsockname()[1]
        self.dsn = f"{'https' if tls else 'http'}://{KEY}@{self.address}{prefix}/{PROJECT}"
        if tls:
            self.listener.socket = tls.wrap_socket(self.listener.socket, server_side=True)
        if up:
            self.come_up()

    def come_up(self):
        self.listener.server_activate()
        self.thread = threading.Thread(target=self.listener.serve_forever, args=(0.02,), daemon=True)
        self.thread.start()

    def wait(self, event):
        while not event.wait(0.05) and not self.closing:
            pass

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closing = True
        if self.thread:
            self.listener.shutdown()
        self.listener.server_close()

    @property
    def accepted(self):
        return [request for request in self.requests if request.status == 200]

    @property
    def log(self):
        """[(first item's type, status)] of every request so far."""
        return [((request.types or [None])[0], request.status) for request in self.requests]

    def parsed(self, folder):
        """The accepted envelopes as Sentry's own parser reads them: see sentry_parse.mjs. Files go in `folder`."""
        paths = []
        for index, request in enumerate(self.accepted):
            paths.append(folder / f"envelope-{index}")
            paths[-1].write_bytes(request.body)
        node = subprocess.run(["node", Path(__file__).with_name("sentry_parse.mjs"), *paths], capture_output=True)
        assert node.returncode == 0, node.stderr.decode()
        return json.loads(node.stdout)
