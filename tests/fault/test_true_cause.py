"""A fault is a crash with its own signal whatever the game's handler does next, and none if it is mended."""
import os
import re
import signal
import subprocess

import pytest

from support.faulty import FRAMES, Way, functions, status_of, thread_named, under_run
from support.product import at, only_report, program, read_until, reports, said, settled_reports, wait_for


def assert_is_the_fault(report):
    assert (report["reason"], report["signal"], report["title"]) == ("crash", "SIGSEGV", "SIGSEGV in parse_entity")
    assert report["fault"] == {"address": "0x28", "thread": report["threads"][0]["id"]}
    assert functions(report)[0] == "parse_entity" and "game_act" in functions(report)


@pytest.mark.parametrize("handler, exit_code", [
    ("", None), ("exit", 2), ("_exit", 0), ("unseen", 3), ("abort", None), ("return", None), ("default", None),
    ("raise", None), ("fault", None), ("deep", 2)])
def test_handler_runs_as_before_and_hides_nothing(way, handler, exit_code):
    alone, _ = Way("alone", way.out).play("parse", handler=handler, frames=0)
    done, [report] = way.play("parse", handler=handler)
    assert (status_of(done), said(done.stdout, "handler")) == (status_of(alone), said(alone.stdout, "handler"))
    assert_is_the_fault(report)
    assert report["exit_code"] == exit_code or (way.name, report["exit_code"]) == ("library", None)
    assert ("after the fault, the game ended by SIGABRT" in report["notes"]) == (handler == "abort")
    report.clip.assert_ends_at(FRAMES)


def test_handler_that_stops_the_recording_on_its_way_out(way):
    done, [report] = way.play("parse", handler="shut-down")
    assert done.returncode == 2
    assert_is_the_fault(report)


def test_handler_that_reports_the_crash_itself_gets_stacks(way):
    _, [report] = way.play("parse", handler="report")
    assert_is_the_fault(report)


@pytest.mark.sanitize
def test_dialog_that_outlasts_the_hang_time_is_one_crash(way):
    _, [report] = way.play("parse", handler="dialog", hang_ms=500)
    assert_is_the_fault(report)
    assert report["clip"]["frozen_ms"] < 1000


def test_dialog_that_is_never_closed_is_reported_all_the_same(hooked):
    with hooked.start("parse", *at(1, "pid"), handler="endless", hang_ms=500) as process:
        pid = int(read_until(process, "pid"))
        wait_for(lambda: reports(hooked.out), "the report")
        os.kill(pid, signal.SIGKILL)
    assert_is_the_fault(only_report(hooked.out))


@pytest.mark.parametrize("closer", [signal.SIGTERM, signal.SIGKILL])
def test_dialog_that_is_closed_from_outside(way, closer):
    with way.start("parse", *at(1, "pid"), handler="endless") as process:
        pid = int(read_until(process, "pid"))
        read_until(process, "handler")
        os.kill(pid, closer)
    assert status_of(process) == 128 + closer
    assert_is_the_fault(only_report(way.out))


def test_frames_behind_a_dialog_do_not_push_the_fault_out_of_the_clip(hooked):
    script = ["--fps", 30, *at(10, "meanwhile:parse", "sleep:200")]
    _, [report] = hooked.play("kill", *script, handler="endless", frames=110, flags=["--window", "1s"])
    assert_is_the_fault(report)
    assert 5 <= report.clip.numbers[-1] < 30


def test_noted_fault_dates_the_crash(linked):
    _, [report] = linked.play("parse", *at(1, "handle:note"))
    assert report["signal"] == "SIGSEGV" and report["clip"]["frozen_ms"] < 900


@pytest.mark.parametrize("handler, status", [("", 139), ("exit", 2)])
def test_sigsegv_from_kill_counts(way, handler, status):
    with way.start("sleep:60000", *at(1, "pid"), *at(FRAMES, "say:late frame"), handler=handler) as process:
        pid = int(read_until(process, "pid"))
        read_until(process, "late")
        os.kill(pid, signal.SIGSEGV)
    report = only_report(way.out)
    assert (status_of(process), report["reason"], report["signal"]) == (status, "crash", "SIGSEGV")
    assert report["fault"]["address"] is None and "main" in functions(report)


