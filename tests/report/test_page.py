"""report.html of a real crash, opened from disk in Chromium."""
import json
import shutil

import pytest

from support.browser import Browser
from support.product import SMALL_LINKED, only_report, program, run, settled_reports, wait_for
from support.victims import CRASH_LINE, report_of, victim

HOSTILE = '</script><b>bold</b><!--<script> "REPORT" /* SCRIPT */ <img src="x" onerror="window.hacked = 1">'


def crash(out, *arguments):
    run(program("pixels_game"), "--dir", out, *SMALL_LINKED, *arguments)
    return only_report(out)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a #1 café 100%")
    (folder / "game #1.log").write_text("the log")
    script = ["1:ready", "20:mark:entered the caves", "45:sleep:600", "60:mark:opened the door", f"80:mark:{HOSTILE}",
              f"80:tag:<b>={HOSTILE}", "80:tag:__proto__=kept", f"80:attach:{folder}/game #1.log"]
    return crash(folder / "out", "--frames", 100, "--set", f"program={HOSTILE}", "--set", f"release={HOSTILE}",
                 *(word for step in script for word in ("--at", step)))


class Page:
    def __init__(self, browser, folder, **options):
        self.call, self.evaluate, self.wait_until = browser.call, browser.evaluate, browser.wait_until
        self.browser = browser
        browser.open(folder / "report.html", **options)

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


@pytest.fixture(scope="module")
def browser():
    with Browser() as chromium:
        yield chromium


@pytest.fixture
def page(browser, report):
    yield Page(browser, report.folder)
    assert browser.call("errors") == []
    assert [url for url in browser.call("requests") if not url.startswith(("file:", "data:"))] == []


def number_at(report, at_ms):
    return [number for time, number in zip(report.clip.times, report.clip.numbers) if time * 1000 <= at_ms][-1]


