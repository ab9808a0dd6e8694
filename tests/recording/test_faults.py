"""The clip survives a recorder, a disk and a channel in trouble."""
import os
import signal
import time
from pathlib import Path

import pytest

from support.product import (CRASHCAM, ROOT, SMALL, Result, State, at, is_running, journal, number, only_report,
                             pixels_game, program, read_until, reports, rings, run, said, settled_reports, start,
                             wait_for)


def kill(pid):
    os.kill(pid, signal.SIGKILL)
    wait_for(lambda: not is_running(pid), "a process to die")


def leave_a_ring(out, tmp_path):
    """Game and recorder die together after frame 30, which has reached the ring. Returns the recording's id."""
    with start(*pixels_game(out, *at(1, "ready", "tag:build=7"), *at(31, "save", f"await:{tmp_path}/never"))) as game:
        recording, recorder = read_until(game, "id"), int(read_until(game, "recorder"))
        read_until(game, "awaiting")
        wait_for(lambda: b'"build"' in rings(out)[0].read_bytes(), "the tag to reach the ring")
        game.send_signal(signal.SIGSTOP)
        kill(recorder)
        game.kill()
    return recording


@pytest.fixture
def troubled_disk(tmp_path):
    """The environment for a recorder whose disk is full while tmp_path/full exists, and busy while busy does."""
    wrapper = tmp_path / "recorder"
    wrapper.write_text(f'#!/bin/sh\nLD_PRELOAD="{program("libdisk_shim.so")}" exec "{CRASHCAM}" "$@"\n')
    wrapper.chmod(0o755)
    return {"CRASHCAM_RECORDER": wrapper, "DISK_FULL_WHILE": tmp_path / "full", "DISK_BUSY_WHILE": tmp_path / "busy"}


@pytest.mark.sanitize
def test_recorder_that_is_stopped_then_killed_is_replaced_and_no_footage_is_lost(out, tmp_path):
    script = [*at(1, "ready"), *at(21, f"await:{tmp_path}/1"),
              *at(110, "stats", f"await:{tmp_path}/2", "save", "stats")]
    with start(*pixels_game(out, "--frames", 130, *script)) as game:
        recorder = int(read_until(game, "recorder"))
        read_until(game, "awaiting")
        assert run(CRASHCAM, "save", "--dir", out).returncode == 0
        os.kill(recorder, signal.SIGSTOP)
        (tmp_path / "1").touch()
        # The game gets here although nobody takes its frames.
        assert number(read_until(game, "state")) == State.STALLED and int(read_until(game, "dropped")) > 0
        kill(recorder)
        (tmp_path / "2").touch()
        assert (number(read_until(game, "state")), read_until(game, "restarts")) == (State.RECORDING, "1")
        assert "was started again" in read_until(game, "last_error")
    assert game.returncode == -signal.SIGSEGV
    crash = settled_reports(out)[-1]
    crash.clip.assert_ends_at(130)
    assert crash.clip.numbers[0] == 1 and any(100 <= frame < 110 for frame in crash.clip.numbers)
    assert crash["dropped_frames"] > 0


def test_recorder_is_started_again_a_bounded_number_of_times(out, tmp_path):
    script = [*at(1, "ready"), *at(10, "save")]
    for death in range(6):
        script += at(11 + death, "stats", f"await:{tmp_path}/{death}", "save")
    with start(*pixels_game(out, "--frames", 20, *script, *at(20, "stats"))) as game:
        read_until(game, "save")
        for death in range(6):
            kill(int(read_until(game, "recorder")))
            (tmp_path / str(death)).touch()
        assert number(read_until(game, "save")) == Result.RECORDER_FAILED
        assert (number(read_until(game, "state")), read_until(game, "restarts")) == (State.FAILED, "5")
        assert "died 6 times" in read_until(game, "last_error")
    assert run(CRASHCAM, "recover", "--dir", out).returncode == 0
    assert [report.clip.numbers[0] for report in reports(out) if report["reason"] == "recovered"] == [1]


@pytest.mark.sanitize
@pytest.mark.parametrize("by", ["the next start", "the command"])
def test_footage_is_recovered_when_both_died(out, tmp_path, by):
    recording = leave_a_ring(out, tmp_path)
    assert rings(out)[0].stat().st_mode & 0o077 == 0
    if by == "the command":
        assert run(CRASHCAM, "recover", "--dir", out).returncode == 0
    else:
        run(*pixels_game(out, "--frames", 1, "--end", "stop"))
    [report] = [report for report in settled_reports(out) if report["reason"] == "recovered"]
    assert (report["id"], report["tags"]) == (recording, {"build": "7"})
    report.clip.assert_ends_at(30)


