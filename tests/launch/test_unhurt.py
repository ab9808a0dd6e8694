"""Limits, closed streams and valgrind hurt neither the game nor its report, and what is printed stays true."""
import subprocess

import pytest

from support.product import CRASHCAM, SMALL, only_report, pixels_game, run, said, settled_reports

MIB = 1 << 20


def shell(out, script, *flags, **options):
    return run(CRASHCAM, "run", "--dir", out, *SMALL, *flags, "--", "sh", "-c", script, **options)


@pytest.mark.parametrize("limit", ["fsize=0", f"as={24 * MIB}", f"data={MIB}", "nofile=4", "nofile=6", "nproc=1",
                                   "stack=65536"])
def test_no_limit_kills_a_linked_game(out, limit):
    result = run("prlimit", f"--{limit}", *pixels_game(out, "--size", "160x90", "--frames", 10, "--end", "stop"))
    assert result.returncode == 0 and said(result.stdout, "start"), result.stderr


@pytest.mark.parametrize("limit", [f"fsize={10 * MIB}", "fsize=0:", f"as={100 * MIB}:", f"data={20 * MIB}:",
                                   "nofile=8:", "stack=131072:"])
def test_limit_of_the_game_does_not_cost_the_report(out, limit):
    run("prlimit", f"--{limit}", *pixels_game(out, "--frames", 30))
    report = only_report(out)
    assert report["signal"] == "SIGSEGV" and report.clip.numbers


def test_file_size_limit_does_not_cost_the_report_of_a_game_that_dies_before_its_recorder_is_up(out, tmp_path):
    slow = tmp_path / "recorder"
    slow.write_text(f'#!/bin/sh\nsleep 0.2\nexec "{CRASHCAM}" "$@"\n')
    slow.chmod(0o755)
    run("prlimit", "--fsize=1000000:", *pixels_game(out, "--frames", 1), env={"CRASHCAM_RECORDER": slow})
    assert only_report(out).clip.numbers == [1]


def test_run_survives_a_log_past_the_file_size_limit(out, tmp_path):
    with open(tmp_path / "log", "w") as log:
        result = run("prlimit", "--fsize=100:", CRASHCAM, "run", "--dir", out, "--log", "--", "sh", "-c",
                     "seq 1000; exit 3", stdout=log)
    assert (result.returncode, only_report(out)["marks"][-1]["text"]) == (3, "1000")


def test_start_under_valgrind_succeeds_and_ends_cleanly(out):
    result = run("valgrind", "--tool=none", *pixels_game(out, "--frames", 2, "--end", "stop"))
    assert said(result.stdout, "start")[0].startswith("0 ") and settled_reports(out) == []


def test_streams_that_lead_to_one_place_keep_their_order(out):
    result = shell(out, "for n in $(seq 50); do echo $n; echo $n >&2; done", "--log", stderr=subprocess.STDOUT)
    assert result.stdout.split()[:100] == [str(n // 2) for n in range(2, 102)]


def test_log_works_with_every_stream_closed(out):
    result = run("sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", CRASHCAM, "run", "--dir", out, "--log", "--", "sh", "-c",
                 "echo one; echo two >&2; test -e /proc/$$/fd/0 || exit 3")
    assert (result.returncode, sorted(mark["text"] for mark in only_report(out)["marks"])) == (3, ["one", "two"])


def test_line_without_a_newline_is_stamped_when_it_was_written(out):
    shell(out, "printf loading; sleep 1; exit 3", "--log")
    assert only_report(out)["marks"][0]["before_ms"] >= 500


def test_output_and_failure_of_on_report_are_shown_bounded_and_printable(out, tmp_path):
    script = tmp_path / "tell"
    script.write_text("#!/bin/sh\nprintf '\\033]0;x\\007first\\n'; seq 50000; printf 'no token' >&2; exit 7\n")
    script.chmod(0o755)
    lines = shell(out, "exit 3", "--on-report", script).stderr.splitlines()
    assert len(lines) < 50 and all(line.isprintable() for line in lines) and lines[1].endswith("first")
    assert lines[-2].endswith("--on-report: no token") and lines[-1].endswith("failed with status 7")
