"""Real deaths and hangs, dumped from outside or by the handler, against gdb's view of the same program."""
import os
import shutil
import signal
import subprocess

import pytest

from support.victims import BITS_32, CRASH_LINE, assert_agrees_with_gdb, build_id, functions, stacks_of, victim

pytestmark = pytest.mark.sanitize
TOP = ["set_health", "parse_entity", "load_level"]


@pytest.mark.parametrize("how, title", [
    ("segv", "SIGSEGV in set_health"), ("segv thread", "SIGSEGV in set_health"), ("null-call", "SIGSEGV in call_null"),
    ("assert", "SIGABRT in check_invariant"), ("double-free thread", "SIGABRT in free_twice"),
    ("strlen", "SIGSEGV in measure_name"), ("vdso", "SIGSEGV in read_clock"), ("handler", "SIGABRT in set_health"),
    ("throw", "SIGABRT in game::Inventory::take"), ("lambda", "SIGSEGV in game::Sorter::weigh")])
def test_death_has_gdbs_frames_and_keeps_its_signal(how, title):
    command = [victim(cxx=True), *how.split()]
    report = stacks_of(*command)
    assert report["title"] == title
    assert (report["status"], report["notes"]) == (signal.Signals[title.split()[0]], [])
    assert_agrees_with_gdb(report, command, passing=["SIGSEGV"] if how == "handler" else [])


@pytest.mark.parametrize("compiler, flags", [
    ("clang", ()), ("gcc", BITS_32), ("gcc", ("-static", "-no-pie", "-gdwarf-4", "-gz")), ("gcc", ("-flto",))])
def test_other_builds_have_gdbs_frames(compiler, flags):
    command = [victim(*flags, compiler=compiler), "segv", "thread"]
    report = stacks_of(*command)
    assert functions(report)[:3] == TOP and "main" in functions(report, 1)
    assert_agrees_with_gdb(report, command)


def test_32_bit_handler_is_unwound_into_the_fault():
    assert functions(stacks_of(victim(*BITS_32), "handler"))[:4] == ["give_up", *TOP]


def test_runtime_that_is_linked_into_the_game_is_passed_over():
    static = victim("-static", "-no-pie", "-gdwarf-4", "-gz")
    assert stacks_of(static, "double-free")["title"] == "SIGABRT in free_twice"
    assert stacks_of(static, "assert")["title"] == "SIGABRT in check_invariant"
    assert stacks_of(static, "strlen")["title"] == "SIGSEGV in measure_name"


def test_fault_thread_and_modules_are_described():
    report = stacks_of(victim(), "segv", "thread")
    crashed, other = report["threads"]
    assert report["fault"] == {"address": "0x28", "thread": crashed["id"]}
    assert [(thread["name"], thread["crashed"]) for thread in (crashed, other)] == [("loader", True), ("victim", False)]
    frame, module = crashed["frames"][0], next(module for module in report["modules"] if module["name"] == "victim")
    assert (frame["file"], frame["line"], frame["inlined"]) == ("victim.c", CRASH_LINE, True)
    assert int(module["base"], 16) + int(frame["offset"], 16) == int(frame["address"], 16)
    assert module["build_id"] == build_id(victim())
    assert "/" not in str(report)


def test_cxx_names_are_whole():
    assert "game::Inventory<int>::take(unsigned long) const" in functions(stacks_of(victim(cxx=True), "throw"))


@pytest.mark.parametrize("flags", [(), BITS_32])
@pytest.mark.parametrize("how", ["segv", "null-call", "vdso", "assert"])
def test_handlers_own_copy_gives_the_same_thread(how, flags):
    live, copied = (stacks_of(victim(*flags), how, "thread", mode=mode) for mode in ("live", "copy"))
    if not flags or how in ("segv", "null-call"):
        assert functions(copied) == functions(live) and copied["fingerprint"] == live["fingerprint"]
    assert "run_on_thread" in functions(live)
    assert {module["build_id"] for module in copied["modules"] if module["name"] == "victim"} == \
        {build_id(victim(*flags))}


def test_overflow_is_one_bug_wherever_the_stack_ran_out():
    reports = [stacks_of(victim(), "overflow", where, mode=mode)
               for where in ("main", "thread", "thread") for mode in ("live", "copy")]
    for report in reports:
        assert report["fault"]["stack_overflow"] and report["threads"][0]["truncated"]
        assert len(functions(report)) == 256 and set(functions(report)) == {"walk_node", "walk_children"}
    assert len({report["fingerprint"] for report in reports}) == 1


def test_smashed_stack_gives_the_frames_above_the_damage_and_a_note():
    report = stacks_of(victim(), "smash")
    assert [frame["function"] for frame in report["threads"][0]["frames"]] == [*TOP[:2], "smash_stack"]
    assert "the crashed thread's stack ends early" in report["notes"][0]


def test_game_whose_first_thread_has_ended_is_read():
    assert functions(stacks_of(victim(), "segv", "orphan"))[:3] == TOP


def test_game_under_a_debugger_still_gives_its_crashed_thread():
    assert functions(stacks_of(victim(), "segv", mode="traced"))[:3] == TOP


def test_hang_leads_with_the_presenting_thread_and_interrupts_no_wait():
    report = stacks_of(victim(), "hang", "63")
    assert (report["title"], report["fault"], report["status"]) == ("Hang in wait_for_lock", None, 0)
    assert [thread.get("presents", False) for thread in report["threads"]] == [True] + [False] * 63
    assert not any(thread["crashed"] for thread in report["threads"])
    assert sorted(functions(report, i)[-1] for i in range(64)) == ["_start", "wait_for_events", *["wait_for_lock"] * 62]


def test_presenting_thread_is_kept_beyond_the_limit_on_threads():
    report = stacks_of(victim(), "hang", "300")
    assert report["threads"][0]["presents"] and 250 < len(report["threads"]) <= 256
    assert report["notes"] == [f"only {len(report['threads'])} of the game's threads are listed"]


def test_no_signal_is_lost_or_doubled():
    assert stacks_of(victim(), "signals", mode="again")["status"] == 0


def test_game_in_namespaces_of_its_own_is_resolved_after_they_are_gone(tmp_path):
    script = 'mount -t tmpfs none "$0" && cp "$1" "$0" && exec "$0/victim" segv thread'
    report = stacks_of("unshare", "--map-root-user", "--mount-proc", "--pid", "--fork", "sh", "-c", script, tmp_path,
                       victim())
    assert not os.listdir(tmp_path)
    assert functions(report)[:3] == TOP and len(report["threads"]) == 2 and report["fault"]["thread"] < 10


def test_program_that_was_deleted_is_still_read(tmp_path):
    assert functions(stacks_of(shutil.copy(victim(), tmp_path), "segv", "unlink"))[:3] == TOP


def test_fingerprint_tells_bugs_apart_and_outlasts_a_rebuild(tmp_path):
    subprocess.run(["strip", victim(), "-o", tmp_path / "victim"], check=True)
    for game in (victim(), tmp_path / "victim"):
        prints = [stacks_of(game, how)["fingerprint"] for how in ["segv", "strlen", "assert", "double-free"] * 2]
        assert prints[:4] == prints[4:] and len(set(prints)) == 4
    assert stacks_of(victim(), "segv")["fingerprint"] == stacks_of(victim(compiler="clang"), "segv")["fingerprint"]