def test_live_ring_is_never_recovered(out, tmp_path):
    with start(*pixels_game(out, "--frames", 30, *at(10, "ready", "save", f"await:{tmp_path}/go"))) as game:
        recorder = int(read_until(game, "recorder"))
        read_until(game, "awaiting")
        assert run(CRASHCAM, "recover", "--dir", out).returncode == 0
        # Nor while only the game lives, which is about to start another recorder on it.
        game.send_signal(signal.SIGSTOP)
        kill(recorder)
        assert run(CRASHCAM, "recover", "--dir", out).returncode == 0
        assert [report["reason"] for report in reports(out)] == ["manual"] and len(rings(out)) == 1
        game.kill()
    assert run(CRASHCAM, "recover", "--dir", out).returncode == 0
    [report] = [report for report in settled_reports(out) if report["reason"] == "recovered"]
    report.clip.assert_ends_at(9)


@pytest.mark.parametrize("obstacle", ["a file", "a dangling link", "read-only"])
def test_directory_that_cannot_take_reports_is_an_error_at_the_start(out, obstacle):
    out.mkdir()
    wrapper = []
    if obstacle == "a file":
        (out / "reports").touch()
    elif obstacle == "a dangling link":
        (out / "reports").symlink_to(out / "gone/reports")
    else:
        (out / "reports").mkdir(0o555)
        # In a user namespace with no mapping, even root is bound by the mode.
        wrapper = ["unshare", "--user"]
    game = run(*wrapper, *pixels_game(out, "--frames", 1, "--end", "stop"))
    assert number(said(game.stdout, "start")[0]) == Result.DIRECTORY
    command = run(*wrapper, CRASHCAM, "run", "--dir", out, "--", "echo", "started")
    assert (command.returncode, command.stdout) == (125, "") and f"{out}/reports" in command.stderr


def test_full_disk_is_named_and_the_next_save_works(out, tmp_path, troubled_disk):
    script = at(21, "ready", f"await:{tmp_path}/full", "save", "stats", f"await:{tmp_path}/room", "save")
    with start(*pixels_game(out, "--frames", 21, "--end", "stop", *script), env=troubled_disk) as game:
        read_until(game, "awaiting")
        (tmp_path / "full").touch()
        assert number(read_until(game, "save")) == Result.REPORT
        assert "No space left on device" in read_until(game, "last_error")
        assert list(out.glob("reports/*")) == []
        (tmp_path / "full").rename(tmp_path / "room")
        assert number(read_until(game, "save")) == Result.OK
    only_report(out).clip.assert_ends_at(20)


def test_crash_on_a_full_disk_keeps_the_ring_for_recovery(out, tmp_path, troubled_disk):
    game = pixels_game("unused", "--frames", 21, *at(21, f"await:{tmp_path}/full"))
    with start(CRASHCAM, "run", "--dir", out, *SMALL, "--", *game, env=troubled_disk) as command:
        read_until(command, "awaiting")
        wait_for(lambda: rings(out), "the ring")
        (tmp_path / "full").touch()
        stderr = command.communicate()[1]
    assert command.returncode == 139 and "No space left on device" in stderr and "crashcam recover" in stderr
    assert run(CRASHCAM, "recover", "--dir", out).returncode == 0
    only_report(out).clip.assert_ends_at(21)


def test_recording_begins_once_a_full_disk_has_room(out, tmp_path, troubled_disk):
    (tmp_path / "full").touch()
    with start(*pixels_game(out, "--frames", 60, *at(10, "ready", f"await:{tmp_path}/room"), keyframe_ms=100),
               env=troubled_disk) as game:
        assert "No space left on device" in read_until(game, "last_error")
        (tmp_path / "full").rename(tmp_path / "room")
    only_report(out).clip.assert_ends_at(60)


def test_busy_disk_does_not_stall_encoding(out, tmp_path, troubled_disk):
    script = [*at(1, "ready", f"await:{tmp_path}/busy"), *at(70, "settle")]
    with start(*pixels_game(out, "--frames", 70, *script, keyframe_ms=100), env=troubled_disk) as game:
        read_until(game, "awaiting")
        (tmp_path / "busy").touch()
        captured, dropped, encoded = (int(read_until(game, name)) for name in ("captured", "dropped", "encoded"))
    (tmp_path / "busy").unlink()
    assert captured == encoded + dropped and encoded > 16
    assert len(only_report(out).clip.numbers) >= encoded


