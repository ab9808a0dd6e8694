"""However the game ends, the clip ends there too; and the recorder leaves the game as it found it."""
import os
import re
import signal

import pytest

from support.product import (CRASHCAM, SMALL, at, is_running, only_report, pixels_game, program, reports, run, said,
                             settled_reports, wait_for)

DEATHS = [("segv", "SIGSEGV"), ("abort", "SIGABRT"), ("kill", "SIGKILL"), ("killgroup", "SIGKILL")]
# Only from Linux 6.15 is the status of a process that is not our child sure to outlast its reaping.
STATUS_IS_KEPT = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) >= (6, 15)


def assert_signal(report, name):
    assert report["reason"] == "crash" and report["exit_code"] is None
    assert report["signal"] == name or (report["signal"] is None and not STATUS_IS_KEPT)


@pytest.mark.sanitize
@pytest.mark.parametrize("death, name", DEATHS)
def test_killed_game_keeps_its_last_frame(out, death, name):
    game = run(*pixels_game(out, "--frames", 50, "--end", death))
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
        assert_signal(report, name)
    else:
        assert (result.returncode, report["signal"]) == (128 + signal.Signals[name], name)
        assert result.stderr == f"crashcam: crash ({name}): {report.folder}/clip.mp4\n"


@pytest.mark.sanitize
def test_crash_on_the_third_frame_has_its_frames(out):
    run(*pixels_game(out, "--frames", 3, "--fps", 0))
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
    run(*pixels_game(out, "--frames", 30, "--end", "exit:3"))
    report = only_report(out)
    assert (report["reason"], report["signal"]) == ("exit", None)
    assert report["exit_code"] == 3 or not STATUS_IS_KEPT
    report.clip.assert_ends_at(30)


def test_being_asked_to_go_is_no_crash(out):
    # The shell that becomes `sleep` leaves the game a zombie, whose status any kernel shows.
    run("sh", "-c", '"$@" & exec sleep 2', "sh", *pixels_game(out, "--frames", 5, "--end", "term", *at(1, "ready")))
    assert settled_reports(out) == []


@pytest.mark.parametrize("childs_action", ["segv", "exit:0", "stop", "report_crash", "save", "pause:1", "discard"])
def test_forked_child_can_do_nothing_to_the_recording(out, childs_action):
    run(*pixels_game(out, "--frames", 40, "--end", "abort", *at(1, "ready"), *at(20, f"fork:{childs_action}")))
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
