"""Kills game, recorder or both at a random moment: no report may be torn, no footage lost, no process left."""
import argparse
import collections
import os
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.clip import Clip
from support.product import (CRASHCAM, at, is_running, journal, pixels_game, read_until, reports, rings, run, start,
                             wait_for)

VICTIMS = ("game", "recorder", "both", "game, then the recorder in mid-cut")


def recorders(folder):
    """The recorders of one round, by the variable that they inherit from its game."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if b"\0record\0" in (process / "cmdline").read_bytes() and f"\0TORTURE_ROUND={folder}\0".encode() in (
                    b"\0" + (process / "environ").read_bytes()) and is_running(process.name):
                found.append(int(process.name))
        except OSError:
            pass
    return found


def kill_all(pids):
    for pid in pids:
        try:
            os.kill(pid, signal.SIGKILL)
        except ProcessLookupError:
            pass


def strike(game, victim, folder, chance):
    recorder = wait_for(lambda: recorders(folder), "the recorder")
    time.sleep(chance.uniform(0, 0.9))
    if victim == "recorder":
        kill_all(recorder)
        wait_for(lambda: set(recorders(folder)) - set(recorder), "another recorder")
        time.sleep(chance.uniform(0, 0.4))
    elif victim == "both":
        game.send_signal(signal.SIGSTOP)
        kill_all(recorder)
    game.kill()
    if victim not in ("game", "recorder"):
        time.sleep(chance.uniform(0, 0.02))
        kill_all(recorders(folder))


def check(folder, victim, recording, encoded):
    out = folder / "out"
    assert rings(out) == [] and list(out.glob("reports/.*")) == [], list(out.rglob("*"))
    presented = max(journal(folder / "journal"), default=0)
    for report in reports(out):
        assert (report.folder / "report.html").read_text().rstrip().endswith("</html>")
        if report["clip"]:
            assert report["clip"]["frames"] == len(report.clip.numbers) and None not in report.clip.numbers
            assert report.clip.numbers == sorted(set(report.clip.numbers))
    snapshot = Clip(folder / "now.mp4").numbers if (folder / "now.mp4").exists() else [0]
    assert None not in snapshot
    finals = [report for report in reports(out) if report["reason"] != "manual"]
    assert [report["id"] for report in finals] in ([recording], []), [report.json for report in finals]
    kept = finals[0].clip.numbers if finals and finals[0]["clip"] else [0]
    if victim in ("game", "recorder"):
        # The journal can be one frame behind, and the pacer passes over every other one.
        assert finals and finals[0]["reason"] == "crash" and kept[-1] >= presented - 4, (presented, kept)
    else:
        # Whatever had reached the disk, as a save or a snapshot shows, is still there.
        saved = [report.clip.numbers[-1] for report in reports(out) if report["reason"] == "manual" and report["clip"]]
        assert kept[-1] >= max(saved + snapshot), (kept, saved, snapshot)
        # And of what was encoded, no more is missing than can have been in the writer's queue.
        assert len(kept) >= encoded - 3, (kept, encoded)
    return finals[0]["reason"] if finals else "killed before it had a ring"


def play_round(seed):
    chance = random.Random(seed)
    victim = VICTIMS[seed % len(VICTIMS)]
    folder = Path(tempfile.mkdtemp(prefix="crashcam-torture-"))
    script = ["--size", "320x180", "--frames", 60000, "--journal", folder / "journal",
              *at(chance.randint(1, 50), "save:0"),
              *[word for frame in range(5, 100, 5) for word in at(frame, "stats")]]
    options = {"width": 320, "height": 180, "keyframe_ms": chance.choice([100, 1000]),
               "fragmented": chance.randint(0, 1),
               "snapshot_path": folder / "now.mp4", "snapshot_ms": 100, "encoder": "software", "window_ms": 60000}
    try:
        with start(*pixels_game(folder / "out", *script, **options), env={"TORTURE_ROUND": folder}) as game:
            try:
                recording = read_until(game, "id")
                strike(game, victim, folder, chance)
            finally:
                game.kill()
            counts = [int(line.split()[1]) for line in game.stdout if line.startswith("encoded ")]
        wait_for(lambda: not recorders(folder), "the recorder to go")
        recovery = run(CRASHCAM, "recover", "--dir", folder / "out")
        assert recovery.returncode == 0, recovery.stderr
        outcome = check(folder, victim, recording, max(counts, default=0))
    except AssertionError:
        print(f"seed {seed} ({victim}) failed; see {folder}\n{traceback.format_exc()}", flush=True)
        return victim, "FAILED"
    shutil.rmtree(folder)
    return victim, outcome


def main():
    parser = argparse.ArgumentParser(prog="torture", description=__doc__)
    parser.add_argument("--rounds", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="of the first round")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        tally = collections.Counter(pool.map(play_round, range(arguments.seed, arguments.seed + arguments.rounds)))
    for (victim, outcome), count in sorted(tally.items()):
        print(f"{count:5} x killed {victim}: {outcome}")
    return int(any(outcome == "FAILED" for _, outcome in tally))


if __name__ == "__main__":
    sys.exit(main())
