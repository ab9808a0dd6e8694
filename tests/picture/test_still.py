"""A game that goes on presenting one picture: its clip is small, and tells the truth about time."""
import os
import signal

import pytest

from support.browser import play_clip
from support.product import (CRASHCAM, at, is_running, journal, only_report, pixels_game, program, read_until, reports,
                             run, said, start, wait_for)


def still_game(out, tmp_path, *script, **options):
    """At 20 fps each frame is captured. The picture stops at frame 5."""
    words = ["--fps", 20, "--still-from", 5, "--journal", tmp_path / "journal", *at(1, "ready"), *script]
    return [program("still_game"), *pixels_game(out, *words, encoder="software", **options)[1:]]


def last_present_in_clip(report, tmp_path, first_frame):
    """Seconds from `first_frame` to the game's last present, less the same as the report tells it."""
    times = journal(tmp_path / "journal")
    return times[max(times)] - times[first_frame] - (report["clip"]["duration_ms"] - report["clip"]["frozen_ms"]) / 1000


@pytest.mark.sanitize
@pytest.mark.parametrize("fragmented", [0, 1])
def test_still_clip_rests_covers_its_window_and_seeks(out, tmp_path, fragmented):
    game = run(*still_game(out, tmp_path, "--frames", 90, *at(90, "settle", "stats"), window_ms=2000, hang_ms=2000,
                           fragmented=fragmented))
    report = only_report(out)
    clip = report.clip
    assert report["reason"] == "crash" and report["notes"] == []
    assert set(clip.numbers) == {5} and len(clip.numbers) <= 8
    assert 2 <= clip.duration - report["clip"]["frozen_ms"] / 1000 + .002 and len(clip.keyframe_times) in (2, 3, 4)
    captured, dropped, encoded = (int(said(game.stdout, name)[-1]) for name in ("captured", "dropped", "encoded"))
    assert encoded + dropped >= captured > 40
    played = play_clip(clip.path, seek_to=[.7, clip.duration - .01])
    assert played.ended and played.numbers == [5, 5] and played.duration == pytest.approx(clip.duration, abs=.01)


@pytest.mark.timing
@pytest.mark.parametrize("frames", [29, 34])
def test_still_clip_ends_at_the_death_with_no_false_freeze(out, tmp_path, frames):
    run(*still_game(out, tmp_path, "--frames", frames))
    report = only_report(out)
    assert report["clip"]["frozen_ms"] < 100 and abs(last_present_in_clip(report, tmp_path, 1)) < .04


@pytest.mark.timing
def test_recovered_still_clip_ends_at_the_last_present(out, tmp_path):
    script = ["--frames", 40, *at(34, "settle", "save", f"await:{tmp_path}/never")]
    with start(*still_game(out, tmp_path, *script)) as game:
        recorder = int(read_until(game, "recorder"))
        read_until(game, "awaiting")
        game.send_signal(signal.SIGSTOP)
        os.kill(recorder, signal.SIGKILL)
        game.kill()
    wait_for(lambda: not is_running(recorder), "the recorder to end")
    wait_for(lambda: run(CRASHCAM, "recover", "--dir", out) and len(reports(out)) == 2, "the recovery")
    [report] = [report for report in reports(out) if report["reason"] == "recovered"]
    assert len(report.clip.numbers) < 20 and report.clip.numbers[-1] == 5
    assert report["clip"]["frozen_ms"] < 50 and abs(last_present_in_clip(report, tmp_path, 1)) < .04


def test_hang_on_a_still_picture_is_reported(out, tmp_path):
    with start(*still_game(out, tmp_path, "--frames", 20, "--end", f"await:{tmp_path}/go", hang_ms=1000)):
        [report] = wait_for(lambda: reports(out), "the report")
        (tmp_path / "go").touch()
    assert report["reason"] == "hang" and report["clip"]["frozen_ms"] >= 1000 and report.clip.numbers[-1] == 5


def test_still_picture_is_recorded_again_after_a_discard(out, tmp_path):
    run(*still_game(out, tmp_path, "--frames", 26, *at(24, "discard")))
    report = only_report(out)
    assert set(report.clip.numbers) == {5} and len(report.clip.numbers) <= 3
    assert report.clip.keyframe_times[0] == 0
