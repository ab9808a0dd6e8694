"""Reads what a Godot game leaves. Whatever it draws in magenta is secret."""
import subprocess

import numpy as np

from support.product import settled_reports


def clips_by_title(directory):
    return {report["title"]: report for report in settled_reports(directory)}


def assert_quiet(process, *expected):
    """The engine logs every misuse of it, and every object or RID that is leaked."""
    lines = [line for line in process.errors.splitlines() if "ERROR:" in line or "WARNING:" in line]
    assert not [line for line in lines if not any(words in line for words in ("V-Sync", *expected))], process.errors


def rgb(frame, x, y):
    """At a pixel of the whole canvas."""
    luma = (frame.luma[y, x] - 16.0) / 219
    cb, cr = ((plane[y // 2, x // 2] - 128.0) / 224 for plane in (frame.cb, frame.cr))
    return 255 * np.array([luma + 1.5748 * cr, luma - 0.1873 * cb - 0.4681 * cr, luma + 1.8556 * cb])


def has_magenta(frame):
    return bool(((frame.cb > 160) & (frame.cr > 160)).any())


def black_share(frame):
    return (frame.luma < 28).mean()


def loudest_hertz(clip):
    """Of the whole sound track, which must not be near silence."""
    decoded = subprocess.run(["ffmpeg", "-v", "error", "-xerror", "-i", clip.path, "-map", "0:a", "-ac", "1", "-ar",
                              "8000", "-f", "f32le", "-"], stdin=subprocess.DEVNULL, capture_output=True, check=True)
    samples = np.frombuffer(decoded.stdout, np.float32)
    assert np.abs(samples).max() > 0.1
    return np.abs(np.fft.rfft(samples)).argmax() * 8000 / len(samples)
