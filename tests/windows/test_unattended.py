"""Timeouts, hangs, matched lines, patterns and Task Manager under Wine."""
import pytest

from support import product, wine

pytestmark = pytest.mark.windows


def run_game(out, flags, *command):
    return wine.run(wine.CRASHCAM, "run", "--dir", wine.spelt(out), *product.SMALL, *flags, "--", *command)


def test_timeout_reports_and_then_kills_a_launchers_game(out, tmp_path):
    result = run_game(out, ["--timeout", "6s"], wine.spelt(wine.program("windows_launcher")), "narrow",
                      wine.spelt(wine.program("pixels_game")), "--dir", "unused",
                      *product.at(11, f"await:{wine.spelt(tmp_path)}/never"))
    # The game held our pipes, so it has gone.
    report = product.only_report(out)
    assert (result.returncode, report["reason"]) == (124, "timeout") and "still there" not in result.stderr
    assert "pixels_game.exe" in [frame["module"] for thread in report["threads"] for frame in thread["frames"]]
    report.clip.assert_ends_at(10)


def test_tool_is_no_hang_while_its_window_answers(out):
    result = run_game(out, ["--hang", "1500ms", "--kill-on-hang"], wine.spelt(wine.program("tool_window")), 3500)
    assert (result.returncode, result.stdout, product.only_report(out)["reason"]) == (124, "stuck\n", "hang")


def test_window_is_asked_to_close_before_any_kill(out):
    result = run_game(out, ["--timeout", "4s"], wine.spelt(wine.program("tool_window")), 600000)
    assert (result.returncode, result.stdout, product.only_report(out)["reason"]) == (124, "asked\n", "timeout")


def test_matched_line_has_a_report_with_the_files_of_a_pattern(out, tmp_path):
    (tmp_path / "Game-1.LOG").write_text("dated")
    (tmp_path / "game-1.log1").write_text("no")
    flags = ["--save-on-log", "^(script|lua) error [[:digit:]]{1,3}$", "--after", "1m", "--program", "caves",
             "--attach", wine.spelt(tmp_path / "game-*.log")]
    lines = product.at(5, "say:lua error 1234", "say:lua error 7", "say:lua error 12")
    result = run_game(out, flags, wine.spelt(wine.program("pixels_game")), "--dir", "unused", "--frames", 20,
                      "--end", "stop", *lines)
    report = product.only_report(out)
    assert result.returncode == 0
    assert (report["reason"], report["title"], report["program"]) == ("log", "lua error 7", "caves")
    assert [(report.folder / file["file"]).read_text() for file in report["attachments"]] == ["dated"]
    report.clip.assert_ends_at(20)
    wrong = run_game(out, ["--save-on-log", "(open"], "cmd")
    assert wrong.returncode == 125 and "(open is not a POSIX" in wrong.stderr


@pytest.mark.parametrize("end, reason, title", [("kill:1", "crash", "Killed from outside"),
                                                ("exit:1", "exit", "Exit with status 1")])
def test_task_managers_kill_is_told_from_a_crash_and_keeps_its_clip(out, end, reason, title):
    wine.run(wine.program("pixels_game"), "--dir", wine.spelt(out), *product.SMALL_LINKED, "--frames", 10, "--end", end)
    report = product.only_report(out)
    assert (report["reason"], report["exit_code"], report["title"]) == (reason, 1, title)
    report.clip.assert_ends_at(10)
