"""The fault handlers under Wine: where a game died, of what, and that it behaves as it would without us."""
import subprocess

import pytest

from support import product, victim, wine

pytestmark = pytest.mark.windows
both_ways = pytest.mark.parametrize("way", ["run", "library"])
VIOLATION, ABORT = "EXCEPTION_ACCESS_VIOLATION", "STATUS_FATAL_APP_EXIT"
WRITE = ["set_health", "parse_entity", "load_level"]


def play_as_without_us(out, words, way):
    """The status and the handlers' output are those of the game alone."""
    alone = wine.run(victim.PROGRAM, *(word for word in words.split() if word not in ("start", "present", "stop")))
    status, stdout = victim.play(out, words, way)
    assert (status, stdout.replace("started 0\n", "")) == (alone.returncode, alone.stdout)


def crashed_thread(out, signal, code):
    report = product.only_report(out)
    assert (report["reason"], report["signal"], report["exit_code"]) == ("crash", signal, code), report.json
    thread = report["threads"][0]
    assert thread["crashed"] and thread["id"] == report["fault"]["thread"]
    return report, thread


@both_ways
def test_a_fault_on_a_worker_has_its_address_its_line_and_every_thread(way, out):
    play_as_without_us(out, "start thread write", way)
    report, thread = crashed_thread(out, VIOLATION, wine.ACCESS_VIOLATION)
    assert (report["title"], report["fault"]["address"]) == (f"{VIOLATION} in set_health", "0x28")
    assert thread["name"] == "loader é" and victim.functions(thread) == [*WRITE, "do_word", "run_thread"]
    top = thread["frames"][0]
    assert (top["file"], top["line"], top["inlined"]) == ("victim.c", victim.line_of("the bad write"), True)
    assert any(victim.functions(other)[:3] == ["on_thread", "do_word", "main"] for other in report["threads"])
    assert not [note for note in report["notes"] if "stack" in note or "names" in note]
    assert "minidump" not in report.json and not (report.folder / "crash.dmp").exists()


@pytest.mark.parametrize("way, words, code", [
    ("run", "", 0xC00000FD), ("library", "start", 0xC00000FD), ("library", "on-overflow start unprepared", 6)])
def test_an_overflow_on_a_worker_shows_its_recursion(way, words, code, out):
    victim.play(out, f"{words} thread overflow", way)
    report, thread = crashed_thread(out, "EXCEPTION_STACK_OVERFLOW", code)
    assert report["fault"]["stack_overflow"] and thread["truncated"] and set(victim.functions(thread)) == {"recurse"}
    assert len(report["threads"]) > 1


@pytest.mark.parametrize("way, words, signal, code, place", [
    ("run", "abort", ABORT, 3, "give_up"),
    ("library", "start thread abort", ABORT, 3, "give_up"),
    ("run", "ucrt-abort", ABORT, 3, "give_up_in_ucrt"),
    ("run", "raise", ABORT, 3, "raise_abort"),
    ("run", "on-abort nothing abort", ABORT, 3, "give_up"),
    ("library", "on-abort exit:2 start abort", ABORT, 2, "give_up"),
    ("run", "throw", ABORT, 3, "throw_uncaught"),
    ("library", "start throw", ABORT, 3, "throw_uncaught"),
    ("run", "fail-fast", "STATUS_STACK_BUFFER_OVERRUN", 0xC0000409, "fail_fast"),
    ("run", "null", VIOLATION, wine.ACCESS_VIOLATION, "call_null"),
    ("run", "vectored terminate:9 corruption", "STATUS_HEAP_CORRUPTION", 9, "report_corruption"),
    ("run", "filter terminate:7 heap", VIOLATION, 7, "set_health"),
    ("library", "filter terminate:7 start heap", VIOLATION, 7, "set_health"),
])
def test_each_death_is_placed(way, words, signal, code, place, out):
    play_as_without_us(out, words, way)
    report, _ = crashed_thread(out, signal, code)
    assert report["title"] == f"{signal} in {place}"


