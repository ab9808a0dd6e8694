"""report.html of a real crash, in Chromium and Firefox: from disk, and from servers."""
import json
import re
import shutil

import pytest

from support.browser import Browser
from support.page import Page, number_at, served
from support.product import SMALL_LINKED, at, only_report, program, run, settled_reports, wait_for
from support.victims import CRASH_LINE, report_of, victim

HOSTILE = '</script><b>bold</b><!--<script> "REPORT" /* SCRIPT */ <img src="x" onerror="window.hacked = 1">'

# For what no browser could do differently.
in_one_browser = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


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


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with Browser(request.param) as started:
        yield started


@pytest.fixture
def page(browser, report):
    yield Page(browser, report.folder)
    assert browser.call("errors") == []
    assert [url for url in browser.call("requests") if not url.startswith(("file:", "data:"))] == []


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


@in_one_browser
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


@in_one_browser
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
    assert page.evaluate("controls.scrollWidth <= controls.clientWidth && frame.offsetWidth > 0")
    brightness = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    # Firefox cannot be told to switch.
    assert (page.evaluate(brightness) < 50) == page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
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


def page_with(browser, report, folder, fields, times=None, **options):
    changed = json.dumps({**report.json, **fields})
    before, tag, rest = (report.folder / "report.html").read_text(encoding="utf-8").partition('id="report">')
    rest = rest[rest.index("<"):]
    if times:
        rest = re.sub(r'(?<=id="times">)[^<]*', lambda old: json.dumps({**json.loads(old[0]), **times}), rest)
    shutil.copytree(report.folder, folder, dirs_exist_ok=True)
    (folder / "report.html").write_text(before + tag + changed.replace("<", "\\u003c") + rest, encoding="utf-8")
    return Page(browser, folder, **options)


@in_one_browser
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
    assert "main" in page.texts("#threads .function")
    # Its made-up frames give no last.jpg.
    assert [error for error in browser.call("errors") if "FILE_NOT_FOUND" not in error] == []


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


@in_one_browser
def test_an_end_that_was_not_seen_is_not_called_a_crash(browser, report, tmp_path):
    page = page_with(browser, report, tmp_path, {"program": "game", "signal": None, "end_seen": False})
    assert page.texts("#headline") == ["game ended"] and "not seen" in page.texts("#subtitle span")[0]
    assert page.evaluate("stack.hidden && document.getElementById('other-threads').hidden")


@in_one_browser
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


@in_one_browser
def test_a_report_with_no_footage_says_why_and_keeps_its_marks(browser, out):
    report = crash(out, "--at", "1:ready", "--at", "1:mark:loading", "--at", "1:abort")
    page = Page(browser, report.folder)
    page.call("click", "#marks li")
    page.press("Space", "ArrowLeft", "h")
    assert page.call("innerText", "#problem").lower() == report["problem"].lower()
    assert page.texts("#marks .text") == ["loading"] and browser.call("errors") == []


@in_one_browser
def test_a_persons_words_are_shown(browser, report, tmp_path):
    words = f"I jumped.\n{HOSTILE}"
    page = page_with(browser, report, tmp_path, {"reason": "manual", "title": "Fell through", "description": words})
    assert page.texts("#title, #description") == ["Fell through", words] and page.texts("b") == []


def test_the_address_is_a_link_to_the_frame(page, report):
    page.shown()
    assert page.evaluate("location.hash") == ""
    page.press("Home", *["ArrowRight"] * 7)
    page.wait_until("location.hash === `#t=${clock.firstChild.data}`")
    link = page.evaluate("location.href")
    page.browser.open(None)
    assert Page(page.browser, link).comes_to_show(report.clip.numbers[7])
    page.evaluate("location.hash = 't=0:01'")
    assert page.comes_to_show(number_at(report, 1000))


def test_back_returns_to_the_same_place_and_speed(browser, report):
    with served(report.folder, {"Cache-Control": "no-store"}) as url:
        page = Page(browser, f"{url}/report.html")
        page.shown()
        page.press("-", "Home", "ArrowRight", "ArrowRight")
        page.wait_until("history.state?.speed === '0.5' && location.hash === `#t=${clock.firstChild.data}`")
        page.call("goto", f"{url}/files/")
        page.evaluate("setTimeout(() => history.back())")
        page.wait_until("document.getElementById('speed')")
        assert page.comes_to_show(report.clip.numbers[2])
        assert page.evaluate("[speed.value, video.playbackRate]") == ["0.5", 0.5]


def test_the_keys_work_wherever_the_focus_is(page, report):
    page.shown()
    for steps, place in enumerate(["#speed", "#back", "#graph", "#marks", "#findings li", "#files a"], 1):
        page.call("focus", place)
        page.press("ArrowLeft")
        assert page.texts("#frame")[0].startswith(f"frame {len(report.clip.numbers) - steps} of")
    page.press("-", "-", "-", "Home")
    page.call("focus", "#forward")
    page.press("Space")
    assert page.evaluate("[video.paused, speed.value]") == [False, "0.1"]


@in_one_browser
def test_a_mark_has_the_players_time(page, report):
    for index, mark in enumerate(report["marks"][:2]):
        page.call("click", f"#marks li >> nth={index}")
        assert page.texts("#marks .when")[index] == f"{page.evaluate('clock.firstChild.data')} s"
        assert page.texts("#marks .when")[index] == f"{mark['at_ms'] / 1000:.3f} s"


