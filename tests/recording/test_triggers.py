"""Saves, crash hooks, snapshots and hangs."""
import os
import shutil
import signal
import time
from pathlib import Path

import pytest

from support.clip import Clip
from support.product import (BUILD, CRASHCAM, SMALL, Result, at, number, only_report, pixels_game, read_until, reports,
                             run, said, settled_reports, start, wait_for)


@pytest.mark.sanitize
@pytest.mark.tsan
def test_save_makes_a_report_and_recording_goes_on_without_a_gap(out):
    game = run(*pixels_game(out, "--fps", 20, "--frames", 30, *at(1, "ready"), *at(10, "save"), *at(20, "save:0")))
    first, second, crash = settled_reports(out)
    assert [report["reason"] for report in (first, second, crash)] == ["manual", "manual", "crash"]
    assert said(game.stdout, "save") == [f"{Result.OK} {first.folder}/clip.mp4", f"{Result.OK} "]
    assert crash["id"] == said(game.stdout, "id")[0] and len({first["id"], second["id"], crash["id"]}) == 3
    first.clip.assert_ends_at(9, fps=20)
    assert {10, 11, 12} & set(crash.clip.numbers) and {20, 21, 22} & set(crash.clip.numbers)
    assert crash.clip.numbers[:len(first.clip.numbers)] == first.clip.numbers


def test_save_just_before_a_clean_stop_is_made(out):
    run(*pixels_game(out, "--frames", 20, "--end", "save:0"))
    assert only_report(out)["reason"] == "manual"


def test_flood_of_saves_is_bounded_and_each_is_answered(out):
    game = run(*pixels_game(out, "--frames", 10, "--end", "save", *at(10, *["save:0"] * 200), keep_reports=500))
    assert said(game.stdout, "save")[-1].endswith("/clip.mp4")
    assert 1 <= len(settled_reports(out)) < 50


@pytest.mark.parametrize("launched", [False, True])
def test_save_command_reaches_a_running_game(out, tmp_path, launched):
    launcher = [CRASHCAM, "run", "--dir", out, *SMALL, "--"] if launched else []
    with start(*launcher, *pixels_game(out, "--frames", 21, "--end", "stop",
                                       *at(21, "ready", f"await:{tmp_path}/go"))) as game:
        read_until(game, "awaiting")
        saved = run(CRASHCAM, "save", "--dir", out)
        (tmp_path / "go").touch()
    report = only_report(out)
    assert (saved.returncode, saved.stdout, report["reason"]) == (0, f"{report.folder}/clip.mp4\n", "manual")
    report.clip.assert_ends_at(20)
    idle = run(CRASHCAM, "save", "--dir", out)
    assert idle.returncode == 1 and "no game is being recorded" in idle.stderr


@pytest.mark.sanitize
@pytest.mark.parametrize("launched", [False, True])
@pytest.mark.parametrize("end", ["segv", "stop"])
def test_report_crash_gives_one_report_whatever_follows(out, launched, end):
    launcher = [CRASHCAM, "run", "--dir", out, *SMALL, "--"] if launched else []
    game = run(*launcher, *pixels_game(out, "--frames", 40, "--end", end, *at(21, "report_crash"),
                                       *at(35, "report_crash")))
    report = only_report(out)
    assert said(game.stdout, "report_crash") == [f"{Result.OK} {report.folder}/clip.mp4"] * 2
    assert (report["reason"], report["id"]) == ("crash", said(game.stdout, "id")[0])
    report.clip.assert_ends_at(20)
    if launched:
        assert game.returncode == (139 if end == "segv" else 1)


def test_signal_handler_example_gets_its_clip(out):
    game = run(BUILD / "bin/example_signal_handler", out)
    report = only_report(out)
    assert (game.returncode, game.stdout) == (-signal.SIGSEGV, f"{report.folder}/clip.mp4\n")
    assert report["signal"] == "SIGSEGV"
    assert report.clip.last_frame.rgb(0.5, 0.5) == pytest.approx([232] * 3, abs=12)


