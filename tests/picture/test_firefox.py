"""Firefox plays and seeks the clips, in both layouts, whether the picture moves or rests."""
import pytest

from support.browser import Browser
from support.product import at, only_report, pixels_game, program, run


def test_firefox_plays_and_seeks(tmp_path):
    clips = []
    for fragmented in 0, 1:
        out = tmp_path / f"out{fragmented}"
        words = ["--fps", 20, "--frames", 60, "--still-from", 25, *at(1, "ready")]
        run(program("still_game"), *pixels_game(out, *words, encoder="software", fragmented=fragmented)[1:])
        clips.append(only_report(out).clip)
    places = [-2, 3, 15]
    with Browser("firefox") as firefox:
        results = [firefox.play_clip(clip.path, [clip.times[i] + .002 for i in places]) for clip in clips]
    for clip, played in zip(clips, results):
        assert played.ended and played.duration == pytest.approx(clip.duration, abs=.05)
        assert played.numbers == [clip.numbers[i] for i in places]
