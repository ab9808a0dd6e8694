"""A ring can outlive an update of the game, so every released format must go on being recovered."""
import gzip
import json
import re
from pathlib import Path

from support.product import CRASHCAM, only_report, run


def recovered(out, version):
    """Each sample is a copy of a live ring of `crashcam run --log`."""
    (out / "rings").mkdir(parents=True)
    sample = gzip.decompress(Path(__file__).with_name(f"format-{version}.ring.gz").read_bytes())
    assert sample[8] == version
    (out / "rings/sample.ring").write_bytes(sample)
    result = run(CRASHCAM, "recover", "--dir", out)
    assert result.returncode == 0, result.stderr
    return only_report(out)


def count_presents(report):
    presents = re.search(r'"presents_us":\s*(\[.*?])', (report.folder / "report.html").read_text(encoding="utf-8"))
    return len(json.loads(presents[1]))


def test_ring_of_format_1_is_recovered_whole(out):
    report = recovered(out, 1)
    assert [report[field] for field in ("id", "reason", "program", "release", "tags")] == \
        ["1041827afdee4c888d7a16b3c4d36c21", "recovered", "sample-game", "1.4.2", {"level": "caves"}]
    assert report.clip.numbers == list(range(1, 41)) and report.clip.last_frame.colour_error <= 8
    assert [stream["codec_name"] for stream in report.clip.streams] == ["h264", "aac"]
    marks = [(mark["at_ms"], mark["category"], mark["text"]) for mark in report["marks"]]
    assert len(marks) == 7 and {(603, "test", "entered the caves"), (774, "stdout", "a line of the log")} < set(marks)
    assert count_presents(report) == 40


def test_ring_of_format_2_is_recovered_whole(out):
    report = recovered(out, 2)
    assert [report[field] for field in ("id", "reason", "release", "tags")] == \
        ["1b9f088d183b40d29708dda5e8a049b8", "recovered", "2.0", {"level": "caves"}]
    assert report.clip.numbers == list(range(1, 20)) and count_presents(report) == 19
    marks = [(mark["at_ms"], mark["category"], mark["text"]) for mark in report["marks"]]
    assert len(marks) == 23 and {(148, "test", "entered the caves"), (349, "stdout", "a line of the log")} < set(marks)
