"""`crashcam list`, `open` and `recover`, and retention. samples/ holds a report of each format ever released."""
import json
import os
import re
import shutil
import socket
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

from support.product import CRASHCAM, SMALL_LINKED, program, run, said, wait_for
from support.stored import SAMPLE, SAMPLES, add_report

pytestmark = pytest.mark.sanitize


def listed(directory, **options):
    return json.loads(run(CRASHCAM, "list", "--json", "--dir", directory, **options).stdout)


def test_list_reads_format_1():
    header, row = run(CRASHCAM, "list", "--dir", SAMPLES).stdout.splitlines()
    assert header.split()[:6] == ["TITLE", "FINGERPRINT", "TIME", "(UTC)", "PROGRAM", "REASON"]
    title, fingerprint, *rest = row.split(None, 11)
    assert title == "SIGSEGV" and re.fullmatch("[0-9a-f]{16}", fingerprint)
    assert rest == [SAMPLE["time"][:10], SAMPLE["time"][11:19], "pixels_game", "crash", "(SIGSEGV)",
                    f"{SAMPLE['clip']['duration_ms'] / 1000:.1f}", "s", "local", SAMPLE["id"][:8], str(SAMPLE.folder)]
    assert listed(".", cwd=SAMPLES) == [
        {**SAMPLE.json, "title": title, "fingerprint": fingerprint, "folder": str(SAMPLE.folder.resolve()),
         "outbox": {"state": "local", "last_error": None}}]


def test_an_empty_directory_is_no_error_and_a_missing_one_is_named(out):
    assert run(CRASHCAM, "list", "--json", "--dir", out.parent).stdout == "[]\n"
    for command, message in (["list"], "no reports"), (["recover", "--dir", out], "nothing to recover"):
        result = run(CRASHCAM, *command, cwd=out.parent)
        assert (result.returncode, result.stdout) == (0, "") and message in result.stderr
    for command in ["list"], ["list", "--json"], ["symbolize", "--symbols", out.parent]:
        result = run(CRASHCAM, *command, "--dir", out)
        assert (result.returncode, result.stderr) == (2, f"crashcam: --dir {out} does not exist\n")
    assert list(out.parent.iterdir()) == []


def test_list_filters_by_reason_tag_and_age(out):
    def ago(**age):
        return (datetime.now(timezone.utc) - timedelta(**age)).isoformat()
    add_report(out, 1, "a" * 32, reason="crash", tags={"level": "caves", "x": "a=b"}, time=ago(days=3))
    add_report(out, 2, "b" * 32, reason="hang", tags={"level": "cave"}, time=ago(hours=13))
    add_report(out, 3, "c" * 32, reason="timeout", tags={}, time=ago(hours=1))
    for flags, expected in {"--reason hang": "b", "--reason Crash,timeout": "ac", "--reason hang --reason log": "b",
                            "--tag level": "ab", "--tag level=cave": "b", "--tag level --tag x=a=b": "a",
                            "--since 12h": "c", "--since 2d --tag level": "b", "--tag lev": ""}.items():
        found = json.loads(run(CRASHCAM, "list", "--dir", out, "--json", *flags.split()).stdout)
        table = run(CRASHCAM, "list", "--dir", out, *flags.split()).stdout.splitlines()[1:]
        assert "".join(report["id"][0] for report in found) == "".join(row[-1] for row in table) == expected
    for flags, message in ("--reason=crsh", "not one of crash, "), ("--tag==x", "no key"), ("--since=1y", "not a time"):
        result = run(CRASHCAM, "list", "--dir", out, flags)
        assert result.returncode == 2 and message in result.stderr


def test_a_renamed_report_is_listed_in_its_turn_and_can_be_opened(out, opener):
    add_report(out, 1, "a" * 32, title="é" * 50)
    kept = add_report(out, 2, "b" * 32).rename(out / "reports" / ("0 keep this one " + "x" * 200))
    add_report(out, 3, "c" * 32)
    (out / "reports/notes").mkdir()
    assert [report["id"][0] for report in listed(out)] == ["a", "b", "c"]
    header, *rows = run(CRASHCAM, "list", "--dir", out).stdout.splitlines()
    assert [row[header.index("ID "):][:8] for row in rows] == ["a" * 8, "b" * 8, "c" * 8]
    assert opener("--dir", out, "bbbbbbbb") == kept / "report.html"


def test_list_takes_later_formats_names_a_broken_report_and_sends_the_terminal_no_commands(out):
    add_report(out, 3, "c" * 32, format=2, reason="watchdog", signal=None, clip=None, problem="no frames", new=[1])
    (add_report(out, 2, "b" * 32) / "report.json").write_text('{"format": 1, "id"')
    add_report(out, 1, "a" * 32, program="\x1b]0;title\x07\n\x9b2J", title="mine\x1b[2J\n")
    (out / "reports/.draft").mkdir()
    table, as_json = (run(CRASHCAM, "list", "--dir", out, *flags) for flags in ([], ["--json"]))
    assert [report["id"][0] for report in json.loads(as_json.stdout)] == ["a", "c"]
    assert table.returncode == as_json.returncode == 1 and "b" * 32 in table.stderr
    lines = table.stdout.splitlines()
    assert len(lines) == 4 and all(line.isprintable() for line in lines)
    assert lines[1].startswith("mine") and lines[2].startswith("watchdog") and lines[3].strip() == "no clip: no frames"


