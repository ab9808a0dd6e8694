"""A recording over encoders that are absent, odd or broken. stand_in.c plays them, inside the real recorder."""
import shlex
import signal

import numpy as np
import pytest

from support.browser import play_clip
from support.product import CRASHCAM, State, number, only_report, program, rings, run, said, settled_reports, wait_for

# The stand-in counts the two trial frames too.
TRIAL = 2


def stand_in(**rows):
    return {"LD_PRELOAD": program("libencoder_stand_in.so"), **{f"STAND_IN_{row}": how for row, how in rows.items()}}


@pytest.fixture
def record(out, tmp_path):
    """Runs a game at 30 fps, so that every frame is captured, and returns its output."""
    def record(frames, *script, **rows):
        # A recorder starts with LD_PRELOAD removed, so the stand-in goes in by a wrapper.
        wrapper = tmp_path / "recorder"
        variables = shlex.join(f"{name}={value}" for name, value in stand_in(**rows).items())
        wrapper.write_text(f'#!/bin/sh\nexec env {variables} {shlex.quote(str(CRASHCAM))} "$@"\n')
        wrapper.chmod(0o700)
        result = run(program("pixels_game"), "--dir", out, "--size", "320x180", "--set", "width=320", "--set",
                     "height=180", "--fps", 30, "--frames", frames, *script, env={"CRASHCAM_RECORDER": wrapper})
        assert result.returncode in (0, -signal.SIGSEGV) and result.stderr == "", result
        return result.stdout
    return record


def assert_noted(report, *words):
    assert any(all(word in note for word in words) for note in report["notes"]), report["notes"]


def assert_x264_took_over(report, last_frame, *words):
    assert report["clip"]["encoder"] == "libx264"
    assert_noted(report, "h264_nvenc", *words)
    report.clip.assert_ends_at(last_frame, fps=30)


def test_absent_hardware_is_probed_in_silence(out):
    result = run(CRASHCAM, "doctor")
    assert "h264_nvenc" in result.stdout and result.stderr == ""


def test_hardware_that_works_is_used(out, record):
    record(15, "--at", "1:ready", h264_vaapi="works")
    report = only_report(out)
    assert report["clip"]["encoder"] == "h264_vaapi" and report["notes"] == []
    report.clip.assert_ends_at(15, fps=30)


def test_an_encoder_that_is_listed_but_cannot_open_gives_way(out, record):
    record(15, "--set", "encoder=h264_nvenc", h264_nvenc="unopenable")
    assert_x264_took_over(only_report(out), 15, "The driver is too old")


def test_an_encoder_that_fails_at_frame_100_gives_way_and_the_clip_plays_across_the_change(out, record):
    record(130, "--at", "1:ready", "--fps", 60, "--set", "fps=60", h264_nvenc=f"fail:{TRIAL + 100}")
    report = only_report(out)
    assert_x264_took_over(report, 130, "The device was lost")
    clip = report.clip
    assert clip.numbers[0] == 1 and clip.times[99] in clip.keyframe_times
    before, after = 98, len(clip.times) - 2
    played = play_clip(clip.path, seek_to=[clip.times[i] + 0.002 for i in (after, before)])
    assert played.ended and played.numbers == [clip.numbers[after], clip.numbers[before]]


def test_an_encoder_that_crashes_the_recorder_gives_way(out, record):
    record(60, "--at", "1:ready", "--set", "fragmented=1", h264_nvenc=f"crash:{TRIAL + 21}")
    report = only_report(out)
    assert_x264_took_over(report, 60)
    assert report.clip.numbers[0] == 1 and len(report.clip.numbers) > 40


def test_an_encoder_that_never_returns_gives_way(out, record):
    record(150, "--at", "1:ready", h264_nvenc=f"hang:{TRIAL + 21}")
    report = only_report(out)
    assert_x264_took_over(report, 150)
    assert report.clip.numbers[0] == 1 and report.clip.numbers[19] < 30


