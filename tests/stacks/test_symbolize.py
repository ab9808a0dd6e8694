"""`crashcam symbolize`, on real reports of a stripped game."""
import fcntl
import json
import shutil
import socket
import subprocess

import pytest

from support.product import CRASHCAM, ROOT, Report, environment, only_report, run, wait_for
from support.victims import (CRASH_LINE, another_build, build_id, functions, own_frames, report_of, split_debug,
                             stacks_of, victim, with_section)

pytestmark = pytest.mark.sanitize


@pytest.fixture
def symbols(tmp_path):
    return tmp_path / "symbols"


@pytest.fixture
def game(tmp_path, symbols):
    return split_debug(victim(), tmp_path / "victim", symbols / "deep/down/any name")


def symbolize(out, symbols, *arguments, **options):
    return run(CRASHCAM, "symbolize", "--dir", out, "--symbols", symbols, *arguments, **options)


def files_of(report):
    return {path.name: (path.stat().st_ino, path.read_bytes()) for path in report.folder.iterdir()}


def places(report):
    return [(frame["function"], frame["file"], frame["line"]) for frame in own_frames(report)]


def json_in_page(report):
    page = (report.folder / "report.html").read_text(encoding="utf-8")
    return json.loads(page.partition('id="report">')[2].partition("</script>")[0])


@pytest.mark.parametrize("how", [["segv"], ["assert", "thread"], ["overflow"], ["hang", "3"]])
def test_it_gives_what_the_unstripped_game_would_have_had(out, game, symbols, how):
    before = report_of(out, game, *how)
    assert set(functions(before)) == {None} and "victim+0x" in before["title"]
    result = symbolize(out, symbols)
    after, named = Report(before.folder), stacks_of(victim(), *how)
    assert after["fingerprint"] == named["fingerprint"] != before["fingerprint"]
    assert result.returncode == 0 and result.stdout.startswith(f"{after.folder}: {after['title']}\n    at ")
    assert after["threads"][0]["frames"][after["title_frame"]]["function"] == after["title"].split()[-1]
    assert json_in_page(after) == after.json and list(after.json) == list(before.json)
    changed = {key for key in after.json if after[key] != before[key]}
    assert changed <= {"title", "fingerprint", "title_frame", "threads"}
    assert all(None not in functions(after, thread) for thread in range(len(named["threads"])))
    # Where a stack runs out is chance.
    assert how == ["overflow"] or (after["title"], places(after)) == (named["title"], places(named))


def test_a_second_run_changes_nothing(out, game, symbols):
    report = report_of(out, game, "segv")
    assert f"    at set_health (victim.c:{CRASH_LINE})\n" in symbolize(out, symbols).stdout
    before = files_of(report)
    assert [name for name in before if name.startswith(".")] == []
    assert symbolize(out, symbols).stdout.endswith("SIGSEGV in set_health (unchanged)\n") and files_of(report) == before


def test_another_builds_file_is_never_used_and_no_server_is_asked(out, game, tmp_path):
    report = report_of(out, game, "segv")
    before, wanted = files_of(report), build_id(game)
    for name in ("victim", "victim.debug", f".build-id/{wanted[:2]}/{wanted[2:]}.debug"):
        (tmp_path / "wrong" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(another_build(), tmp_path / "wrong" / name)
    with socket.create_server(("127.0.0.1", 0)) as server:
        result = symbolize(out, tmp_path / "wrong", env={
            "DEBUGINFOD_URLS": f"http://127.0.0.1:{server.getsockname()[1]}", "DEBUGINFOD_TIMEOUT": 1,
            "DEBUGINFOD_CACHE_PATH": tmp_path / "cache"})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert result.returncode == 0 and wanted in result.stderr and files_of(report) == before


def test_only_the_named_reports_change_wherever_they_are(out, game, symbols, tmp_path):
    named, other = report_of(out, game, "segv"), report_of(out, game, "segv")
    copy = shutil.copytree(other.folder, tmp_path / "mail/from a tester/report")
    (tmp_path / "empty").mkdir()
    result = symbolize(out, tmp_path / "empty", "--symbols", symbols, named["id"][:12], "0123", copy)
    assert result.returncode == 1 and "no report 0123" in result.stderr
    assert [Report(folder)["title"] for folder in (named.folder, copy, other.folder)] == \
        ["SIGSEGV in set_health", "SIGSEGV in set_health", other["title"]]
    assert [path.name for path in (tmp_path / "mail").iterdir()] == ["from a tester"]


def test_a_damaged_file_gives_fewer_names_and_a_good_one_takes_the_note_away(out, tmp_path):
    (tmp_path / "bad").mkdir()
    damaged = with_section(victim(), tmp_path / "bad/victim", ".debug_info", lambda content: b"\xfe" * len(content))
    (tmp_path / "bad/cut short").write_bytes(victim().read_bytes()[:2000])
    report = report_of(out, damaged, "segv")
    assert report["title"] == "SIGSEGV in parse_entity" and "damaged" in report["notes"][-1]
    assert "damaged" in symbolize(out, tmp_path / "bad").stderr and Report(report.folder).json == report.json
    symbolize(out, victim().parent)
    assert Report(report.folder)["notes"] == report["notes"][:-1]
    assert Report(report.folder)["title"] == "SIGSEGV in set_health"


def test_it_waits_for_another_writer_and_keeps_what_that_wrote(out, game, symbols):
    report = report_of(out, game, "hang", "2")
    with open(report.folder / ".rewriting", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        waiting = subprocess.Popen([CRASHCAM, "symbolize", "--dir", out, "--symbols", symbols], env=environment())
        with pytest.raises(subprocess.TimeoutExpired):
            waiting.wait(timeout=1)
        (report.folder / "report.json").write_text(json.dumps({**report.json, "recording_id": "ab" * 16}))
    assert waiting.wait(timeout=60) == 0
    assert Report(report.folder)["recording_id"] == "ab" * 16 and None not in functions(Report(report.folder))


def test_it_may_run_from_on_report(out, game, symbols, tmp_path):
    script = tmp_path / "name it"
    script.write_text(f'#!/bin/sh\nexec "{CRASHCAM}" symbolize --symbols "{symbols}" "$1"\n')
    script.chmod(0o755)
    run(CRASHCAM, "run", "--dir", out, "--on-report", script, "--", game, "assert")
    wait_for(lambda: only_report(out)["title"] == "SIGABRT in check_invariant", "the names")


def test_a_report_of_the_first_release_is_left_alone(out, game, symbols):
    shutil.copytree(ROOT / "tests/report/samples/format-1", out)
    report = Report(next((out / "reports").iterdir()))
    before = files_of(report)
    assert symbolize(out, symbols).stdout.endswith(": SIGSEGV (unchanged)\n") and files_of(report) == before


def test_mistakes_are_named(out, symbols):
    result = symbolize(out, symbols)
    assert result.returncode == 2 and f"--dir {out} does not exist" in result.stderr
    out.mkdir()
    result = run(CRASHCAM, "symbolize", "--dir", out)
    assert result.returncode == 2 and "--symbols" in result.stderr
    result = symbolize(out, symbols)
    assert result.returncode == 1 and f"cannot read the symbols in {symbols}" in result.stderr
