"""What the game masks, pauses over or discards is in no clip."""
import pytest

from support.clip import Clip
from support.product import (CRASHCAM, SMALL, Result, at, number, only_report, pixels_game, read_until, rings, run,
                             said, start, wait_for)

# At 15 frames a second and a capture rate of 120, every frame is recorded.
EVERY_FRAME = ["--fps", 15, *at(1, "ready")]
RED_PATCH = "0.0125,0.2,0.1,0.2"


def shows_red(frame):
    return bool((frame.cr[30:80, :44] > 140).any())


def test_standing_mask_starts_at_once_and_ends_three_presents_late(out):
    run(*pixels_game(out, *EVERY_FRAME, "--frames", 14, *at(4, f"mask:{RED_PATCH}"), *at(8, "mask"), fps=120))
    shown = {frame.number: shows_red(frame) for frame in only_report(out).clip.frames()}
    assert len(shown) >= 12
    assert shown == {frame: not 4 <= frame <= 10 for frame in shown}


def test_mask_flag_covers_every_frame_and_the_game_cannot_lift_it(out):
    run(CRASHCAM, "run", "--dir", out, *SMALL, "--mask", RED_PATCH, "--mask=50%, 90%, 10%, 5%", "--",
        *pixels_game("unused", "--frames", 20, *at(5, "mask")))
    frames = list(only_report(out).clip.frames())
    assert frames and not any(shows_red(frame) for frame in frames)
    assert all(frame.luma[333, 352] < 20 and frame.luma[333, 500] > 60 for frame in frames)


@pytest.mark.parametrize("bad", ["nan,0,1,1", "0,0,inf,1", "0.5,0.5,-0.1,0.1"])
def test_bad_mask_blacks_out_everything_until_valid_ones_are_set(out, bad):
    game = run(*pixels_game(out, *EVERY_FRAME, "--frames", 12, *at(3, f"mask:{bad}", "stats"), *at(6, "mask"), fps=120))
    assert list(map(number, said(game.stdout, "mask"))) == [Result.MASKS, Result.OK]
    assert "masks" in said(game.stdout, "last_error")[1]
    frames = list(only_report(out).clip.frames())
    black = [frame for frame in frames if frame.number is None]
    assert black and all(frame.luma.max() <= 20 for frame in black)
    assert {frame.number for frame in frames} - {None} <= {1, 2, 9, 10, 11, 12} and frames[-1].number


def test_pause_records_nothing_until_three_presents_after_its_end(out):
    run(*pixels_game(out, *EVERY_FRAME, "--frames", 14, *at(2, "pause:0"), *at(4, "pause:1"), *at(8, "pause:0"),
                     fps=120))
    numbers = only_report(out).clip.numbers
    assert len(numbers) >= 6 and set(numbers) <= {1, 2, 3, 11, 12, 13, 14}


@pytest.mark.sanitize
def test_discard_wipes_the_ring_the_snapshot_and_every_later_report(out, tmp_path):
    snapshot = tmp_path / "now.mp4"
    script = [*at(1, "ready", "mark:a private word", "tag:kept=yes"), *at(31, f"await:{tmp_path}/1", "discard"),
              *at(31, f"await:{tmp_path}/2", "mark:later")]
    with start(*pixels_game(out, "--frames", 50, "--noise", *script, snapshot_path=snapshot, snapshot_ms=100)) as game:
        read_until(game, "awaiting")
        wait_for(snapshot.exists, "a snapshot")
        data = snapshot.read_bytes()
        traces = [b"a private word", data[data.index(b"mdat") + 2000:][:32]]
        [ring] = rings(out)
        assert all(trace in ring.read_bytes() for trace in traces)
        (tmp_path / "1").touch()
        wait_for(lambda: not snapshot.exists() and not any(trace in ring.read_bytes() for trace in traces), "the wipe")
        (tmp_path / "2").touch()
    report = only_report(out)
    assert report.clip.numbers[0] == Clip(snapshot).numbers[0] == 31
    assert ([mark["text"] for mark in report["marks"]], report["tags"]) == (["later"], {"kept": "yes"})


def test_mark_right_after_a_discard_is_kept(out):
    run(*pixels_game(out, "--frames", 16, "--noise", *at(1, "ready"), *at(16, "discard", "mark:later")))
    assert [mark["text"] for mark in only_report(out)["marks"]] == ["later"]


def test_discard_holds_with_no_recorder_left(out, tmp_path):
    snapshot = tmp_path / "now.mp4"
    script = at(10, "report_crash", f"await:{tmp_path}/1", "discard", f"await:{tmp_path}/2")
    with start(*pixels_game(out, "--frames", 10, *script, snapshot_path=snapshot)) as game:
        read_until(game, "awaiting")
        assert snapshot.exists()
        (tmp_path / "1").touch()
        wait_for(lambda: not snapshot.exists(), "the snapshot to go")
        (tmp_path / "2").touch()


def test_crash_right_after_a_discard_shows_nothing(out):
    run(*pixels_game(out, "--frames", 30, *at(1, "ready"), *at(30, "discard", "segv")))
    report = only_report(out)
    assert report["clip"] is None and "discard" in report["problem"]