def page_with_pace(browser, report, folder, lasted_ms):
    """Frame times are made up here, since a busy machine has a pace of its own."""
    lasted_us = [round(ms * 1000) for ms in lasted_ms]
    clip = {**report["clip"], "duration_ms": sum(lasted_us) // 1000}
    times = {"lasted_us": lasted_us, "presents_us": [0, *lasted_us[:-1]]}
    return page_with(browser, report, folder, {"clip": clip}, times)


@pytest.mark.parametrize("lasted_ms, card", [
    ([16.7] * 500 + [28] * 60, "Slowed from 60 fps to 36 fps"),
    ([16.7] * 70 + [100] * 90, "Slowed from 60 fps to 10 fps"),
    ([16.7] * 500 + [900, 16.7, 16.7, 16.7], "60 fps with 1 hitch"),
    ([16.7] * 500, "60 fps, steady")])
@in_one_browser
def test_the_frame_rate_card_tells_a_slowdown_from_a_hitch(browser, report, tmp_path, lasted_ms, card):
    assert card in page_with_pace(browser, report, tmp_path, lasted_ms).texts("#findings strong")


def test_a_click_beside_a_narrow_hitch_goes_to_it(browser, report, tmp_path):
    page = page_with_pace(browser, report, tmp_path, [.3] * 2000 + [13] + [.3] * 2000)
    page.wait_until("video.readyState >= 2")
    x = round(46 + (page.evaluate("graph.clientWidth") - 46) * 600 / 1213)
    for offset, snaps in (12, True), (40, False), (-5, True):
        page.call("click", "#graph", {"position": {"x": x + offset, "y": 60}})
        assert (page.evaluate("clock.firstChild.data") == "0.600") == snaps


@in_one_browser
def test_a_pause_and_marks_from_before_the_footage_are_explained(browser, out):
    report = crash(out, "--frames", 70, *at(1, "ready", "mark:loading", "sleep:50"), *at(20, "pause:1"),
                   *at(30, "sleep:400"), *at(40, "pause:0"))
    page = Page(browser, report.folder)
    page.shown()
    assert page.texts("#notice") == [""] and page.texts("#marks .divider") == ["before the footage"]
    page.call("click", "#findings >> text=Paused for")
    assert "paused the recording here" in page.texts("#notice")[0] and page.shown() < 20
    page.call("click", "#marks .text")
    assert page.texts("#marks .when")[0].startswith("−") and "before the footage" in page.texts("#notice")[0]


def test_a_server_that_ignores_range_gives_the_last_frame_and_seeking(browser, report):
    with served(report.folder) as url:
        page = Page(browser, f"{url}/report.html")
        assert page.comes_to_show(report.clip.numbers[-1])
        page.press("Home", "ArrowRight")
        assert page.comes_to_show(report.clip.numbers[1])
        assert {request.split("/")[2] for request in browser.call("requests") if request.startswith("http")} == {
            url.split("/")[2]}


@pytest.mark.parametrize("headers", [{"Access-Control-Allow-Origin": "*"}, {}])
def test_files_that_are_redirected_to_another_origin_are_shown(browser, report, headers):
    with served(report.folder, headers) as files_at, served(report.folder, files_at=files_at) as url:
        page = Page(browser, f"{url}/report.html")
        # With neither Range nor leave to copy the clip, it can only be played, and the poster stands in.
        page.wait_until("video.currentTime > 0 && !video.seeking || notice.textContent.includes('seeking')")
        wait_for(lambda: browser.frame_in("#video").number == report.clip.numbers[-1], "the last frame")
        assert page.texts("#frame") == [f"frame {len(report.clip.numbers)} of {len(report.clip.numbers)}"]
        page.press("Space")
        page.wait_until("video.played.length > 0")


@pytest.mark.parametrize("policy", ["script-src 'none'", "default-src 'none'; img-src 'self'; media-src 'self'"])
def test_a_server_that_forbids_scripts_gives_the_facts_the_stack_and_the_video(browser, out, policy):
    report = report_of(out, victim(), "segv", "thread")
    with served(report.folder, {"Content-Security-Policy": policy}) as url:
        page = Page(browser, f"{url}/report.html")
        text = page.evaluate("document.body.innerText")
        assert text.startswith("SIGSEGV in set_health") and f"set_health (victim.c:{CRASH_LINE})" in text
        assert report["id"] in text and report["fault"]["address"] in text and "Frame time" not in text
        page.wait_until("document.querySelector('video[controls]').readyState >= 1")


@in_one_browser
def test_with_no_script_the_games_text_stays_text(browser, report):
    with served(report.folder, {"Content-Security-Policy": "script-src 'none'"}) as url:
        page = Page(browser, f"{url}/report.html")
        assert page.texts("td").count(HOSTILE) == 4 and page.texts("b, img") == []
        assert page.evaluate("[...document.links].at(-1).href") == f"{url}/files/game%20%231.log"


@in_one_browser
def test_the_moment_of_a_save_is_found_before_what_followed(browser, report, tmp_path):
    page = page_with(browser, report, tmp_path, {"reason": "log", "signal": None, "after_ms": 500})
    page.call("click", "#findings >> text=The line")
    shown_ms = float(page.evaluate("clock.firstChild.data")) * 1000
    assert shown_ms == pytest.approx(report["clip"]["duration_ms"] - 500, abs=100)


@in_one_browser
def test_a_window_that_was_read_from_outside_is_not_called_frozen(browser, report, tmp_path):
    page = page_with(browser, report, tmp_path, {"clip": {**report["clip"], "capture": "window", "frozen_ms": 5000}},
                     {"presents_us": [], "lasted_us": []})
    assert page.texts("#findings strong")[-1] == "Unchanged for 5.0 s" and "from outside" in page.texts("#readout")[0]