def test_death_of_another_thread_does_not_hide_the_fault_before_it(way, tmp_path):
    cue = tmp_path / "cue"
    with way.start("divide", *at(FRAMES, "meanwhile:parse", f"await:{cue}"), handler="endless") as process:
        read_until(process, "handler")
        cue.touch()
    assert status_of(process) == 128 + signal.SIGFPE
    assert_is_the_fault(only_report(way.out))
    assert len(only_report(way.out)["threads"]) > 1


def test_exit_of_another_thread_does_not_get_ahead_of_a_fault(way):
    done, [report] = way.play("race-exit")
    assert status_of(done) == 139
    assert_is_the_fault(report)


@pytest.mark.parametrize("handler", ["unlock", "jump"])
@pytest.mark.parametrize("end, status, reasons", [("exit:1", 1, ["exit"]), ("stop", 0, [])])
def test_mended_fault_is_no_crash(way, handler, end, status, reasons):
    script = at(2, "touch:1000", "worker:touch:10") + at(FRAMES, "touch:1")
    done, found = way.play(end, *script, handler=handler)
    assert (done.returncode, [report["reason"] for report in found]) == (status, reasons)


@pytest.mark.parametrize("library, reason", [("ntdll.so", "crash"), ("other.so", "exit")])
def test_status_5_after_a_mended_fault_is_a_crash_only_with_wine_loaded(hooked, tmp_path, library, reason):
    subprocess.run(["cc", "-shared", "-xc", "/dev/null", "-o", tmp_path / library], check=True)
    preload = ["sh", "-c", f'LD_PRELOAD="$LD_PRELOAD:{tmp_path / library}" exec "$@"', "sh"]
    done, [report] = hooked.play("exit:5", *at(FRAMES, "touch:1"), handler="unlock", before=preload)
    assert (done.returncode, report["reason"], report["exit_code"]) == (5, reason, 5)


@pytest.mark.parametrize("handler", ["unlock", "jump"])
def test_fault_after_mended_ones_is_the_cause(way, handler):
    _, [report] = way.play("parse", *at(2, "touch:1000", "worker:touch:10"), handler=handler)
    assert_is_the_fault(report)


@pytest.mark.sanitize
def test_hang_after_a_jump_out_of_a_handler_is_a_hang(way):
    with way.start("deadlock", *at(1, "pid"), *at(FRAMES, "touch:1"), handler="jump", hang_ms=1000) as process:
        pid = int(read_until(process, "pid"))
        wait_for(lambda: reports(way.out), "the report")
        os.kill(pid, signal.SIGKILL)
    [report] = settled_reports(way.out)
    assert (report["reason"], report["fault"]) == ("hang", None)
    assert report["title"].endswith(" in lock_world_first")
    assert "lock_inventory_first" in functions(report, thread_named(report, "loader"))
    assert not any(thread["crashed"] for thread in report["threads"])


def test_fault_in_a_forked_helper_makes_no_report(way):
    done, found = way.play("stop", *at(3, "fork:parse"))
    assert (done.returncode, found) == (0, [])


def headless(*script):
    return " ".join(str(word) for word in (program("faulty_game"), "--frames", 1, *script))


def test_fault_in_a_helper_program_is_not_blamed_for_a_later_failure(out):
    done, [report] = under_run(out, "sh", "-c", f"{headless('--end', 'parse')}; exit 1")
    assert (done.returncode, report["reason"], report["threads"]) == (1, "exit", [])


@pytest.mark.parametrize("script, handler, status", [
    ("exec {}", "_exit", 0), ("{}; exit $?", "exit", 2), ("(sleep 0.3; exec {}) &", "exit", 1)])
@pytest.mark.sanitize
def test_game_that_faults_before_its_first_frame(out, script, handler, status):
    done, [report] = under_run(out, "sh", "-c", script.format(headless("--end", "parse", *at(1, "handle:" + handler))))
    assert done.returncode == status
    assert_is_the_fault(report)


def test_run_prints_the_title_and_the_top_frames(hooked):
    done, _ = hooked.play("parse")
    assert re.match(r"crashcam: SIGSEGV in parse_entity\ncrashcam: +at parse_entity \(troubles.c:\d+\)\n"
                    r"(crashcam: +at .*\n){4}crashcam: crash \(SIGSEGV\): .*clip.mp4\n$", done.stderr)


def test_no_stacks_leaves_the_game_alone(hooked):
    done, [report] = hooked.play("parse", handler="exit", flags=["--no-stacks"])
    assert (done.returncode, report["reason"], report["threads"], report["notes"]) == (2, "exit", [], [])
