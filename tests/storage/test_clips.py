"""Real H.264 and AAC through the ring and the cut, read back by FFmpeg, MediaInfo and Chromium."""
import json
import random
import struct
import subprocess
import zlib

import numpy as np
import pytest

from support.browser import Browser
from support.clip import Clip
from support.product import program, run

both_layouts = pytest.mark.parametrize("layout", [[], ["--fragmented"]], ids=["plain", "fragmented"])


def ring_tool(*arguments):
    result = run(program("ring_tool"), *arguments)
    assert result.returncode == 0, result.stderr


def cut(ring, path, *options):
    ring_tool("cut", ring, "--to", path, *options)
    return Clip(path)


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    """Four seconds with sound. At frame 53, between two keyframes, another recorder and encoder take over."""
    path = tmp_path_factory.mktemp("ring") / "test.ring"
    ring_tool("record", path, "--frames", 120, "--change", 53, "--sound")
    return path


def video_records(data):
    """(offset, size with its head, is a keyframe) of each, in a lane that has not wrapped. It follows
    docs/ring-format.md, and so holds the page to the files."""
    magic, version, salt, count, first_kind = struct.unpack_from("<8sIIII", data)
    assert (magic, version, first_kind) == (b"CCAMRING", 2, 0)
    summed = 20 + 12 * count + 16
    assert struct.unpack_from("<I", data, summed)[0] == zlib.crc32(data[:summed])
    lane = at = 3 * 266240
    while any(data[at:at + 32]):
        cell, lap, _, flags, size, data_sum, head_sum = struct.unpack_from("<IIqIIII", data, at)
        assert (lane + 8 * cell, lap) == (at, 0) and head_sum == zlib.crc32(data[at:at + 28], salt)
        assert data_sum == zlib.crc32(data[at + 32:at + 32 + size])
        yield at, 32 + size, bool(flags & 1)
        at += 32 + (size + 7) // 8 * 8


def loudness(path):
    """Of each hundredth of a second."""
    decoded = subprocess.run(["ffmpeg", "-v", "warning", "-xerror", "-i", path, "-map", "0:a", "-f", "f32le", "-"],
                             stdin=subprocess.DEVNULL, capture_output=True)
    assert (decoded.returncode, decoded.stderr) == (0, b"")
    left = np.frombuffer(decoded.stdout, np.float32)[::2]
    return np.abs(left[:len(left) // 480 * 480]).reshape(-1, 480).max(axis=1)


@pytest.mark.sanitize
@both_layouts
def test_ffmpeg_plays_every_frame_and_the_sound_across_a_change_of_encoder(ring, tmp_path, layout):
    clip = cut(ring, tmp_path / "clip.mp4", *layout)
    assert clip.numbers == list(range(1, 121))
    assert clip.times == pytest.approx([frame / 30 for frame in range(120)], abs=1e-4)
    assert [round(time * 30) for time in clip.keyframe_times] == [0, 15, 30, 45, 52, 67, 82, 97, 112]
    assert clip.duration == pytest.approx(4, abs=1e-3)
    assert [clip.streams[1][field] for field in ("profile", "sample_rate", "channels")] == ["LC", "48000", 2]
    levels = loudness(clip.path)
    assert 397 <= len(levels) <= 400
    assert levels[4:96].min() > 0.2 and levels[106:194].max() < 0.001 and levels[204:].min() > 0.2


@both_layouts
def test_mediainfo_reads_it_without_complaint(ring, tmp_path, layout):
    ring_tool("cut", ring, "--to", tmp_path / "clip.mp4", *layout)
    result = run("mediainfo", "--Output=JSON", "--Full", "--ParseSpeed=1", tmp_path / "clip.mp4")
    general, video, sound = json.loads(result.stdout)["media"]["track"]
    assert not any(word in result.stdout for word in ("Conformance", "IsTruncated", "Errors", "Source_Duration"))
    assert (general["Format"], general["IsStreamable"], general["Duration"]) == ("MPEG-4", "Yes", "4.000")
    assert [video[field] for field in ("Format", "Width", "Height", "FrameCount", "Duration")] == \
        ["AVC", "320", "180", "120", "4.000"]
    # This stream has no colour tags of its own, so these are the container's.
    assert [video[field] for field in ("colour_primaries", "transfer_characteristics", "matrix_coefficients",
                                       "colour_range")] == ["BT.709", "BT.709", "BT.709", "Limited"]
    assert [sound[field] for field in ("Format", "Channels", "SamplingRate")] == ["AAC", "2", "48000"]
    assert float(sound["Duration"]) == pytest.approx(4, abs=0.022)


def test_chromium_knows_the_duration_plays_and_seeks(ring, tmp_path):
    numbers = [120, 10, 60, 52, 53]
    with Browser() as browser:
        for layout in [], ["--fragmented"]:
            ring_tool("cut", ring, "--to", tmp_path / "clip.mp4", *layout)
            played = browser.play_clip(tmp_path / "clip.mp4", seek_to=[(number - 0.5) / 30 for number in numbers])
            assert played.duration == pytest.approx(4, abs=1e-3), layout
            assert (played.numbers, played.ended, played.has_sound) == (numbers, True, True), layout


def test_stall_lasts_two_seconds_and_no_sound_makes_no_track(tmp_path):
    ring_tool("record", tmp_path / "test.ring", "--frames", 60, "--stall", 40)
    clip = cut(tmp_path / "test.ring", tmp_path / "clip.mp4", "--window", 3000)
    assert clip.numbers == list(range(16, 61)) and len(clip.streams) == 1
    assert clip.times[25] - clip.times[24] == pytest.approx(2, abs=1e-4)
    assert clip.duration == pytest.approx(2 + 44 / 30, abs=1e-3)


@pytest.mark.sanitize
@pytest.mark.parametrize("seed", range(4))
def test_torn_and_damaged_ring_gives_every_frame_that_can_be_decoded(ring, tmp_path, seed):
    chance = random.Random(seed)
    data = bytearray(ring.read_bytes())
    records = list(video_records(data))
    lost = set(chance.sample(range(120), 4)) | {119}
    for at, size, _ in (records[index] for index in lost):
        data[at + chance.randrange(size)] ^= 1 << chance.randrange(8)
    data[:4096] = bytes(4096)
    if seed >= 2:
        at, size, _ = records[100]
        del data[at + size // 2:]
        lost |= set(range(100, 120))
    (tmp_path / "damaged.ring").write_bytes(data)

    expected, decodable = [], False
    for index, (_, _, is_keyframe) in enumerate(records):
        if decodable := (decodable or is_keyframe) and index not in lost:
            expected.append(index + 1)
    clip = cut(tmp_path / "damaged.ring", tmp_path / "clip.mp4", *(["--fragmented"] * (seed % 2)))
    assert clip.numbers == expected
    assert clip.times == pytest.approx([(number - expected[0]) / 30 for number in expected], abs=1e-4)


def test_cap_holds_when_the_encoder_overshoots_by_65_percent(tmp_path):
    cap = 4 * 400_000 // 8
    ring_tool("record", tmp_path / "test.ring", "--frames", 120, "--kbps", 700)
    assert sum(size - 32 for _, size, _ in video_records((tmp_path / "test.ring").read_bytes())) >= 1.65 * cap
    for layout in [], ["--fragmented"]:
        clip = cut(tmp_path / "test.ring", tmp_path / "clip.mp4", "--window", 4000, "--cap", cap, *layout)
        assert 0.7 * cap < clip.path.stat().st_size <= cap
        assert clip.numbers == list(range(clip.numbers[0], 121))