@pytest.mark.parametrize("way, words, code", [
    ("run", "filter exit:2", 2),
    ("run", "filter exit:0", 0),
    ("run", "filter abort", 3),
    ("run", "filter chain", wine.ACCESS_VIOLATION),
    ("run", "vectored terminate:4", 4),
    ("run", "signal abort", 3),
    ("library", "filter terminate:2 start", 2),
    ("library", "signal exit:2 start", 2),
    ("library", "start filter exit:0", 0),
    ("library", "start filter nothing", wine.ACCESS_VIOLATION),
])
def test_the_fault_is_the_cause_whatever_its_handler_does(way, words, code, out):
    play_as_without_us(out, f"{words} write", way)
    _, thread = crashed_thread(out, VIOLATION, code)
    assert victim.functions(thread)[:5] == [*WRITE, "do_word", "main"]


def test_a_fault_inside_a_handler_does_not_replace_the_first(out):
    report = victim.crash(out, "filter terminate:5 signal write null", "run")
    assert report["title"] == f"{VIOLATION} in call_null"


def test_the_handlers_own_copy_gives_the_crashed_thread_of_a_game_that_is_gone(out):
    """Without the hook, nothing sees this exit."""
    victim.play(out, "start present filter terminate:2 thread write", "library")
    report, thread = crashed_thread(out, VIOLATION, 2)
    assert len(report["threads"]) == 1 and any("other threads" in note for note in report["notes"])
    assert thread["name"] == "loader é" and victim.functions(thread) == [*WRITE, "do_word", "run_thread"]
    assert report["modules"][0]["build_id"]


def test_a_filter_that_reports_the_crash_itself_gets_one_report_of_the_fault(out):
    _, stdout = victim.play(out, "filter report start present write", "library")
    report = product.only_report(out)
    assert product.said(stdout, "reported") == ["0"] and report["title"] == f"{VIOLATION} in set_health"


@pytest.mark.parametrize("way, words, reason, title", [
    ("joined", "filter wait write", "crash", f"{VIOLATION} in set_health"),
    ("library", "signal wait write", "crash", f"{VIOLATION} in set_health"),
    ("library", "except wait", "hang", "Hang in wait_for_ever"),
])
def test_a_dialog_after_a_fault_is_a_crash_and_a_deadlock_a_hang(way, words, reason, title, out):
    with victim.start(out, f"hang:2000 start present {words}", way, flags=["--hang", "2s"], stdin=subprocess.PIPE):
        product.wait_for(lambda: product.reports(out), "the report", timeout=90)
    report, *later = product.settled_reports(out)
    assert [other["reason"] for other in later] == ["exit"] * (reason == "hang")
    assert (report["reason"], report["title"]) == (reason, title) and report["clip"]
    assert report["threads"][0]["crashed"] == (reason == "crash")


@pytest.mark.parametrize("way, words", [
    ("run", "except catch thread except exit:1"),
    ("run", "vectored mend touch thread touch touch exit:1"),
    ("run", "filter mend touch touch exit:1"),
    ("run", "signal jump try exit:1"),
    ("run", "on-abort nothing raise exit:1"),
    ("library", "vectored mend start except catch touch thread except exit:1"),
    ("library", "filter jump start try exit:1"),
])
def test_what_the_game_gets_over_is_no_crash(way, words, out):
    play_as_without_us(out, words, way)
    report = product.only_report(out)
    assert (report["reason"], report["signal"], report["exit_code"], report["fault"]) == ("exit", None, 1, None)


def test_a_smashed_stack_keeps_its_top_and_says_so(out):
    report = victim.crash(out, "smash", "run")
    assert victim.functions(report["threads"][0])[:3] == ["set_health", "parse_entity", "smash_stack"]
    assert any("ends early" in note for note in report["notes"])


def test_without_stacks_no_handler_is_installed(out):
    victim.play(out, "filter exit:2 write", "run", flags=["--no-stacks"])
    report = product.only_report(out)
    assert (report["reason"], report["exit_code"], report["threads"]) == ("exit", 2, [])


def test_a_stopped_library_gives_the_handlers_back(out):
    play_as_without_us(out, "filter exit:2 start stop on-abort nothing write", "library")
    assert not product.settled_reports(out)