def test_it_opens_on_the_last_frame_and_steps_by_one(page, report):
    numbers = report.clip.numbers
    assert page.comes_to_show(numbers[-1])
    assert page.texts("#cause") == ["SIGSEGV"] and report["id"] in page.texts("#facts dd")
    page.press("ArrowLeft")
    assert page.comes_to_show(numbers[-2])
    page.press("Home", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight")
    assert page.comes_to_show(numbers[3])
    assert page.texts("#frame") == [f"frame 4 of {len(numbers)}"]


def test_seeks_in_quick_succession_end_on_the_last_ones_frame(page, report):
    page.shown()
    for frames in range(2, 8):
        page.call("run", """async (frames) => {
            for (const key of ["Home", ...Array(frames).fill("ArrowRight")]) {
              document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
              await new Promise((done) => video.addEventListener("seeked", done, {once: true}));
            }}""", frames)
        assert page.comes_to_show(report.clip.numbers[frames])


def test_it_plays_at_the_chosen_speed_and_the_marks_follow(page, report):
    page.shown()
    page.press("-", "-")
    assert page.evaluate("video.playbackRate") == 0.25
    page.evaluate("""window.followed = [];
        video.addEventListener("ended", () => { window.ended = true; });
        new MutationObserver(() => followed.push(marks.querySelector("[aria-current] .text")?.textContent ?? null))
            .observe(marks, {subtree: true, attributeFilter: ["aria-current"]})""")
    page.press("Space")
    page.wait_until("still.hidden")
    page.press("+", "+", "+")
    page.wait_until("window.ended && video.played.length && video.played.start(0) < 0.1")
    followed = page.evaluate("followed")
    assert followed[0] is None and followed[-1] == HOSTILE
    assert page.comes_to_show(report.clip.numbers[-1])


def test_a_mark_seeks_to_the_frame_that_was_on_screen(page, report):
    page.call("click", "#marks >> text=entered the caves")
    number = number_at(report, report["marks"][0]["at_ms"])
    assert number <= 19 and page.comes_to_show(number)
    assert page.texts("#marks [aria-current] .text") == ["entered the caves"]
    assert page.texts("#marks .ahead .text") == ["opened the door", HOSTILE]
    page.press("]")
    number = number_at(report, report["marks"][1]["at_ms"])
    assert number <= 59 and page.comes_to_show(number)


def test_the_filter_narrows_the_marks_and_keeps_its_keys(page):
    page.press("/")
    page.call("keyboard.type", "THE k")
    assert page.texts("#marks .text") == [] and page.evaluate("video.paused")
    page.press("Backspace")
    assert page.texts("#marks .text") == ["entered the caves", "opened the door"]
    assert page.texts("#mark-count") == ["2 of 3 marks"]


def test_a_hitch_is_drawn_where_it_happened(page, report):
    lasted_ms = page.evaluate("pace.lastedMs")
    assert len(lasted_ms) == 100 and lasted_ms[43] >= 600 and 43 in page.evaluate("pace.hitches")
    # On a busy machine another frame may have been slower still.
    frame = lasted_ms.index(max(lasted_ms[:-1])) + 1
    at_ms = page.evaluate(f"presentsMs[{frame - 1}]")
    page.call("click", "#findings >> text=hitch")
    number = number_at(report, at_ms + 0.1)
    assert number <= frame and page.comes_to_show(number)
    # At the foot of the graph, just after the playhead, is the hitch's orange.
    red, _, blue, alpha = page.evaluate("""[...bars.getContext("2d")
        .getImageData(playhead.offsetLeft + 20, bars.height - 20, 1, 1).data]""")
    assert alpha > 50 and red > 200 and blue < 60


def test_the_games_text_stays_text(page, report):
    assert page.texts("#marks .text")[-1] == HOSTILE and page.texts("#headline") == [f"{HOSTILE} crashed"]
    assert dict(zip(page.texts("#tags dt"), page.texts("#tags dd"))) == {"<b>": HOSTILE, "__proto__": "kept"}
    assert page.texts("b, img") == [] and page.evaluate("window.hacked") is None
    assert page.evaluate("document.querySelector('#files a').href") == (report.folder / "files/game #1.log").as_uri()


def test_it_fits_a_phone_and_follows_the_dark_theme(browser, report):
    page = Page(browser, report.folder, width=340, height=640, scheme="dark")
    page.wait_until("video.readyState >= 2")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate("video.clientWidth") > 300 and page.evaluate("marks.clientHeight") > 50
    brightness = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert page.evaluate(brightness) < 50
    page.call("emulateMedia", {"colorScheme": "light"})
    assert page.evaluate(brightness) > 200


def test_a_fragmented_clip_of_a_hang_opens_on_its_frozen_frame(browser, out):
    run(program("pixels_game"), "--dir", out, *SMALL_LINKED, "--set", "fragmented=1", "--set", "hang_ms=700",
        "--frames", 12, "--at", "1:ready", "--at", "12:sleep:1500", "--end", "stop")
    report = settled_reports(out)[-1]
    page = Page(browser, report.folder)
    assert page.comes_to_show(report.clip.numbers[-1])
    assert page.texts("#headline") == ["pixels_game stopped responding"]
    assert page.texts("#findings strong")[-1].startswith("Frozen for")


def page_with(browser, report, folder, fields, **options):
    changed = json.dumps({**report.json, **fields})
    before, tag, rest = (report.folder / "report.html").read_text(encoding="utf-8").partition('id="report">')
    (folder / "report.html").write_text(before + tag + changed.replace("<", "\\u003c") + rest[rest.index("<"):],
                                        encoding="utf-8")
    shutil.copy(report.folder / "clip.mp4", folder)
    return Page(browser, folder, **options)


def test_it_leads_with_the_title_and_the_crashed_thread(browser, out):
    report = report_of(out, victim(), "segv", "thread")
    page = Page(browser, report.folder)
    assert page.texts("#title") == ["SIGSEGV in set_health"] and report["fingerprint"] in page.texts("#facts dd")
    assert page.texts("#frames [aria-current] div") == [f"set_health victim.c:{CRASH_LINE} · inlined"]
    assert len(page.texts("#frames li")) == len(report["threads"][0]["frames"])
    assert page.texts("#stack-cause") == [f"Fault at address {report['fault']['address']}"]
    assert len(page.texts("#threads summary")) == 1 and page.texts("#threads li") == []
    page.call("click", "#threads summary")
    page.wait_until("threads.querySelector('li')")
    assert "main" in page.texts("#threads .function") and browser.call("errors") == []


@pytest.mark.parametrize("width", [1280, 340])
def test_a_long_and_hostile_stack_stays_text_and_in_its_place(browser, report, tmp_path, width):
    frame = {"address": "0x1", "module": HOSTILE, "offset": "0x1", "function": HOSTILE + "x" * 400, "file": HOSTILE,
             "line": 1}
    thread = {"id": 1, "name": HOSTILE, "crashed": True, "truncated": True, "frames": [frame] * 256}
    page = page_with(browser, report, tmp_path, {"title": HOSTILE, "user": HOSTILE, "title_frame": 40,
                                                 "threads": [thread] * 3,
                                                 "exception": {"type": HOSTILE, "message": HOSTILE}},
                     width=width, height=800)
    page.call("click", "#threads summary")
    page.wait_until("threads.querySelector('li') && video.readyState >= 2")
    assert page.texts("#title, #stack-cause") == [HOSTILE] * 2 and page.texts("b, img") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    video, stack, frames, named, marks = page.call(
        "run", "(names) => names.map((name) => document.querySelector(name).getBoundingClientRect().toJSON())",
        ["#video", "#stack", "#frames", "#frames [aria-current]", "#marks"])
    assert frames["top"] <= named["top"] < frames["bottom"] and marks["height"] > 50
    assert width < 860 or (stack["left"] > video["right"] and abs(stack["top"] - video["top"]) < 5)


def test_an_end_that_was_not_seen_is_not_called_a_crash(browser, report, tmp_path):
    page = page_with(browser, report, tmp_path, {"program": "game", "signal": None, "end_seen": False})
    assert page.texts("#headline") == ["game ended"] and "not seen" in page.texts("#subtitle span")[0]
    assert page.evaluate("stack.hidden && document.getElementById('other-threads').hidden")


def test_a_hang_that_was_ended_shows_both_facts(browser, report, tmp_path):
    page = page_with(browser, report, tmp_path, {"reason": "hang", "signal": "SIGKILL", "recording_id": "ab" * 16})
    assert page.texts("#cause") == ["SIGKILL"] and "ab" * 16 in page.texts("#facts dd")
    hung, killed = page.texts("#subtitle span")[:2]
    assert "no frame" in hung and killed.startswith("Killed")


def test_a_page_that_lost_its_clip_says_so(browser, report, tmp_path):
    shutil.copy(report.folder / "report.html", tmp_path)
    page = Page(browser, tmp_path)
    page.wait_until("problem.innerText.toLowerCase().includes('clip.mp4 is not beside this page')")
    assert len(page.texts("#marks li")) == 3


def test_a_report_with_no_footage_says_why_and_keeps_its_marks(browser, out):
    report = crash(out, "--at", "1:ready", "--at", "1:mark:loading", "--at", "1:abort")
    page = Page(browser, report.folder)
    page.call("click", "#marks li")
    page.press("Space", "ArrowLeft", "h")
    assert page.call("innerText", "#problem").lower() == report["problem"].lower()
    assert page.texts("#marks .text") == ["loading"] and browser.call("errors") == []