def test_report_crash_times_out_when_the_recorder_does_not_answer(out, tmp_path):
    with start(*pixels_game(out, "--frames", 21, *at(21, "ready", f"await:{tmp_path}/go", "report_crash:200"))) as game:
        recorder = int(read_until(game, "recorder"))
        os.kill(recorder, signal.SIGSTOP)
        (tmp_path / "go").touch()
        answer = read_until(game, "report_crash")
    os.kill(recorder, signal.SIGCONT)
    assert number(answer) == Result.TIMEOUT
    only_report(out).clip.assert_ends_at(21)


def test_snapshot_is_never_torn_or_stale(out, tmp_path):
    snapshot = tmp_path / "now.mp4"
    run(*pixels_game(tmp_path / "out", "--frames", 5, "--size", "200x200", snapshot_path=snapshot))
    only_report(out)
    shutil.rmtree(out)
    assert snapshot.exists()
    versions = []
    with start(*pixels_game(out, "--frames", 3000, *at(1, "ready"),
                            snapshot_path=snapshot, snapshot_ms=100, window_ms=60000)) as game:
        read_until(game, "start")
        while len(versions) < 8 and game.poll() is None:
            if snapshot.exists() and (data := snapshot.read_bytes()) not in versions:
                versions.append(data)
            time.sleep(0.001)
        game.kill()
    only_report(out)
    assert len(versions) == 8
    for data in versions:
        assert data[4:8] == b"ftyp" and data.index(b"mdat") - 4 + int.from_bytes(
            data[data.index(b"mdat") - 4:][:4], "big") == len(data)
    (tmp_path / "seen.mp4").write_bytes(versions[1])
    assert Clip(tmp_path / "seen.mp4").numbers[0] == 1
    assert Clip(snapshot).numbers == only_report(out).clip.numbers
    assert sorted(path.name for path in tmp_path.iterdir()) == ["now.mp4", "out", "seen.mp4"]


@pytest.mark.sanitize
def test_each_hang_is_reported_once(out, tmp_path):
    script = [*at(1, "ready"), *at(11, f"await:{tmp_path}/1"), *at(21, f"await:{tmp_path}/2")]
    with start(*pixels_game(out, "--frames", 30, "--end", "stop", *script, hang_ms=1000)):
        wait_for(lambda: reports(out), "the first report")
        time.sleep(1.3)
        (tmp_path / "1").touch()
        wait_for(lambda: len(reports(out)) > 1, "the second report")
        (tmp_path / "2").touch()
    first, second = settled_reports(out)
    assert first["reason"] == second["reason"] == "hang"
    first.clip.assert_ends_at(10)
    second.clip.assert_ends_at(20)
    assert first["clip"]["frozen_ms"] >= 1000


@pytest.mark.parametrize("excuse", [
    at(1, "sleep:1600"), at(10, "load:1600"), [*at(10, "pause:1", "sleep:1600", "pause:0")],
    [*at(10, "resize:0x0"), *at(11, "sleep:1600", "resize:640x360")]],
    ids=["before the first frame", "heartbeat", "paused", "minimised"])
def test_excused_silence_is_no_hang(out, excuse):
    run(*pixels_game(out, "--frames", 20, "--end", "stop", *at(1, "ready"), *excuse, hang_ms=800))
    assert settled_reports(out) == []


def test_game_under_a_debugger_does_not_hang(out):
    game = pixels_game(out, "--frames", 20, "--end", "stop", *at(1, "ready"), *at(10, "sleep:1600"), hang_ms=800)
    assert run("strace", "-o", "/dev/null", *game).returncode == 0
    assert settled_reports(out) == []


@pytest.mark.parametrize("recorder_too", [False, True])
def test_frozen_game_does_not_hang_and_recording_goes_on(out, recorder_too):
    with start(*pixels_game(out, "--frames", 60, *at(1, "ready"), *at(10, "stats"), hang_ms=800)) as game:
        read_until(game, "recorder")
        frozen = [int(read_until(game, "recorder")), game.pid][not recorder_too:]
        for pid in frozen:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(3.5 if recorder_too else 1.6)
        for pid in frozen:
            os.kill(pid, signal.SIGCONT)
    report = only_report(out)
    assert (report["reason"], report["notes"], report.clip.numbers[0]) == ("crash", [], 1)
    report.clip.assert_ends_at(60)


