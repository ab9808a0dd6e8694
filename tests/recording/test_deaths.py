"""However the game ends, the clip ends there too; and the recorder leaves the game as it found it."""
import os
import re
import signal
import subprocess

import pytest

from support.product import (CRASHCAM, SMALL, Result, at, is_running, number, only_report, pixels_game, program,
                             read_until, reports, run, said, settled_reports, start, wait_for)

DEATHS = [("segv", "SIGSEGV"), ("abort", "SIGABRT"), ("kill", "SIGKILL"), ("killgroup", "SIGKILL")]


def assert_signal(report, name):
    assert (report["reason"], report["signal"], report["exit_code"]) == ("crash", name, None)


def run_and_reap_late(out, *command):
    """Before Linux 6.15 only a game that has not been reaped shows its status to the recorder."""
    with start(*command) as game:
        only_report(out)
        stdout, stderr = game.communicate()
    return subprocess.CompletedProcess(command, game.returncode, stdout, stderr)


@pytest.mark.sanitize
@pytest.mark.parametrize("death, name", DEATHS)
def test_killed_game_keeps_its_last_frame(out, death, name):
    game = run_and_reap_late(out, *pixels_game(out, "--frames", 50, "--end", death))
    assert game.returncode == -signal.Signals[name]
    report = only_report(out)
    assert_signal(report, name)
    assert (report["id"], report["program"]) == (said(game.stdout, "id")[0], "pixels_game")
    report.clip.assert_ends_at(50)
    assert report.clip.last_frame.colour_error <= 4


@pytest.mark.parametrize("death, name", DEATHS)
def test_run_reports_each_death(out, death, name):
    result = run(CRASHCAM, "run", "--dir", out, *SMALL, "--", *pixels_game("unused", "--frames", 40, "--end", death))
    report = only_report(out)
    report.clip.assert_ends_at(40)
    if death == "killgroup":
        # `run` dies too, so init reaps the game whenever it likes.
        assert report["reason"] == "crash" and report["signal"] == (name if report["end_seen"] else None)
    else:
        assert (result.returncode, report["signal"]) == (128 + signal.Signals[name], name)
        *stack, last = result.stderr.splitlines()
        assert last == f"crashcam: crash ({name}): {report.folder}/clip.mp4"
        assert stack[:1] == ([] if death == "kill" else [f"crashcam: {name} in act_die"])


@pytest.mark.sanitize
def test_crash_on_the_third_frame_has_its_frames(out):
    run_and_reap_late(out, *pixels_game(out, "--frames", 3, "--fps", 0))
    report = only_report(out)
    assert_signal(report, "SIGSEGV")
    assert report.clip.numbers[0] == 1


def test_crash_before_any_frame_says_why_it_has_no_clip(out):
    run(*pixels_game(out, "--frames", 0))
    report = only_report(out)
    assert report["clip"] is None and "no frames" in report["problem"]


@pytest.mark.sanitize
@pytest.mark.parametrize("frames", [0, 30])
def test_clean_exit_leaves_nothing(out, tmp_path, frames):
    script = ["--frames", frames, "--end", "stop", *at(30, "ready")]
    game = run(*pixels_game(out, *script, snapshot_path=out / "now.mp4", snapshot_ms=100))
    assert game.returncode == 0
    assert [path for path in out.rglob("*") if path.is_file()] == []
    for recorder in said(game.stdout, "recorder"):
        wait_for(lambda: not is_running(recorder), "the recorder to go")


def test_exit_without_stop_is_kept_as_an_exit(out):
    run_and_reap_late(out, *pixels_game(out, "--frames", 30, "--end", "exit:3"))
    report = only_report(out)
    assert (report["reason"], report["signal"], report["exit_code"]) == ("exit", None, 3)
    report.clip.assert_ends_at(30)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_being_asked_to_go_is_no_crash(out, tmp_path, name):
    with start(*pixels_game(out, *at(1, "ready"), *at(5, f"await:{tmp_path}/never"))) as game:
        assert read_until(game, "awaiting") == "5"
        os.kill(game.pid, signal.Signals[name])
        assert settled_reports(out) == []
    assert game.returncode == -signal.Signals[name]