def test_a_game_that_dies_while_its_encoder_hangs_keeps_its_last_frame(out, record):
    record(20, "--at", "1:ready", h264_nvenc=f"hang:{TRIAL + 11}")
    report = only_report(out)
    assert_x264_took_over(report, 20)
    assert (report["reason"], report.clip.numbers[0]) == ("crash", 1)


def test_an_encoder_that_never_finishes_opening_gives_way(out, record):
    record(10, h264_nvenc="stuck")
    assert_x264_took_over(only_report(out), 10)


def test_the_only_encoder_gets_a_second_chance(out, record):
    record(45, "--at", "1:ready", libx264=f"crash:{TRIAL + 31}")
    report = only_report(out)
    assert_noted(report, "libx264")
    report.clip.assert_ends_at(45, fps=30)
    assert report.clip.numbers[0] == 1


def test_when_the_last_encoder_fails_the_footage_so_far_is_kept(out, record):
    record(40, "--at", "1:ready", libx264=f"fail:{TRIAL + 11}")
    report = only_report(out)
    assert_noted(report, "libx264", "The device was lost")
    assert len(report.clip.numbers) == 10 and report.clip.numbers[0] == 1


def test_a_slow_encoder_drops_frames_evenly_and_the_clip_still_ends_at_the_crash(out, record):
    record(90, "--at", "1:ready", h264_nvenc="slow:70")
    report = only_report(out)
    report.clip.assert_ends_at(90, fps=30)
    assert report["clip"]["encoder"] == "h264_nvenc"
    assert report["dropped_frames"] > 20 and np.diff(report.clip.numbers).max() <= 6, report.clip.numbers


def test_frames_that_the_encoder_holds_are_in_each_cut(out, record):
    record(30, "--at", "1:ready", "--at", "16:save", h264_videotoolbox="hold")
    saved, crashed = settled_reports(out)
    assert (saved.clip.numbers[-1], crashed.clip.numbers[-1]) == (15, 30)
    assert crashed.clip.numbers[:len(saved.clip.numbers)] == saved.clip.numbers
    assert crashed["clip"]["encoder"] == "h264_videotoolbox"


def test_frames_that_the_encoder_holds_are_in_a_hang_report(out, record):
    record(10, "--at", "1:ready", "--set", "hang_ms=1000", "--end", "sleep:2000", h264_videotoolbox="hold")
    report = only_report(out)
    assert (report["reason"], report.clip.numbers[-1]) == ("hang", 10)


def test_an_encoder_that_ignores_forced_keyframes_still_gives_the_window(out, record):
    record(25, "--at", "1:ready", "--fps", 10, "--set", "window_ms=1000", "--set", "keyframe_ms=500", h264_amf="deaf")
    clip = only_report(out).clip
    clip.assert_ends_at(25, fps=10)
    assert 1 <= clip.times[-1] < 1.8 and len(clip.keyframe_times) >= 2


def test_the_byte_cap_holds_when_the_encoder_overshoots_by_65_percent(out, record):
    cap = 500 * 1000 // 8 * 2
    record(60, "--at", "1:ready", "--noise", "--set", "bitrate_kbps=500", "--set", "keyframe_ms=300", "--set",
           f"max_clip_bytes={cap}", h264_nvenc="spend:165")
    clip = only_report(out).clip
    assert cap / 2 < clip.path.stat().st_size <= cap
    assert clip.numbers[0] > 1 and clip.numbers[-1] == 60


def test_hardware_with_none_present_turns_recording_off_and_says_so(out, record):
    output = record(10, "--set", "encoder=hardware", "--at", "2:ready")
    assert number(said(output, "state")[0]) == State.OFF
    assert "no hardware H.264 encoder" in said(output, "last_error")[0]
    wait_for(lambda: not rings(out), "the recorder to finish")
    report = only_report(out)
    assert report["clip"] is None and "no hardware H.264 encoder" in report["problem"]
