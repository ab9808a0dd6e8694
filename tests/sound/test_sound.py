"""Sound from a game that flashes and clicks, judged on the decoded clip."""
import os
import signal

import numpy as np
import pytest

from support.product import (CRASHCAM, only_report, program, read_until, reports, run, said, settled_reports, start,
                             wait_for)
from support.show import TOLERANCE, Show

BOTH_LAYOUTS = pytest.mark.parametrize("layout", [[], ["--set", "fragmented=1"]], ids=["plain", "fragmented"])


def game(out, frames, *script):
    return [program("sound_game"), "--dir", out, "--size", "320x180", "--set", "width=320", "--set", "height=180",
            "--set", "fps=60", "--frames", frames, *script]


def crash(out, frames, *script):
    assert run(*game(out, frames, *script)).returncode == -signal.SIGSEGV
    return Show(only_report(out).clip)


@pytest.mark.timing
@BOTH_LAYOUTS
def test_each_click_is_within_40_ms_of_its_flash_and_sound_lasts_to_the_crash(out, layout):
    show = crash(out, 110, *layout)
    track = show.clip.streams[1]
    assert (track["codec_name"], track["profile"], track["sample_rate"], track["channels"]) == ("aac", "LC", "48000", 2)
    show.assert_in_step(at_least=4)
    # Where the game itself stalled, the flash came late.
    prompt = [lit for dark, lit in show.flashes[:4] if lit - dark < 0.03]
    assert prompt and all(np.abs(show.clicks - lit).min() <= TOLERANCE for lit in prompt)
    last = show.clip.times[-1]
    assert all(show.level(at, at + 0.01) > 0.02 for at in np.arange(0.05, last - 0.03, 0.01))


@pytest.mark.sanitize
@pytest.mark.parametrize("script", [["--burst", 8], ["--block", 250, "--sound", "1:44100,1,s16"], ["--latency", 150]],
                         ids=["bursts", "long calls", "stated latency"])
def test_sound_is_in_step_however_the_game_submits_it(out, script):
    crash(out, 110, *script).assert_in_step()


@pytest.mark.sanitize
@pytest.mark.tsan
def test_sound_is_in_step_through_changes_of_format(out):
    show = crash(out, 130, "--sound", "30:8000,1,s16", "--sound", "60:96000,6,f32", "--sound", "90:44100,2,s16")
    show.assert_in_step(at_least=4)


def test_sound_is_in_step_in_a_window_cut_from_the_middle(out):
    show = crash(out, 170, "--set", "window_ms=1200", "--set", "keyframe_ms=300", "--set", "fragmented=1")
    assert show.clip.numbers[0] > 30
    show.assert_in_step(at_least=2)


def test_a_gap_of_3_s_is_silence_and_the_sound_after_it_is_in_step(out):
    show = crash(out, 300, "--sound", "50:off", "--sound", "230:on")
    time_of = dict(zip(show.clip.numbers, show.clip.times))
    silent = [time for number, time in time_of.items() if 50 <= number < 230]
    assert show.level(silent[0] + 0.1, silent[-1] - 0.1) < 0.001
    show.assert_in_step(end=silent[0] - 0.05, at_least=1)
    show.assert_in_step(begin=silent[-1] + 0.05, at_least=2)


def test_sound_is_shortened_with_a_stall(out):
    show = crash(out, 120, "--at", "50:sleep:2700", "--set", "fragmented=1")
    begin, end = show.longest_frame()
    assert end - begin == pytest.approx(2, abs=0.001)
    assert show.level(begin + 0.5, begin + 0.6) > 0.02
    show.assert_in_step(end=begin, at_least=1)
    show.assert_in_step(begin=end, at_least=2)


def test_sound_during_a_pause_is_not_recorded(out):
    show = crash(out, 160, "--at", "40:pause:1", "--sound", "41:secret", "--sound", "80:plain", "--at", "80:pause:0")
    begin, end = show.longest_frame()
    assert end - begin > 0.5 and show.level(begin + 0.15, end - 0.15) < 0.001
    assert show.tone(3000) < 0.03
    show.assert_in_step(begin=end, at_least=2)


def test_discarded_sound_is_gone(out):
    script = ["--sound", "1:secret", "--at", "25:save", "--sound", "40:plain", "--at", "40:discard"]
    run(*game(out, 120, *script))
    before, after = (Show(report.clip) for report in settled_reports(out))
    assert before.tone(3000) > 0.06 and after.tone(3000) < 0.03
    after.assert_in_step(begin=0.1, at_least=2)


def test_sound_is_in_step_after_a_save(out):
    run(*game(out, 120, "--at", "50:save:0"))
    saved, crashed = (Show(report.clip) for report in settled_reports(out))
    saved.assert_in_step(at_least=1)
    crashed.assert_in_step(begin=saved.clip.duration + 0.1, at_least=2)


def test_sound_survives_the_death_of_game_and_recorder_together(out):
    with start(*game(out, 10000, "--at", "130:say:here now")) as process:
        recorder = int(read_until(process, "recorder"))
        read_until(process, "here")
        os.kill(process.pid, signal.SIGSTOP)
        os.kill(recorder, signal.SIGKILL)
        process.kill()
    wait_for(lambda: run(CRASHCAM, "recover", "--dir", out) and reports(out), "the ring to be free")
    report = only_report(out)
    assert report["reason"] == "recovered"
    show = Show(report.clip)
    show.assert_in_step(end=show.clip.times[-1] - 0.4)


@BOTH_LAYOUTS
def test_no_sound_no_track(out, layout):
    run(*game(out, 10, "--sound", "1:off", *layout))
    assert [stream["codec_type"] for stream in only_report(out).clip.streams] == ["video"]


def test_submitting_sound_allocates_nothing_and_takes_no_lock(out):
    result = run(program("realtime_game"), "--dir", out, "--set", "width=128", "--set", "height=128", timeout=30)
    assert result.returncode == 0, result.stderr
    assert int(said(result.stdout, "counted_in_start")[0]) > 0
    assert int(said(result.stdout, "accepted")[0]) > 100
    assert said(result.stdout, "violations") == ["0"]
