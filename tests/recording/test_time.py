"""Clip time is real time."""
from itertools import pairwise

import pytest

from support.product import at, journal, only_report, pixels_game, run


def record(out, *script, **options):
    run(*pixels_game(out, "--journal", out.parent / "journal", *at(1, "ready"), *script, **options))
    report = only_report(out)
    return report, report.clip, journal(out.parent / "journal")


def gaps_in(times):
    return [b - a for a, b in pairwise(times)]


@pytest.mark.timing
@pytest.mark.parametrize("fps, script", [(45, []), (60, []), (144, []), (144, ["--ask"])])
def test_any_faster_game_is_captured_at_30_fps(out, fps, script):
    report, clip, presented = record(out, "--fps", fps, "--frames", 2 * fps, *script)
    frames, seconds = len(clip.times) - 1, clip.times[-1]
    stalled = sum(gap - 1 / 30 for gap in gaps_in(presented.values()) if gap > 1 / 30)
    assert frames / seconds <= 31 and frames / (seconds - stalled) >= 29
    assert report["dropped_frames"] == 0
    clip.assert_ends_at(2 * fps, fps)


@pytest.mark.timing
def test_clip_time_follows_hitches_and_shortens_a_stall(out):
    report, clip, presented = record(out, "--frames", 90, *at(15, "sleep:120"), *at(30, "sleep:700"),
                                     *at(60, "sleep:5000"))
    shown = list(zip(clip.numbers, clip.times))
    before = [time - presented[number] for number, time in shown if number < 60]
    after = [time - presented[number] for number, time in shown if number >= 60]
    assert max(before) - min(before) < 0.05 and max(after) - min(after) < 0.05
    assert clip.times[len(before)] - clip.times[len(before) - 1] == pytest.approx(2, abs=0.001)
    assert report["clip"]["duration_ms"] == pytest.approx(clip.duration * 1000, abs=1)
    assert report["clip"]["frozen_ms"] < 100


@pytest.mark.timing
@pytest.mark.parametrize("fragmented", [0, 1])
def test_clip_holds_the_window_and_at_most_one_keyframe_interval_more(out, fragmented):
    _, clip, presented = record(out, "--frames", 130, window_ms=1000, keyframe_ms=300, fragmented=fragmented)
    # A keyframe has to wait for the next capture, and that for the game's next frame.
    slack = max(0.05, 1 / 30 + max(gaps_in(time for number, time in presented.items() if number >= clip.numbers[0])))
    assert 1 <= clip.times[-1] <= 1.3 + slack
    gaps = gaps_in(clip.keyframe_times)
    assert gaps and all(gap == pytest.approx(0.3, abs=slack) for gap in gaps)
    assert (b"moof" in clip.path.read_bytes()) == bool(fragmented)
    clip.assert_ends_at(130)


def test_long_hang_does_not_push_the_lead_up_out(out):
    report, clip, _ = record(out, "--frames", 91, *at(91, "sleep:2500", "segv"), window_ms=1000)
    assert clip.times[-1] >= 1
    assert clip.duration - clip.times[-1] == pytest.approx(2, abs=0.001)
    assert report["clip"]["frozen_ms"] >= 2500
