"""Drives a report's page, and serves it as the servers of CI systems do."""
import contextlib
import functools
import http.server
import threading

from support.product import wait_for


class Page:
    """`folder` may be the page's URL instead."""

    def __init__(self, browser, folder, **options):
        self.call, self.evaluate, self.wait_until = browser.call, browser.evaluate, browser.wait_until
        self.browser = browser
        browser.open(folder if isinstance(folder, str) else folder / "report.html", **options)

    def shown(self):
        """The number of the game's frame that is on the screen, once the video has come to rest."""
        self.wait_until("video.currentTime > 0 && video.readyState >= 2 && !video.seeking && video.paused")
        self.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        return self.browser.frame_in("#video").number

    def comes_to_show(self, number):
        """On a busy machine the screen lags the video."""
        return wait_for(lambda: self.shown() == number, f"frame {number} on the screen", timeout=10)

    def press(self, *keys):
        for key in keys:
            self.call("keyboard.press", key)

    def texts(self, selector):
        return self.call("run", "(s) => [...document.querySelectorAll(s)].map((e) => e.textContent)", selector)


def number_at(report, at_ms):
    return [number for time, number in zip(report.clip.times, report.clip.numbers) if time * 1000 <= at_ms][-1]


@contextlib.contextmanager
def served(folder, headers=None, files_at=None):
    """Its URL on Python's own server, which ignores Range. With `files_at`, all but pages are redirected there."""
    class Handler(http.server.SimpleHTTPRequestHandler):
        def send_head(self):
            if not files_at or self.path.endswith(".html"):
                return super().send_head()
            self.send_response(302)
            self.send_header("Location", files_at + self.path)
            self.end_headers()

        def end_headers(self):
            for name, value in (headers or {}).items():
                self.send_header(name, value)
            super().end_headers()

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
