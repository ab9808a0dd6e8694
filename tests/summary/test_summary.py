"""`crashcam summary`, read by a browser, an XML parser and GitHub's Markdown parser."""
import html
import json
import random
import re
import shutil
import subprocess
import uuid
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from support.browser import Browser
from support.page import served
from support.product import CRASHCAM, run
from support.stored import SAMPLES, add_report
from support.victims import CRASH_LINE, report_of, victim

pytestmark = pytest.mark.sanitize
HOSTILE = ('</a><script>window.hacked=1</script> ]]> &amp; "q" | `a` *b* _c_ ~~d~~ [e](f) ![g](h) \\| www.example.com '
           "http://example.com HEADLINE <!-- GROUPS -->")


def add(out, day, **fields):
    return add_report(out, day, uuid.uuid4().hex, **fields)


def summed(folder, *flags):
    """Its result, with all three files written in `folder`."""
    return run(CRASHCAM, "summary", "--html", folder / "index.html", "--junit", folder / "junit.xml",
               "--markdown", folder / "summary.md", *flags)


def cases(folder):
    return ElementTree.parse(folder / "junit.xml").findall("testsuite/testcase")


def markdown_rows(folder):
    """The cells of the table, as HTML."""
    page = subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough",
                           folder / "summary.md"], capture_output=True, text=True, check=True).stdout
    return [re.findall(r"<td[^>]*>(.*)</td>", row) for row in page.split("<tr>")[2:]]


def rows(*flags, **options):
    return [row.split(None, 6) for row in run(CRASHCAM, "summary", *flags, **options).stdout.splitlines()[1:]]


def test_the_most_frequent_comes_first_with_its_dates_and_releases(tmp_path):
    one, two = tmp_path / "one", tmp_path / "two"
    add(one, 9, title="rare", fingerprint="a" * 16, release=None)
    for out, day, release in (one, 3, "1.0"), (two, 7, "1.1"), (two, 5, "1.0"):
        add(out, day, title=f"common {day}", fingerprint="b" * 16, release=release)
    expected = [["3", "b" * 16, "2026-01-03", "12:00:00", "2026-01-07", "12:00:00", "common 7  [1.1, 1.0]"],
                ["1", "a" * 16, "2026-01-09", "12:00:00", "2026-01-09", "12:00:00", "rare"]]
    for flags in (["--dir", one, "--dir", two], [one, two], [tmp_path], [one / "reports", two],
                  ["--dir", one, "--dir", two / "../one/", tmp_path]):
        assert rows(*flags) == expected
    assert rows(tmp_path, "--reason", "hang") == []


def test_reports_of_the_first_release_join_their_group(out):
    listed, = json.loads(run(CRASHCAM, "list", "--json", "--dir", SAMPLES).stdout)
    add(out, 1, title=listed["title"], fingerprint=listed["fingerprint"]).rename(out / "reports/renamed")
    assert [row[:2] for row in rows(out, SAMPLES)] == [["2", listed["fingerprint"]]]


def test_what_is_damaged_or_missing_is_named_and_the_rest_is_summed_up(out, tmp_path):
    good = add(out, 1, title="good", marks=[{"text": "a"}] * 50)
    text = (good / "report.json").read_text()
    (good / "report.json").write_bytes(text.replace(", ", ",\r\n").encode("utf-8-sig"))
    middle = text.index('"a"') + 200
    damaged = [add(out, 2) for _ in range(5)]
    for folder, content in zip(damaged, ["", "[1]", text[:middle], text[:middle] + "\0" * 9 + text[middle + 9:]]):
        (folder / "report.json").write_text(content)
    (damaged[-1] / "report.json").unlink()
    result = summed(tmp_path, "--dir", out, "--dir", tmp_path / "no-such-job")
    assert result.returncode == 1 and [case.get("name") for case in cases(tmp_path)] == ["good"]
    for shown in result.stderr, *((tmp_path / name).read_text() for name in ("index.html", "junit.xml", "summary.md")):
        assert all(name in shown for name in [*(folder.name for folder in damaged), "no-such-job"])