def test_end_that_nobody_saw_is_not_called_a_known_crash(out, tmp_path):
    """The parent reaps the game before the recorder looks, on a kernel that then forgets the status."""
    wrapper = tmp_path / "recorder"
    wrapper.write_text(f'#!/bin/sh\nLD_PRELOAD="{program("libold_kernel.so")}" exec "{CRASHCAM}" "$@"\n')
    wrapper.chmod(0o755)
    script = [*at(1, "ready"), *at(5, f"await:{tmp_path}/never")]
    with start(*pixels_game(out, *script), env={"CRASHCAM_RECORDER": wrapper}) as game:
        recorder = int(read_until(game, "recorder"))
        read_until(game, "awaiting")
        os.kill(recorder, signal.SIGSTOP)
        game.send_signal(signal.SIGINT)
        assert game.wait() == -signal.SIGINT
        os.kill(recorder, signal.SIGCONT)
    report = only_report(out)
    assert (report["reason"], report["signal"], report["end_seen"]) == ("crash", None, False)
    report.clip.assert_ends_at(4)


def test_crash_that_the_game_reports_itself_is_a_known_one(out):
    run(*pixels_game(out, "--frames", 5, "--end", "report_crash"))
    assert (only_report(out)["signal"], only_report(out)["end_seen"]) == (None, True)


@pytest.mark.parametrize("value, records", [*[(no, True) for no in ("0", "false", "No", " OFF\r", '"0"', "")],
                                            *[(yes, False) for yes in ("1", "true", "on", "x" * 100)]])
def test_off_switch_is_read_as_people_type_it(out, value, records):
    game = run(*pixels_game(out, "--frames", 1, "--end", "stop"), env={"CRASHCAM_DISABLE": value})
    assert number(said(game.stdout, "start")[0]) == (Result.OK if records else Result.OFF)


@pytest.mark.parametrize("childs_action", ["segv", "exit:0", "stop", "report_crash", "save", "pause:1", "discard"])
def test_forked_child_can_do_nothing_to_the_recording(out, childs_action):
    script = [*at(1, "ready"), *at(20, f"fork:{childs_action}")]
    run_and_reap_late(out, *pixels_game(out, "--frames", 40, "--end", "abort", *script))
    report = only_report(out)
    assert_signal(report, "SIGABRT")
    assert report.clip.numbers[0] == 1
    report.clip.assert_ends_at(40)


def test_forked_child_that_lives_on_does_not_delay_the_report(out, tmp_path):
    with open(tmp_path / "stdout", "w") as stdout:
        run(*pixels_game(out, "--frames", 20, *at(10, "fork:sleep:60000")), stdout=stdout, stderr=stdout)
    child = int(said((tmp_path / "stdout").read_text(), "child")[0])
    try:
        only_report(out).clip.assert_ends_at(20)
        assert is_running(child)
    finally:
        os.kill(child, signal.SIGKILL)


@pytest.mark.sanitize
@pytest.mark.tsan
def test_game_gets_no_child_signal_or_stray_descriptor(out):
    result = run(program("undisturbed_game"), out)
    assert (result.returncode, result.stderr) == (0, "")
    assert reports(out) == []


def test_recorder_does_not_load_the_games_old_libraries(out, tmp_path):
    old = tmp_path / "old"
    old.mkdir()
    for name in re.findall(r"libav\S+(?= =>)", run("ldd", CRASHCAM).stdout):
        (old / name).write_text("not a library")
    assert run(CRASHCAM, "--version", env={"LD_LIBRARY_PATH": old}).returncode != 0
    run(*pixels_game(out, "--frames", 20), env={"LD_LIBRARY_PATH": old})
    only_report(out).clip.assert_ends_at(20)
