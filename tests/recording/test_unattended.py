"""What an automated run needs: --timeout, --kill-on-hang, --save-on-log and --program."""
import subprocess

import pytest

from support.product import (CRASHCAM, SMALL, at, is_running, only_report, pixels_game, program, read_until, reports,
                             run, said, settled_reports, start, wait_for)


def under_run(out, *flags):
    return [CRASHCAM, "run", "--dir", out, *SMALL, *flags, "--"]


def functions(report):
    return [frame["function"] for thread in report["threads"] for frame in thread["frames"]]


def titles(out):
    return sorted(report["title"] for report in settled_reports(out) if report["reason"] == "log")


def test_timeout_reports_then_asks_then_kills_the_whole_tree(out, tmp_path):
    script = f'''(trap "" TERM; exec setsid sleep 600) & echo deaf $!
                 sh -c 'trap "ls {out}/reports >{tmp_path}/asked; exit" TERM; kill -STOP $$; sleep 600' & echo stopped $!
                 "$@" & echo game $!; wait'''
    game = pixels_game("unused", *at(11, f"await:{tmp_path}/never"))
    result = run(*under_run(out, "--timeout", "3s"), "sh", "-c", script, "sh", *game)
    report = only_report(out)
    assert (result.returncode, report["reason"], report["signal"]) == (124, "timeout", None)
    assert report["title"].startswith("Timeout in ") and "act_await" in functions(report)
    assert not any(thread["crashed"] for thread in report["threads"])
    report.clip.assert_ends_at(10)
    assert (tmp_path / "asked").read_text() == report.folder.name + "\n"
    assert not any(is_running(said(result.stdout, name)[0]) for name in ("deaf", "stopped", "game"))


@pytest.mark.sanitize
def test_timeout_before_any_frame_still_has_stacks_and_a_reason(out):
    result = run(*under_run(out, "--timeout", "1s"), "sh", "-c", "/usr/bin/python3 -c 'import time; time.sleep(600)'; :")
    report = only_report(out)
    assert (result.returncode, report["reason"], report["clip"]) == (124, "timeout", None)
    assert "no frames" in report["problem"] and any("python" in module["name"] for module in report["modules"])


@pytest.mark.parametrize("script, status, reasons", [("exit 0", 0, []), ("exit 3", 3, ["exit"])])
def test_game_that_ends_in_time_keeps_its_status(out, script, status, reasons):
    result = run(*under_run(out, "--timeout", "10m", "--hang", "1s", "--kill-on-hang"), "sh", "-c", script)
    assert (result.returncode, [report["reason"] for report in settled_reports(out)]) == (status, reasons)


def test_timeout_holds_with_recording_switched_off(out):
    result = run(*under_run(out, "--timeout", "200ms"), "sleep", 600, env={"CRASHCAM_DISABLE": 1})
    assert result.returncode == 124 and not out.exists()


def test_kill_on_hang_makes_one_report_with_stacks(out, tmp_path):
    game = pixels_game("unused", *at(11, f"await:{tmp_path}/never"))
    result = run(*under_run(out, "--hang", "1s", "--kill-on-hang"), *game)
    report = only_report(out)
    assert (result.returncode, report["reason"]) == (124, "hang") and "act_await" in functions(report)
    report.clip.assert_ends_at(10)


def test_kill_on_hang_ends_a_game_that_sticks_after_its_crash(out, tmp_path):
    game = pixels_game("unused", *at(11, "report_crash", f"await:{tmp_path}/never"))
    result = run(*under_run(out, "--hang", "1s", "--kill-on-hang"), *game)
    assert (result.returncode, only_report(out)["reason"]) == (124, "crash")


def test_tool_is_no_hang_while_its_window_answers(out, display):
    result = run(*under_run(out, "--hang", "1500ms", "--kill-on-hang"), program("tool_window"), 3500, env=display)
    assert (result.returncode, result.stdout, only_report(out)["reason"]) == (124, "stuck\n", "hang")


@pytest.mark.parametrize("flags, words", [
    (["--kill-on-hang"], "needs --hang"),
    (["--after", "2m"], "the most is 1m"), (["--program", "x" * 128], "127")], ids=lambda value: value[0])
def test_wrong_flag_is_named_before_the_game_starts(out, flags, words):
    result = run(*under_run(out, *flags), "echo", "started")
    assert (result.returncode, result.stdout) == (125, "") and words in result.stderr and not out.exists()


def test_program_names_the_game_whatever_its_executable(out):
    run(*under_run(out, "--program", "Caves 洞"), *pixels_game("unused", "--frames", 5))
    assert only_report(out)["program"] == "Caves 洞"
