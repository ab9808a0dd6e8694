"""Clip time is real time."""
import pytest

from support.product import at, journal, only_report, pixels_game, run


def record(out, *script, **options):
    run(*pixels_game(out, "--journal", out.parent / "journal", *at(1, "ready"), *script, **options))
    report = only_report(out)
    return report, report.clip, journal(out.parent / "journal")


@pytest.mark.timing
@pytest.mark.parametrize("fps, script", [(45, []), (60, []), (144, []), (144, ["--ask"])])
def test_any_faster_game_is_captured_at_30_fps(out, fps, script):
    report, clip, presented = record(out, "--fps", fps, "--frames", 2 * fps, *script)
    assert (len(clip.times) - 1) / clip.times[-1] == pytest.approx(30, abs=1)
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
    _, clip, _ = record(out, "--frames", 130, window_ms=1000, keyframe_ms=300, fragmented=fragmented)
    assert 1 <= clip.times[-1] <= 1.3 + 0.05
    gaps = [b - a for a, b in zip(clip.keyframe_times, clip.keyframe_times[1:])]
    assert gaps and all(gap == pytest.approx(0.3, abs=0.05) for gap in gaps)
    assert (b"moof" in clip.path.read_bytes()) == bool(fragmented)
    clip.assert_ends_at(130)


def test_long_hang_does_not_push_the_lead_up_out(out):
    report, clip, _ = record(out, "--frames", 91, *at(91, "sleep:2500", "segv"), window_ms=1000)
    assert clip.times[-1] >= 1
    assert clip.duration - clip.times[-1] == pytest.approx(2, abs=0.001)
    assert report["clip"]["frozen_ms"] >= 2500
