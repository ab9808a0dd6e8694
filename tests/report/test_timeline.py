"""Marks, tags, log lines and attached files, from a real game to its report."""
import os
import signal

import pytest

from support.product import (CRASHCAM, SMALL, SMALL_LINKED, only_report, program, read_until, reports, rings, run, said,
                             start, wait_for)

GAME = program("pixels_game")


def at(*steps):
    return [word for step in steps for word in ("--at", step)]


def texts(report, category):
    return [mark["text"] for mark in report["marks"] if mark["category"] == category]


@pytest.mark.sanitize
def test_text_is_repaired_cut_and_counted(out):
    invalid = os.fsdecode(b"caf\xe9 \xf0\x9f")
    game = run(GAME, "--dir", out, *SMALL_LINKED, "--frames", 20,
               *at("1:ready", f"5:mark:{invalid}", "6:mark:x" + "é" * 300, '7:mark:"quoted"\\\n\x01',
                   f"8:tag:name={invalid}", "8:tag:long=" + "v" * 300, f"8:tag:{'k' * 33}=refused",
                   "9:tag:gone=soon", "10:tag:gone", "11:tag:level=1", "12:tag:level=2"))
    report = only_report(out)
    assert texts(report, "test") == ["caf� �", "x" + "é" * 219, '"quoted"\\\n\x01']
    assert (report["cut_marks"], report["dropped_marks"]) == (1, 0)
    assert report["tags"] == {"name": "caf� �", "long": "v" * 200, "level": "2"}
    assert said(game.stdout, "tag").count("14") == 1


def test_a_mark_falls_between_the_frames_around_it_even_after_a_long_stall(out):
    run(GAME, "--dir", out, *SMALL_LINKED, "--frames", 40,
        *at("1:ready", "10:mark:10", "20:sleep:2500", "30:mark:30"))
    report = only_report(out)
    frames = list(zip(report.clip.numbers, report.clip.times))
    for mark in report["marks"]:
        before = max(time for number, time in frames if number < int(mark["text"]))
        after = min(time for number, time in frames if number >= int(mark["text"]))
        assert before * 1000 - 1 <= mark["at_ms"] <= after * 1000 + 1
    first, second = report["marks"]
    assert (first["before_ms"] - second["before_ms"]) - (second["at_ms"] - first["at_ms"]) >= 490


def test_a_flood_of_marks_keeps_the_newest_and_counts_the_rest(out):
    flood = [f"{2 + number // 400}:mark:{number} {'x' * 100}" for number in range(8000)]
    run(GAME, "--dir", out, *SMALL_LINKED, "--frames", 25, *at("1:ready", *flood))
    report = only_report(out)
    kept = [int(text.split()[0]) for text in texts(report, "test")]
    assert kept == sorted(set(kept)) and kept[-1000:] == list(range(7000, 8000)) and len(kept) <= 2000
    assert len(kept) + report["dropped_marks"] == 8000


def test_marks_tags_and_files_outlive_a_wrap_of_the_log_and_a_recovery(out, tmp_path):
    log = tmp_path / os.fsdecode(b"caf\xe9.log")
    log.write_text("the log")
    chatter = [f"{frame}:say:" + "\n".join(["x" * 400] * 20) for frame in range(3, 93)]
    script = at("1:ready", "2:tag:level=caves", "2:mark:at the start", f"2:attach:{log}", "2:say:the first line",
                *chatter, "100:say:the last line")

    def ring_wrapped():
        data = rings(out)[0].read_bytes()
        return b"the last line" in data and b"the first line" not in data and b"caves" in data

    with open(tmp_path / "terminal", "w") as terminal:
        launcher = start(CRASHCAM, "run", "--dir", out, *SMALL, "--log", "--window", "1s", "--keyframe", "200ms", "--",
                         GAME, "--dir", out, "--frames", 3000, *script, stdout=terminal, stderr=terminal)
    try:
        wait_for(lambda: rings(out) and ring_wrapped(), "the log to wrap")
        printed = (tmp_path / "terminal").read_text()
        recorder = int(said(printed, "recorder")[0])
        os.kill(recorder, signal.SIGSTOP)
    finally:
        os.killpg(launcher.pid, signal.SIGKILL)
        launcher.wait()
    os.kill(recorder, signal.SIGKILL)
    wait_for(lambda: run(CRASHCAM, "recover", "--dir", out).returncode == 0 and reports(out), "the recovery")
    report = only_report(out)
    assert (report["id"], report["reason"], report["tags"]) == (*said(printed, "id"), "recovered", {"level": "caves"})
    assert texts(report, "test") == ["at the start"] and report["marks"][0]["at_ms"] < 0
    assert texts(report, "stdout")[-1] == "the last line"
    assert (report.folder / report["attachments"][0]["file"]).read_text() == "the log"


def test_a_file_is_copied_as_it_is_at_each_cut(out, tmp_path):
    log, pipe, go = tmp_path / "game.log", tmp_path / "pipe", tmp_path / "go"
    os.mkfifo(pipe)
    log.write_text("first")
    with start(CRASHCAM, "run", "--dir", out, *SMALL, "--attach", "game.log", "--", GAME, "--dir", out, "--frames", 20,
               *at("1:ready", "2:attach:pipe", "10:save", f"11:await:{go}"), cwd=tmp_path) as game:
        read_until(game, "awaiting")
        log.write_text("second")
        go.touch()
        game.communicate(timeout=60)
    assert [(report.folder / "files/game.log").read_text() for report in reports(out)] == ["first", "second"]
    copied, refused = reports(out)[1]["attachments"]
    assert copied == {"name": "game.log", "file": "files/game.log", "bytes": 6, "problem": None}
    assert refused["file"] is None and refused["problem"].startswith("cannot read it")


@pytest.mark.sanitize
def test_each_line_of_output_is_a_mark_and_still_reaches_the_terminal(out):
    script = r"""printf 'one\r\nbad \377\n'; printf '\033[31mred\033[0m\nno line end' >&2
                 exec "$0" --dir "$1" --frames 10 --at 1:ready --at '10:say:last words' """
    result = run(CRASHCAM, "run", "--dir", out, *SMALL, "--log", "--", "sh", "-c", script, GAME, out)
    report = only_report(out)
    assert result.stdout.startswith("one\nbad �\n") and result.stderr.startswith("\033[31mred")
    assert texts(report, "stdout") == result.stdout.splitlines() and "last words" in texts(report, "stdout")
    assert texts(report, "stderr") == ["red", "no line end"]


@pytest.mark.timing
def test_a_hundred_thousand_lines_a_second_cost_no_video(out, tmp_path):
    frames, lines_a_frame = 90, 1700
    lines = [str(number) for number in range(frames * lines_a_frame)]
    steps = [f"{frame + 1}:say:" + "\n".join(lines[frame * lines_a_frame:][:lines_a_frame]) for frame in range(frames)]
    with open(tmp_path / "terminal", "w") as terminal:
        run(CRASHCAM, "run", "--dir", out, *SMALL, "--log", "--", GAME, "--dir", out, "--frames", frames,
            *at("1:ready", *steps), stdout=terminal)
    printed = (tmp_path / "terminal").read_text().splitlines()
    assert printed[-len(lines):] == lines
    report = only_report(out)
    report.clip.assert_ends_at(frames)
    assert report["dropped_frames"] == 0 and report.clip.numbers[0] == 1 and len(report.clip.numbers) >= 43
    assert len(lines) / report.clip.times[-1] > 95000
    assert texts(report, "stdout")[-1000:] == lines[-1000:]
    assert len(report["marks"]) + report["dropped_marks"] == len(printed)
