"""A ring can outlive an update of the game, so every released format must go on being recovered."""
import gzip
import json
import re
from pathlib import Path

from support.product import CRASHCAM, only_report, run


def test_ring_of_format_1_is_recovered_whole(out):
    """The sample is a copy of a live ring of `crashcam run --log`, with something in every lane."""
    (out / "rings").mkdir(parents=True)
    sample = Path(__file__).with_name("format-1.ring.gz")
    (out / "rings/sample.ring").write_bytes(gzip.decompress(sample.read_bytes()))
    result = run(CRASHCAM, "recover", "--dir", out)
    assert result.returncode == 0, result.stderr

    report = only_report(out)
    assert [report[field] for field in ("id", "reason", "program", "release", "tags")] == \
        ["1041827afdee4c888d7a16b3c4d36c21", "recovered", "sample-game", "1.4.2", {"level": "caves"}]
    assert report.clip.numbers == list(range(1, 41)) and report.clip.last_frame.colour_error <= 8
    assert [stream["codec_name"] for stream in report.clip.streams] == ["h264", "aac"]
    marks = [(mark["at_ms"], mark["category"], mark["text"]) for mark in report["marks"]]
    assert len(marks) == 7 and {(603, "test", "entered the caves"), (774, "stdout", "a line of the log")} < set(marks)
    presents = re.search(r'"presents_us":\s*(\[.*?])', (report.folder / "report.html").read_text(encoding="utf-8"))
    assert len(json.loads(presents[1])) == 40