@pytest.mark.parametrize("launched", [False, True])
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM"])
def test_killing_a_hung_game_adds_its_end_to_the_hangs_report(out, tmp_path, name, launched):
    launcher = [CRASHCAM, "run", "--dir", out, *SMALL, "--hang", "800ms", "--"] if launched else []
    script = [*at(1, "ready"), *at(11, f"await:{tmp_path}/never")]
    with start(*launcher, *pixels_game(out, *script, hang_ms=800)) as game:
        recording = read_until(game, "id")
        wait_for(lambda: reports(out), "the hang report")
        children = Path(f"/proc/{game.pid}/task/{game.pid}/children").read_text().split()
        os.kill(int(children[0]) if launched else game.pid, signal.Signals[name])
        report = only_report(out)
    assert (report["reason"], report["signal"], report["recording_id"]) == ("hang", name, recording)
    assert game.returncode == (128 + signal.Signals[name] if launched else -signal.Signals[name])


@pytest.mark.parametrize("then", [at(11, "segv"), at(15, "kill")], ids=["faults", "recovers and is killed"])
def test_death_that_is_not_the_end_of_the_hang_has_its_own_report(out, tmp_path, then):
    with start(*pixels_game(out, *at(1, "ready"), *at(11, f"await:{tmp_path}/go"), *then, hang_ms=800)):
        wait_for(lambda: reports(out), "the hang report")
        (tmp_path / "go").touch()
    assert [report["reason"] for report in settled_reports(out)] == ["hang", "crash"]


@pytest.mark.parametrize("call", ["save:0", "report_crash:0"])
def test_report_has_the_tags_of_its_call(out, call):
    script = at(5, "tag:changed=before", "tag:removed=before", call, "tag:changed=after", "tag:removed", "tag:new=1")
    run(*pixels_game(out, "--frames", 6, "--end", "stop", *script))
    assert only_report(out)["tags"] == {"changed": "before", "removed": "before"}


def test_saves_in_a_row_each_have_their_own_tags(out):
    calls = [call for level in range(4) for call in (f"tag:level={level}", "save:0")]
    run(*pixels_game(out, "--frames", 6, "--end", "stop", *at(5, *calls)))
    assert sorted(report["tags"]["level"] for report in settled_reports(out)) == ["0", "1", "2", "3"]


def test_retention_waits_for_on_report(out, tmp_path):
    script = tmp_path / "slow"
    script.write_text(f'#!/bin/sh\nuntil [ -e {tmp_path}/go ]; do sleep 0.05; done\n'
                      f'cat "$1/report.json" >/dev/null && echo whole >>{tmp_path}/seen\n')
    script.chmod(0o755)
    game = pixels_game("unused", "--frames", 6, "--end", "stop", *at(5, "save", "save", "save", "say:saved"))
    with start(CRASHCAM, "run", "--dir", out, *SMALL, "--keep", 1, "--on-report", script, "--", *game) as command:
        read_until(command, "saved")
        (tmp_path / "go").touch()
    assert (tmp_path / "seen").read_text() == "whole\n" * 3 and len(reports(out)) == 1


@pytest.mark.parametrize("content, result", [("forty hours of progress", Result.OPTION_SNAPSHOT_PATH), ("", Result.OK)])
def test_snapshot_never_costs_a_file_that_is_not_ours(out, tmp_path, content, result):
    (tmp_path / "save.dat").write_text(content)
    game = run(*pixels_game(out, "--frames", 3, "--end", "stop", snapshot_path=tmp_path / "save.dat"))
    assert number(said(game.stdout, "start")[0]) == result
    assert [path.read_text() for path in tmp_path.glob("save.dat")] == [content] * bool(content)


@pytest.mark.parametrize("end", [["discard", "stop"], ["segv"]])
def test_file_that_appears_at_the_snapshots_path_is_left_alone(out, tmp_path, end):
    script = at(1, "pause:1", "ready", f"await:{tmp_path}/save.dat", "pause:0")
    with start(*pixels_game(out, *script, *at(20, *end), snapshot_path=tmp_path / "save.dat")) as game:
        read_until(game, "awaiting")
        (tmp_path / "save.dat").write_text("progress")
    settled_reports(out)
    assert (tmp_path / "save.dat").read_text() == "progress"
