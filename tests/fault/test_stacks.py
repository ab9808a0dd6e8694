"""The stacks that reach a report from a real death, and what stays as it was around our handlers."""
import resource
import subprocess

import pytest

from support.faulty import FRAMES, Way, functions, status_of, thread_named, under_run
from support.product import at, program, run, said, settled_reports
from support.victims import assert_agrees_with_gdb, victim


@pytest.mark.parametrize("how, title", [
    ("segv thread", "SIGSEGV in set_health"), ("assert", "SIGABRT in check_invariant"),
    ("double-free thread", "SIGABRT in free_twice"), ("handler", "SIGSEGV in set_health"),
    ("throw", "SIGABRT in game::Inventory::take")])
def test_unchanged_program_gets_gdbs_frames(out, how, title):
    command = [victim(cxx=True), *how.split()]
    _, [report] = under_run(out, *command)
    assert report["title"] == title
    assert_agrees_with_gdb(report, command)


@pytest.mark.parametrize("end, title", [("parse", "SIGSEGV in parse_entity"), ("divide", "SIGFPE in divide"),
                                        ("corrupt", "SIGABRT in corrupt_heap")])
def test_death_on_a_worker_has_every_thread(way, end, title):
    _, [report] = way.play("worker:" + end)
    assert (report["title"], report["threads"][0]["name"], report["notes"]) == (title, "loader", [])
    assert "main" in functions(report, thread_named(report, "faulty_game"))
    report.clip.assert_ends_at(FRAMES)


@pytest.mark.parametrize("end", ["overflow", "worker:overflow"])
@pytest.mark.parametrize("handler", ["", "exit"])
def test_stack_overflow_has_frames_and_still_leaves_a_handler_no_room(way, end, handler):
    done, [report] = way.play(end, handler=handler)
    assert (status_of(done), said(done.stdout, "handler")) == (139, [])
    assert report["signal"] == "SIGSEGV" and functions(report)[:20] == ["walk_tree"] * 20


def test_hook_gives_a_signal_stack_to_the_threads_of_a_game_that_asks_for_none(out):
    _, [report] = under_run(out, *Way("alone", out).command("worker:overflow"))
    assert functions(report)[:20] == ["walk_tree"] * 20


def test_hook_shows_the_game_no_handler_and_no_stack(hooked):
    script = at(1, "look", "worker:look", "handle:return", "look")
    alone, _ = Way("alone", hooked.out).play("stop", *script)
    done, _ = hooked.play("stop", *script)
    assert len(said(alone.stdout, "look")) == 3 and said(done.stdout, "look") == said(alone.stdout, "look")


def test_stop_gives_the_signals_back(linked):
    done, found = linked.play("parse", *at(2, "leave", "look"), handler="exit")
    assert (done.returncode, found) == (2, []) and said(done.stdout, "look")[0].startswith("default=0 flags=4000000")


@pytest.mark.parametrize("later", ["restore", "chain"])
def test_later_reporter_that_passes_the_fault_on_to_the_library(linked, later):
    done, [report] = linked.play("parse", *at(1, "handle:" + later), handler="exit")
    assert (done.returncode, said(done.stdout, "handler")) == (2, ["11", "11"])
    assert report["title"] == "SIGSEGV in parse_entity"


def test_later_handler_that_keeps_the_fault_from_the_library_leaves_a_note(linked):
    _, [report] = linked.play("parse", *at(1, "handle:raise"))
    assert report["threads"] == [] and "no fault handler of crashcam's" in report["notes"][0]


def test_core_dump_is_of_the_fault_itself(way, tmp_path):
    def allow_cores():
        resource.setrlimit(resource.RLIMIT_CORE, (resource.getrlimit(resource.RLIMIT_CORE)[1],) * 2)

    def death(way):
        spy = "import os, sys; print('status', os.waitpid(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[1])"
        command = way.command("parse", before=["/usr/bin/python3", "-c", spy])
        status = said(run(*command, cwd=tmp_path, preexec_fn=allow_cores).stdout, "status")
        seen = []
        # There is none where the system hands cores to a program.
        for core in tmp_path.glob("core*"):
            questions = ["-ex=p $_siginfo.si_code", "-ex=p $_siginfo._sifields._sigfault.si_addr",
                         "-ex=info symbol $pc"]
            answer = subprocess.run(["gdb", "-nx", "-batch", *questions, command[command.index(spy) + 1], core],
                                    capture_output=True, text=True, check=True).stdout
            seen = answer.splitlines()[-3:]
            assert seen[1].endswith("0x28") and seen[2].startswith("parse_entity")
            core.unlink()
        return status, seen

    assert death(way) == death(Way("alone", way.out))
    assert len(settled_reports(way.out)) == 1


def test_game_under_a_tracer_still_has_its_crashed_thread(way):
    _, [report] = way.play("worker:parse", before=["strace", "-f", "-b", "execve", "-e", "trace=none", "-o/dev/null"])
    assert functions(report)[:1] == ["parse_entity"] and "run_errand" in functions(report)
    assert any("debugger" in note for note in report["notes"])


def test_game_in_a_pid_namespace_has_the_handlers_own_copy(hooked):
    _, [report] = hooked.play("worker:parse", before=["unshare", "--user", "--pid", "--fork", "sh", "-c", '"$@"', "sh"])
    assert [thread["name"] for thread in report["threads"]] == ["loader"]
    assert functions(report)[:1] == ["parse_entity"] and "run_errand" in functions(report)
    assert any("container" in note for note in report["notes"])


@pytest.mark.parametrize("game", ["faulty_game", "gl_game"])
def test_game_in_an_ipc_namespace_has_stacks(out, display, game):
    linked = ["--dir", out] * (game == "faulty_game")
    _, [report] = under_run(out, "unshare", "--user", "--ipc", program(game), "--frames", 10, *linked, env=display)
    assert report["title"] == "SIGSEGV in act_die"


def test_other_reporters_tracer_wins(hooked, tmp_path):
    log = tmp_path / "calls"
    hooked.play("parse", *at(1, "tracer:1"), before=["strace", "-e", "trace=prctl", "-o", log])
    named = [line for line in log.read_text().splitlines() if "PR_SET_PTRACER" in line]
    assert len(named) > 1 and named[-1].startswith("prctl(PR_SET_PTRACER, 1)")


@pytest.mark.parametrize("fatal, reason", [(1, "crash"), (0, "manual")])
@pytest.mark.sanitize
def test_exception_brings_its_own_frames(linked, fatal, reason):
    done, [report] = linked.play("stop", *at(5, f"throw:{fatal}"), flags=["stacks=0"])
    assert (said(done.stdout, "throw"), report["reason"]) == (["0"], reason)
    assert report["title"] == "NullReferenceException in Inventory.Take"
    assert report["exception"] == {"type": "NullReferenceException", "message": "no item"}
    assert [(frame["function"], frame["file"], frame["line"]) for frame in report["threads"][0]["frames"]] == [
        ("Inventory.Take", "Inventory.cs", 41), ("Player.Update", None, None)]
