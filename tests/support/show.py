"""The sound of a clip beside its picture, for games that flash and click."""
import subprocess

import numpy as np

RATE = 48000
TOLERANCE = 0.040


class Show:
    """What a viewer sees and hears. Times are the clip's, in seconds."""

    def __init__(self, clip):
        self.clip = clip
        assert [stream["codec_type"] for stream in clip.streams] == ["video", "audio"]
        command = ["ffmpeg", "-v", "error", "-xerror", "-i", clip.path, "-map", "0:a", "-f", "f32le", "-"]
        decoded = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        assert (decoded.returncode, decoded.stderr) == (0, b"")
        assert float(clip.streams[1]["start_time"]) == 0
        self.samples = np.frombuffer(decoded.stdout, np.float32)[::2]
        loud = np.flatnonzero(np.abs(self.samples) > 0.2) / RATE
        self.clicks = loud[np.diff(loud, prepend=-1) > 0.1]
        lit = [frame.luma[-10].mean() > 200 for frame in clip.frames()]
        # A flash began between the last dark frame and the first lit one.
        self.flashes = [(clip.times[i - 1], clip.times[i]) for i in range(1, len(lit)) if lit[i] and not lit[i - 1]]

    def level(self, begin, end):
        return np.abs(self.samples[int(begin * RATE):int(end * RATE)]).max()

    def tone(self, hertz, begin=0.0):
        """The greatest amplitude in any 20 ms at this pitch, a multiple of 50."""
        samples = self.samples[int(begin * RATE):]
        pieces = samples[:len(samples) // 960 * 960].reshape(-1, 960) * np.hanning(960)
        return np.abs(np.fft.rfft(pieces)[:, hertz // 50]).max() / 240

    def longest_frame(self):
        i = int(np.diff(self.clip.times).argmax())
        return self.clip.times[i], self.clip.times[i + 1]

    def assert_in_step(self, begin=0.0, end=None, at_least=3):
        """Each flash in the span has a click, and each click a flash."""
        end = self.clip.times[-1] - 0.05 if end is None else end
        story = self.flashes, self.clicks
        flashes = [(dark, lit) for dark, lit in self.flashes if begin < dark and lit < end]
        assert len(flashes) >= at_least, story
        for dark, lit in flashes:
            assert any(dark - TOLERANCE <= click <= lit + TOLERANCE for click in self.clicks), story
        # A busy machine can keep a whole flash off the screen.
        unseen = [(a, b) for a, b in zip(self.clip.times, self.clip.times[1:]) if b - a > 0.1]
        for click in self.clicks[(begin + 0.1 < self.clicks) & (self.clicks < end - 0.1)]:
            assert any(a - TOLERANCE <= click <= b + TOLERANCE for a, b in self.flashes + unseen), story
