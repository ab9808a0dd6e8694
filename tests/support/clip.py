"""Decodes a clip with FFmpeg, and reads back the picture that tests/games/game.c draws."""
import json
import subprocess
import tempfile
from functools import cached_property

import numpy as np

PATCHES = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0), (128, 128, 128), (224, 128, 48),
           (48, 144, 192)]


class Frame:
    """One decoded picture. Positions are fractions of the game's picture, wherever it is on the canvas."""

    def __init__(self, data, width, height):
        planes = np.frombuffer(data, np.uint8)
        self.luma = planes[:width * height].reshape(height, width)
        self.cb, self.cr = planes[width * height:].reshape(2, height // 2, width // 2)

    @cached_property
    def box(self):
        """(x, y, width, height) of all that is not border. The test picture's middle row and column are lit."""
        height, width = self.luma.shape
        columns, rows = np.flatnonzero(self.luma[height // 2] > 40), np.flatnonzero(self.luma[:, width // 2] > 40)
        if not len(columns) or not len(rows):
            return 0, 0, width, height
        return int(columns[0]), int(rows[0]), int(columns[-1] - columns[0] + 1), int(rows[-1] - rows[0] + 1)

    def rgb(self, x, y):
        left, top, width, height = self.box
        column, row = left + int(x * width), top + int(y * height)
        luma = (self.luma[max(row - 1, 0):row + 2, max(column - 1, 0):column + 2].mean() - 16) / 219
        cb, cr = ((int(plane[row // 2, column // 2]) - 128) / 224 for plane in (self.cb, self.cr))
        return np.clip([luma + 1.5748 * cr, luma - 0.1873 * cb - 0.4681 * cr, luma + 1.8556 * cb], 0, 1) * 255

    @property
    def number(self):
        """The frame number drawn along the top; None if it does not check out."""
        left, top, width, height = self.box
        cells = self.luma[top + height // 16, left + ((np.arange(20) + 0.5) * width / 20).astype(int)]
        code = sum(1 << bit for bit, luma in enumerate(cells) if luma > 150)
        number = code & 0xffff
        return number if code >> 16 == (number ^ number >> 4 ^ number >> 8 ^ number >> 12 ^ 5) & 15 else None

    @property
    def colour_error(self):
        """The worst channel of the worst patch, out of 255."""
        return max(np.abs(self.rgb((i + 0.5) / 8, 0.3) - patch).max() for i, patch in enumerate(PATCHES))

    @property
    def shows_secret(self):
        """Whether any trace of the magenta block is in the bottom third. Nothing else there has a hue."""
        _, top, _, height = self.box
        rows = slice((top + height * 2 // 3) // 2 + 1, None)
        return bool(((self.cb[rows] > 138) & (self.cr[rows] > 138)).any())


class Clip:
    def __init__(self, path):
        self.path = path
        probe = subprocess.run(["ffprobe", "-v", "warning", "-of", "json", "-show_streams", "-show_format",
                                "-show_entries", "packet=stream_index,pts_time,flags,size", path],
                               capture_output=True, text=True)
        assert probe.returncode == 0 and not probe.stderr, probe.stderr
        facts = json.loads(probe.stdout)
        self.streams = facts["streams"]
        self.video = self.streams[0]
        self.width, self.height = self.video["width"], self.video["height"]
        self.duration = float(facts["format"]["duration"])
        self.packets = [packet for packet in facts["packets"] if packet["stream_index"] == 0]
        self.times = [float(packet["pts_time"]) for packet in self.packets]
        self.keyframe_times = [time for time, packet in zip(self.times, self.packets) if "K" in packet["flags"]]

    def frames(self):
        """Every frame in turn. Read to the end, it fails on any complaint from the decoder."""
        command = ["ffmpeg", "-v", "error", "-xerror", "-threads", "1", "-i", self.path, "-map", "0:v", "-vsync",
                   "passthrough", "-enc_time_base", "-1", "-f", "rawvideo", "-pix_fmt", "yuv420p", "-"]
        count = 0
        with tempfile.TemporaryFile() as errors:
            with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors) as decoder:
                while data := decoder.stdout.read(self.width * self.height * 3 // 2):
                    count += 1
                    yield Frame(data, self.width, self.height)
            errors.seek(0)
            assert (decoder.returncode, errors.read()) == (0, b"")
        assert count == len(self.packets)

    @cached_property
    def sound(self):
        """Rows of a left and a right sample, 48,000 a second."""
        command = ["ffmpeg", "-v", "error", "-xerror", "-i", self.path, "-map", "0:a", "-f", "f32le", "-"]
        decoded = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        assert (decoded.returncode, decoded.stderr) == (0, b"")
        return np.frombuffer(decoded.stdout, np.float32).reshape(-1, 2)

    @cached_property
    def _decoded(self):
        numbers, last = [], None
        for last in self.frames():
            numbers.append(last.number)
        return numbers, last

    @property
    def numbers(self):
        return self._decoded[0]

    @property
    def last_frame(self):
        return self._decoded[1]

    def assert_ends_at(self, last_presented, fps=60):
        """The standard for every backend: whole frames, in order, ending at most one captured frame early."""
        numbers = self.numbers
        assert None not in numbers, numbers
        assert all(a < b for a, b in zip(numbers, numbers[1:])), numbers
        assert 0 <= last_presented - numbers[-1] <= max(1, int(0.070 * fps)), (last_presented, numbers[-5:])
        assert self.times[0] == 0 and self.keyframe_times[0] == 0