def test_byte_cap_drops_the_oldest_footage(out):
    run(*pixels_game(out, "--frames", 120, "--noise", *at(1, "ready"), keyframe_ms=200, max_clip_bytes=200000))
    report = only_report(out)
    assert report["clip"]["bytes"] == report.clip.path.stat().st_size <= 200000
    assert report.clip.numbers[0] > 1
    report.clip.assert_ends_at(120)


def test_retention_keeps_the_newest_and_what_is_not_ours(out):
    (out / "reports/notes").mkdir(parents=True)
    game = run(*pixels_game(out, "--frames", 5, *at(5, *["save"] * 4), keep_reports=2))
    wait_for(lambda: not rings(out), "the recorder to finish")
    kept = sorted(path.name for path in (out / "reports").iterdir())
    assert len(kept) == 3 and kept[2] == "notes"
    assert kept[0] in said(game.stdout, "save")[-1] and kept[1].endswith(said(game.stdout, "id")[0])


@pytest.mark.sanitize
@pytest.mark.parametrize("launched", [False, True])
@pytest.mark.parametrize("fill", [0, 0xff, 1000])
def test_scribbled_channel_costs_only_what_was_still_in_it(out, fill, launched):
    launcher = [CRASHCAM, "run", "--dir", out, *SMALL, "--hang", "10s", "--"] if launched else []
    script = [*at(1, "ready", "tag:build=7", "mark:before"), *at(31, "save", f"scribble:{fill}", "sleep:300", "segv")]
    run(*launcher, *pixels_game(out, *script, hang_ms=10000))
    saved, crash = settled_reports(out)
    assert (crash["reason"], crash["tags"]) == ("crash", {"build": "7"})
    assert crash["dropped_frames"] == saved["dropped_frames"]
    assert [mark["text"] for mark in crash["marks"]] == ["before"]
    crash.clip.assert_ends_at(30)


def test_game_that_outlives_a_scribble_is_recorded_in_black(out):
    game = run(*pixels_game(out, "--frames", 40, *at(1, "ready"), *at(11, "save", "scribble:1000", "pause:0")))
    assert game.returncode == -signal.SIGSEGV
    frames = list(settled_reports(out)[-1].clip.frames())
    assert frames[0].number == 1 and frames[-1].luma.max() <= 20


def test_sixteen_games_share_one_directory(out):
    games = [start(*pixels_game(out, "--fps", 10, "--frames", 5 + i, "--size", "320x180", width=320, height=180))
             for i in range(16)]
    last_frames = {said(game.communicate()[0], "id")[0]: 5 + i for i, game in enumerate(games)}
    wait_for(lambda: len(reports(out)) == 16, "every report", timeout=60)
    assert {report["id"] for report in settled_reports(out)} == set(last_frames)
    for report in reports(out):
        report.clip.assert_ends_at(last_frames[report["id"]], fps=10)


@pytest.mark.timing
def test_recorder_memory_is_flat_and_small_at_the_defaults(out, tmp_path):
    def memory_kb(name):
        return int(Path(f"/proc/{recorder}/status").read_text().split(f"{name}:")[1].split()[0])

    script = ["--size", "1280x720", "--noise", "--fps", 30, "--journal", tmp_path / "journal", "--frames", 10000]
    with start(*pixels_game(out, *script, *at(1, "ready"), width=1280, height=720)) as game:
        recorder = int(read_until(game, "recorder"))
        sizes = []
        for frame in (45, 135):
            wait_for(lambda: len(journal(tmp_path / "journal")) > frame, "the game to go on", timeout=60)
            assert run(CRASHCAM, "save", "--dir", out).returncode == 0
            time.sleep(0.1)
            sizes.append((memory_kb("RssAnon"), rings(out)[0].stat().st_size))
        peak_kb = memory_kb("VmHWM")
        game.kill()
    settled_reports(out)
    assert peak_kb < 100_000 and sizes[1][0] - sizes[0][0] < 2000 and sizes[1][1] == sizes[0][1]


def test_short_torture(tmp_path):
    result = run(ROOT / "scripts/torture", "--rounds", 18, "--seed", 1, "--jobs", 2, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