@pytest.mark.parametrize("encoding, newline", [("utf-8-sig", "\r\n"), ("utf-8", "\n")])
def test_list_reads_a_report_that_another_program_saved(out, encoding, newline):
    fields = {**SAMPLE.json, "time": "2026-01-01T01:30:00.250000+05:30"}
    text = json.dumps(fields, indent=3, sort_keys=True).replace("\n", newline)
    (add_report(out, 1, "a" * 32) / "report.json").write_bytes(text.encode(encoding))
    assert "  2025-12-31 20:00:00  pixels_game" in run(CRASHCAM, "list", "--dir", out).stdout
    assert fields.items() <= listed(out)[0].items()


def test_list_shows_a_report_that_could_not_be_sent_and_why(out):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        run(program("pixels_game"), "--dir", out, *SMALL_LINKED, "--frames", 3, "--at", "1:ready",
            "--set", f"sentry_dsn=http://key@127.0.0.1:{deaf.getsockname()[1]}/1")
        errors = wait_for(lambda: [report["outbox"]["last_error"] for report in listed(out)
                                   if report["outbox"]["last_error"]], "the upload to fail")
    _, row, detail = run(CRASHCAM, "list", "--dir", out).stdout.splitlines()
    assert " queued " in row and detail.strip() == f"last error: {errors[0]}"


@pytest.fixture
def opener(tmp_path):
    """Runs `crashcam open` with an xdg-open that notes what it is given."""
    script, noted = tmp_path / "xdg-open", tmp_path / "opened"
    script.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" >"{noted}"\n')
    script.chmod(0o755)

    def open_report(*arguments):
        noted.unlink(missing_ok=True)
        result = run(CRASHCAM, "open", *arguments, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
        if result.returncode != 0:
            return result.returncode, result.stderr
        return Path(wait_for(lambda: noted.exists() and noted.read_text(), "xdg-open").rstrip("\n"))
    return open_report


def test_open_shows_the_newest_report_or_the_one_named(tmp_path, opener):
    out = tmp_path / "my $(games); 'x'"
    newest, older = add_report(out, 2, "ab" * 16), add_report(out, 1, "ac" * 16)
    assert opener("--dir", out) == newest / "report.html"
    for name in ("ac", older.name, older, older / "report.json"):
        assert opener("--dir", out, name) == older / "report.html"


def test_open_says_what_it_cannot_find(out, opener):
    assert opener("--dir", out) == (1, f"crashcam: no reports in {out}\n")
    add_report(out, 2, "ab" * 16)
    (add_report(out, 1, "ac" * 16) / "report.html").unlink()
    for names, status, message in ((["a"], 1, "2 reports"), (["ff"], 1, "no report ff"), (["ac"], 1, "report.html"),
                                   ([""], 1, "empty"), (["ab", "ac"], 2, "one report")):
        result = opener("--dir", out, *names)
        assert result[0] == status and message in result[1]


def test_recover_names_a_damaged_ring_and_keeps_it(out):
    (out / "rings").mkdir(parents=True)
    names = ("a.ring", f"{'b' * 32}.ring.new", f"{'c' * 32}.ring.new", "wedding.ring.new")
    damaged, stale, fresh, not_ours = (out / "rings" / name for name in names)
    for path in (damaged, stale, fresh, not_ours):
        path.write_bytes(b"\0" * 5000)
    for path in (stale, not_ours):
        os.utime(path, (0, 0))
    result = run(CRASHCAM, "recover", "--dir", out)
    assert result.returncode == 1 and "a.ring" in result.stderr
    assert sorted((out / "rings").iterdir()) == [damaged, fresh, not_ours]


def test_retention_keeps_the_newest_and_follows_no_link(out, tmp_path):
    elsewhere = shutil.copytree(SAMPLE.folder, tmp_path / "elsewhere")
    (add_report(out, 2, "b" * 32) / "link").symlink_to(elsewhere)
    link = out / "reports" / f"20260101T120000.000Z-{'a' * 32}"
    link.symlink_to(elsewhere)
    game = run(program("pixels_game"), "--dir", out, *SMALL_LINKED, "--frames", 15, "--set", "keep_reports=2",
               "--at", "1:ready", "--at", "4:save", "--at", "8:save", "--at", "12:save", "--end", "stop")
    saved = [Path(line.split(" ", 1)[1]).parent for line in said(game.stdout, "save")]
    wait_for(lambda: set((out / "reports").iterdir()) == {link, *saved[1:]}, "the old reports to go")
    assert (elsewhere / "report.json").exists()
