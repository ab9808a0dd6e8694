"""last.jpg is the clip's last frame, in the colours that any viewer of JPEGs shows."""
import os
import signal

import numpy as np
import pytest

from support.last_frame import assert_true_colours, decoded, number_in
from support.product import (CRASHCAM, at, only_report, pixels_game, read_until, reports, run, settled_reports, start,
                             wait_for)


@pytest.mark.sanitize
@pytest.mark.parametrize("width, height", [(640, 360), (322, 182)])
def test_each_report_has_its_own_last_frame_in_true_colours(out, width, height):
    run(*pixels_game(out, "--size", f"{width}x{height}", "--frames", 40, *at(1, "ready"), *at(20, "save"), width=width,
                     height=height))
    found = settled_reports(out)
    assert [report["reason"] for report in found] == ["manual", "crash"]
    for report in found:
        rgb = decoded(report)
        assert number_in(rgb) == report.clip.numbers[-1] and report["notes"] == []
        assert_true_colours(rgb)


@pytest.mark.parametrize("masked", [False, True])
def test_last_frame_is_masked_as_the_clip_is(out, masked):
    """The red patch is the control: it is there unless it is masked."""
    run(*pixels_game(out, "--frames", 10, *at(1, "ready", *["mask:0,0.2,0.125,0.2"] * masked), "--secret"))
    rgb = decoded(only_report(out))
    assert (rgb[108, 40, 0] < 10) == masked
    assert (np.abs(rgb[250:] - rgb[250:, :, 1:2]) < 20).all(), "the secret is the only colour in the bottom third"


def test_recovered_report_has_one(out, tmp_path):
    with start(*pixels_game(out, *at(1, "ready"), *at(11, "save", f"await:{tmp_path}/never"))) as game:
        recorder = int(read_until(game, "recorder"))
        read_until(game, "awaiting")
        game.send_signal(signal.SIGSTOP)
        os.kill(recorder, signal.SIGKILL)
        game.kill()
    wait_for(lambda: run(CRASHCAM, "recover", "--dir", out) and len(reports(out)) == 2, "the recovery")
    [report] = [report for report in reports(out) if report["reason"] == "recovered"]
    assert number_in(decoded(report)) == report.clip.numbers[-1]


def test_report_with_no_clip_has_none_and_no_note_of_it(out):
    run(*pixels_game(out, "--frames", 0))
    report = only_report(out)
    assert report["clip"] is None and report["notes"] == [] and not (report.folder / "last.jpg").exists()


def test_discarded_frame_is_not_the_last(out):
    run(*pixels_game(out, "--frames", 10, *at(1, "ready"), *at(10, "settle", "pause:1", "discard")))
    report = only_report(out)
    assert report["clip"] is None and not list(out.rglob("*.jpg"))
