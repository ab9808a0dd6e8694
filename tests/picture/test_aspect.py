"""Pixels that are not square: the stream, the file, the page and last.jpg all have the game's shape."""
import subprocess

import numpy as np
import pytest

from support.browser import Browser
from support.last_frame import assert_true_colours, decoded, number_in
from support.product import CRASHCAM, Result, at, number, only_report, pixels_game, program, run, said

GAME = ["--size", "320x200", "--fps", 20, "--frames", 10, *at(1, "ready")]


def record(out, width, height):
    run(*pixels_game(out, *GAME, width=320, height=200, pixel_aspect_width=width, pixel_aspect_height=height))
    return only_report(out)


def aspect_in_sps(path):
    """Of the bare stream, where the container has no say."""
    stream = subprocess.run(["ffmpeg", "-v", "error", "-i", path, "-c", "copy", "-f", "h264", "-"], check=True,
                            capture_output=True).stdout
    return subprocess.run(["ffprobe", "-v", "error", "-show_entries", "stream=sample_aspect_ratio", "-of", "csv=p=0",
                           "-f", "h264", "-"], input=stream, check=True, capture_output=True).stdout.decode().strip()


@pytest.mark.sanitize
@pytest.mark.parametrize("width, height, shown", [(5, 6, (320, 240)), (8, 7, (366, 200)), (0, 0, (320, 200))])
def test_clip_and_last_frame_have_the_shape(out, width, height, shown):
    report = record(out, width, height)
    assert (report["clip"]["width"], report["clip"]["height"]) == (320, 200)
    assert (report["clip"]["display_width"], report["clip"]["display_height"]) == shown
    assert aspect_in_sps(report.clip.path) == f"{width or 1}:{height or 1}"
    data = report.clip.path.read_bytes()
    assert (b"pasp" + np.array([width, height], ">u4").tobytes() in data) == bool(width)
    assert tuple(np.frombuffer(data, ">u4", 2, data.index(b"tkhd") + 80) >> 16) == shown
    rgb = decoded(report)
    assert rgb.shape[1::-1] == shown and number_in(rgb) == report.clip.numbers[-1]
    assert_true_colours(rgb)


def test_browsers_and_the_page_show_the_shape(out, tmp_path):
    report = record(out, 5, 6)
    with Browser() as browser:
        in_chromium = browser.play_clip(report.clip.path)
        browser.open(report.folder / "report.html")
        browser.wait_until("!document.getElementById('still').hidden")
        assert browser.evaluate("[still.width, still.height, video.style.aspectRatio]") == [320, 240, "320 / 240"]
    with Browser("firefox") as browser:
        in_firefox = browser.play_clip(report.clip.path)
    for played in in_chromium, in_firefox:
        assert played.width / played.height == pytest.approx(4 / 3, abs=.01)


def test_flag_gives_the_shape(out):
    run(CRASHCAM, "run", "--dir", out, "--size", "320x200", "--pixel-aspect", "5:6", "--", program("pixels_game"),
        "--dir", out, *GAME)
    assert only_report(out).clip.video["display_aspect_ratio"] == "4:3"


@pytest.mark.parametrize("value", ["", "5", "5:", ":6", "0:0", "5:6:7", "0.83", "1:5", "-5:6", "1001:1000",
                                   "4294967301:6"])
def test_flag_refuses_what_is_no_shape(out, value):
    result = run(CRASHCAM, "run", "--dir", out, "--pixel-aspect", value, "--", "true")
    assert result.returncode == 125 and "--pixel-aspect" in result.stderr and not out.exists()


@pytest.mark.parametrize("width, height", [(5, 0), (0, 6), (5, 1), (1001, 1000), (2 ** 30, 2 ** 30)])
def test_library_refuses_what_is_no_shape(out, width, height):
    game = run(*pixels_game(out, "--frames", 0, "--end", "exit", pixel_aspect_width=width, pixel_aspect_height=height))
    assert number(said(game.stdout, "start")[0]) == Result.OPTION_PIXEL_ASPECT
