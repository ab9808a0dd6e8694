"""Reads a report's last.jpg."""
import subprocess

import numpy as np

from support.clip import PATCHES, Frame


def decoded(report):
    """RGB by libjpeg, which shares no code with what made the file."""
    portable = subprocess.run(["djpeg", "-pnm", report.folder / "last.jpg"], check=True, capture_output=True).stdout
    _, size, _, pixels = portable.split(b"\n", 3)
    width, height = map(int, size.split())
    assert (width, height) == (report["clip"]["display_width"], report["clip"]["display_height"])
    return np.frombuffer(pixels, np.uint8).reshape(height, width, 3).astype(int)


def number_in(rgb):
    height, width, _ = rgb.shape
    return Frame(rgb.mean(axis=2).astype(np.uint8).tobytes() + bytes(width * height // 2), width, height).number


def assert_true_colours(rgb):
    height, width, _ = rgb.shape
    for i, patch in enumerate(PATCHES):
        assert np.abs(rgb[int(height * .3), int(width * (i + .5) / 8)] - patch).max() <= 6, patch
