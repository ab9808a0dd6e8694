"""What an automated run needs: --timeout, --kill-on-hang, --save-on-log and --program."""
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
                 sh -c 'trap "ls {out}/reports >{tmp_path}/asked; exit" TERM; kill -STOP $$; sleep 600' &
                 echo stopped $!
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


def test_timeout_before_any_frame_still_has_stacks_and_a_reason(out):
    launcher = "/usr/bin/python3 -c 'import time; time.sleep(600)'; :"
    result = run(*under_run(out, "--timeout", "1s"), "sh", "-c", launcher)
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


@pytest.mark.sanitize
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
    (["--kill-on-hang"], "needs --hang"), (["--save-on-log", "ok", "--save-on-log", "(open"], "(open is not a POSIX"),
    (["--after", "2m"], "the most is 1m"), (["--program", "x" * 128], "127")], ids=lambda value: value[0])
def test_wrong_flag_is_named_before_the_game_starts(out, flags, words):
    result = run(*under_run(out, *flags), "echo", "started")
    assert (result.returncode, result.stdout) == (125, "") and words in result.stderr and not out.exists()


@pytest.mark.sanitize
@pytest.mark.tsan
def test_each_kind_of_line_makes_one_report_in_a_window(out):
    long = "ERROR: %s " + "very " * 60
    lines = ["fine", "\x1b[31mERROR: door 7 at 0x7ffe12ab (00007FF6A1B2C3D4)\x1b[0m", "no ERROR: here",
             "ERROR: door 12 at 0x5 (000001C2FFEE00AB)", "ERROR: window 7", "." * 1000 + "Panic", long % 1, long % 1000]
    result = run(*under_run(out, "--window", "10m", "--save-on-log", "^ERROR:", "--save-on-log", "(P|p)anic$"),
                 *pixels_game("unused", "--frames", 5, "--end", "stop", *at(5, *(f"say:{line}" for line in lines))))
    assert result.returncode == 0 and "\n".join(lines) in result.stdout
    assert titles(out) == ["." * 255, (long % 1)[:255], "ERROR: door 7 at 0x7ffe12ab (00007FF6A1B2C3D4)",
                           "ERROR: window 7"]


def test_line_makes_another_report_once_the_window_has_passed(out):
    run(*under_run(out, "--window", "1s", "--save-on-log", "lost"), "sh", "-c", "echo lost 1; sleep 2.5; echo lost 22")
    first, second = settled_reports(out)
    assert (first["title"], second["title"], first["fingerprint"]) == ("lost 1", "lost 22", second["fingerprint"])


def test_line_is_matched_whole_though_a_report_falls_into_it_and_it_has_no_end(out, tmp_path):
    script = f"printf 'first error\\nsecond err'; until [ -e {tmp_path}/go ]; do sleep 0.05; done; printf 'or, whole'"
    with start(*under_run(out, "--save-on-log", "error"), "sh", "-c", script):
        wait_for(lambda: reports(out), "the first report")
        (tmp_path / "go").touch()
    assert titles(out) == ["first error", "second error, whole"]


@pytest.mark.parametrize("frame, flags", [(10, ["--after", "1m"]), (30, [])], ids=["after", "last words"])
def test_line_has_its_report_though_the_game_dies(out, frame, flags):
    game = pixels_game("unused", "--frames", 40, *at(frame, "say:script error"), *at(30, "segv"))
    result = run(*under_run(out, "--save-on-log", "script error", *flags), *game)
    found = {report["reason"]: report for report in settled_reports(out)}
    assert (result.returncode, sorted(found)) == (139, ["crash", "log"])
    assert "script error" in [mark["text"] for mark in found["log"]["marks"]]
    found["log"].clip.assert_ends_at(29)


def test_slow_pattern_holds_up_no_output(out, tmp_path):
    (tmp_path / "lines").write_text(("a" * 2000 + "\n") * 5000 + "done 1\n")
    script = f"cat {tmp_path}/lines"
    with start(*under_run(out, "--save-on-log", r"^(a*)(a*)(a*)\1\2\3b"), "sh", "-c", script) as command:
        read_until(command, "done")
        stderr = command.communicate(timeout=60)[1]
    assert command.returncode == 0 and "lines were not looked at" in stderr


def test_flood_of_different_lines_is_bounded_and_named(out):
    result = run(*under_run(out, "--window", "1s", "--after", "1m", "--save-on-log", "."),
                 "printf", "%s\n", *"ghijklmnopqr")
    assert titles(out) == list("ghijklmn") and "4 lines that matched --save-on-log made no report" in result.stderr


def test_program_names_the_game_whatever_its_executable(out):
    run(*under_run(out, "--program", "Caves 洞"), *pixels_game("unused", "--frames", 5))
    assert only_report(out)["program"] == "Caves 洞"
