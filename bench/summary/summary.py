#!/usr/bin/python3
"""Times `crashcam summary` on 10,000 reports, beside its limits. Usage: summary.py CRASHCAM"""
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

REPORTS, BUGS, RUNS = 10000, 200, 5


def report(number: int) -> dict[str, Any]:
    """Of a middling game: 8 threads of 12 frames, 60 modules and 100 lines of log."""
    bug = number % BUGS
    frames = [{"address": "0x55d0c1a2b3c4", "module": "game", "offset": "0x13c4", "function": f"step_{bug}_{depth}",
               "file": "level.c", "line": 88} for depth in range(12)]
    return {"format": 1, "id": f"{number:032x}", "time": f"2026-01-31T{number % 24:02}:00:00.000Z", "program": "game",
            "reason": "crash", "signal": "SIGSEGV", "exit_code": None, "release": f"1.{number % 7}", "tags": {},
            "marks": [{"at_ms": line, "before_ms": line, "category": "stdout",
                       "text": f"[{line}] streamed the chunk at 12, 7 in 3 ms"} for line in range(100)],
            "title": f"SIGSEGV in step_{bug}_0", "fingerprint": f"{bug:016x}", "title_frame": 0,
            "threads": [{"id": thread, "name": "worker", "crashed": thread == 0, "frames": frames}
                        for thread in range(8)],
            "modules": [{"name": f"libpart{module}.so", "base": "0x55d0c1a2a000", "size": 81920, "build_id": "68" * 20}
                        for module in range(60)]}


def measure(crashcam: str, folder: Path) -> tuple[float, float]:
    """Seconds, and the most megabytes resident."""
    start = time.monotonic()
    child = subprocess.Popen([crashcam, "summary", "--dir", folder, "--html", folder / "index.html", "--junit",
                              folder / "junit.xml", "--markdown", folder / "summary.md"], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.monotonic() - start
    if status != 0 or f"{REPORTS} reports in {BUGS} groups" not in (folder / "summary.md").read_text():
        sys.exit("the summary is wrong")
    return seconds, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        texts = [json.dumps(report(number), indent="\t") for number in range(BUGS)]
        for number in range(REPORTS):
            folder = Path(name, "reports", f"20260131T120000.000Z-{number:032x}")
            folder.mkdir(parents=True)
            (folder / "report.json").write_text(texts[number % BUGS])
        os.sync()
        runs = [measure(sys.argv[1], Path(name)) for _ in range(RUNS + 1)][1:]
    for what, unit, limit, values in zip(("time", "resident memory"), ("s", "MB"), (2, 100), zip(*runs)):
        median = statistics.median(values)
        print(json.dumps({"row": f"Summary of {REPORTS:,} reports of {len(texts[0]) // 1000} kB: {what}",
                          "peer_name": "the limit", "unit": unit, "ours": {"median": median, "p99": max(values)},
                          "peer": {"median": limit}, "ratio": median / limit, "target": 1}))


if __name__ == "__main__":
    main()