def test_a_quiet_night_still_gives_its_files(tmp_path):
    result = run(CRASHCAM, "summary", "--junit", "new/junit.xml", "--markdown", "-", cwd=tmp_path)
    assert (result.returncode, result.stdout, cases(tmp_path / "new")) == (0, "## crashcam: No reports\n", [])
    result = run(CRASHCAM, "summary", "--html", "new", cwd=tmp_path)
    assert result.returncode == 1 and "cannot write new" in result.stderr


def test_each_group_is_a_case_that_fails_unless_the_game_ended_well(out, tmp_path):
    for fingerprint in "ab":
        add(out, 2, title="same", fingerprint=fingerprint * 16)
    add(out, 1, reason="exit", signal=None, exit_code=0)
    assert summed(tmp_path, out).returncode == 0
    found = cases(tmp_path)
    assert [(case.get("name"), case.find("failure") is not None) for case in found] == [
        ("same", True), ("same", True), ("Exit with status 0", False)]
    assert len({case.get("classname") for case in found}) == 3
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("failures") == "2"


def test_any_title_stays_text_in_xml_and_markdown(out, tmp_path):
    seeded = random.Random(17)
    pieces = [*"\\`*_{}[]()<>#+-.!|~&$:;\"'/= a1é", "www.", "http://", "&lt;", "__", "a_b", "::"]
    titles = [HOSTILE, *("t" + "".join(seeded.choices(pieces, k=12)) + "t" for _ in range(300))]
    for index, title in enumerate([*titles, "a\x1b[2J\n\uffffz me@example.com"]):
        add(out, 1, title=title, fingerprint=f"{index:016x}", release=title[:150])
    assert summed(tmp_path, out).returncode == 0
    assert [case.get("name") for case in cases(tmp_path)] == [*titles, "a [2J \ufffdz me@example.com"]
    table = markdown_rows(tmp_path)
    assert [html.unescape(row[1]) for row in table[:-1]] == titles
    assert not any("<" in row[1] + row[5] for row in table)
    assert (tmp_path / unquote(re.search('href="(.*?)"', table[0][6])[1])).is_file()


@pytest.mark.parametrize("kind", ["chromium", "firefox"])
def test_the_page_can_be_moved_filtered_and_read_with_no_script(tmp_path, kind):
    out = tmp_path / "night/job #1 100%"
    older, newest = [report_of(out, victim(), "segv", "thread") for _ in range(2)]
    run("ffmpeg", "-f", "lavfi", "-i", "testsrc", "-frames:v", 1, older.folder / "last.jpg")
    add(out, 1, title=HOSTILE, release=HOSTILE, description=HOSTILE, reason=HOSTILE, program=HOSTILE + "x" * 200)
    assert summed(tmp_path / "night/summary", out).returncode == 0
    moved = shutil.move(tmp_path / "night", tmp_path / "moved")
    titles = "[...document.querySelectorAll('.bug:not([hidden]) h2 a')].map((link) => link.textContent)"
    with Browser(kind) as browser, served(moved, {"Content-Security-Policy": "default-src 'self'"}) as url:
        for place in f"{url}/summary/index.html", moved / "summary/index.html":
            browser.open(place, width=360)
            assert browser.evaluate(titles) == ["SIGSEGV in set_health", HOSTILE]
            assert f"at set_health (victim.c:{CRASH_LINE})" in browser.evaluate("document.body.innerText")
            browser.wait_until("document.images.length === 1 && document.images[0].naturalWidth > 0")
        assert browser.evaluate("[window.hacked ?? 0, document.documentElement.scrollWidth <= 360]") == [0, True]
        browser.call("fill", "#filter", "VICTIM.c  sigsegv")
        assert browser.evaluate(titles) == ["SIGSEGV in set_health"]
        browser.call("click", "h2 a")
        browser.wait_until(f"document.getElementById('facts')?.textContent.includes('{newest['fingerprint']}')")
