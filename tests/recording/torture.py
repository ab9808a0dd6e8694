"""Kills game, recorder or both at a random moment: no report may be torn, no footage lost, no process left."""
import argparse
import collections
import functools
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

from support.clip import Frame
from support.product import (CRASHCAM, at, is_running, journal, pixels_game, read_until, reports, rings, run, start,
                             wait_for)

WIDTH, HEIGHT = 256, 144
VICTIMS = ("game", "recorder", "both", "game, then the recorder in mid-cut")


def recorders(folder, older):
    """The recorders of one round, by the variable that they inherit from its game."""
    found = []
    for pid in filter(str.isdigit, set(os.listdir("/proc")) - older):
        try:
            if (b"\0record\0" in Path(f"/proc/{pid}/cmdline").read_bytes() and is_running(pid)
                    and f"TORTURE_ROUND={folder}\0".encode() in Path(f"/proc/{pid}/environ").read_bytes()):
                found.append(int(pid))
        except OSError:
            pass
    return found


def decode(paths, folder):
    """{path: its frames' numbers}. One FFmpeg does them all, since starting it is most of a round's cost."""
    inputs = [word for path in paths for word in ("-threads", 1, "-i", path)]
    outputs = [word for i in range(len(paths))
               for word in ("-map", f"{i}:v", "-enc_time_base", -1, folder / f"{i}.yuv")]
    if paths:
        result = run("ffmpeg", "-v", "error", "-xerror", "-vsync", "passthrough", *inputs, *outputs)
        assert (result.returncode, result.stderr) == (0, "")
    size = WIDTH * HEIGHT * 3 // 2
    videos = {path: (folder / f"{i}.yuv").read_bytes() for i, path in enumerate(paths)}
    return {path: [Frame(video[start:start + size], WIDTH, HEIGHT).number for start in range(0, len(video), size)]
            for path, video in videos.items()}


def kill_all(pids):
    for pid in pids:
        try:
            os.kill(pid, signal.SIGKILL)
        except ProcessLookupError:
            pass


def strike(game, victim, find_recorders, chance):
    recorder = wait_for(find_recorders, "the recorder")
    time.sleep(chance.uniform(0, 0.9))
    if victim == "recorder":
        kill_all(recorder)
        wait_for(lambda: set(find_recorders()) - set(recorder), "another recorder")
        time.sleep(chance.uniform(0, 0.4))
    elif victim == "both":
        game.send_signal(signal.SIGSTOP)
        kill_all(recorder)
    game.kill()
    if victim not in ("game", "recorder"):
        time.sleep(chance.uniform(0, 0.02))
        kill_all(find_recorders())


def recover(out):
    """A killed recorder keeps its lock until the disk has finished with it, and until then its ring is left alone."""
    recovery = run(CRASHCAM, "recover", "--dir", out)
    assert recovery.returncode == 0, recovery.stderr
    return not rings(out)


def check(folder, victim, recording, encoded):
    out = folder / "out"
    assert rings(out) == [] and list(out.glob("reports/.*")) == [], list(out.rglob("*"))
    presented = max(journal(folder / "journal"), default=0)
    clips = decode([*folder.glob("now.mp4"), *out.glob("reports/*/clip.mp4")], folder)
    assert all(None not in numbers and numbers == sorted(set(numbers)) for numbers in clips.values()), clips
    for report in reports(out):
        assert (report.folder / "report.html").read_text().rstrip().endswith("</html>")
        assert len(clips.get(report.folder / "clip.mp4", [])) == (report["clip"]["frames"] if report["clip"] else 0)
    finals = [report for report in reports(out) if report["reason"] != "manual"]
    assert [report["id"] for report in finals] in ([recording], []), [report.json for report in finals]
    kept = clips.get(finals[0].folder / "clip.mp4", [0]) if finals else [0]
    if victim in ("game", "recorder"):
        # The journal can be one frame behind, and the pacer passes over every other one.
        assert finals and finals[0]["reason"] == "crash" and kept[-1] >= presented - 4, (presented, kept)
    else:
        # Whatever had reached the disk, as a save or a snapshot shows, is still there.
        assert all(kept[-1] >= numbers[-1] for numbers in clips.values()), clips
        # And of what was encoded, no more is missing than can have queued up behind one slow sync.
        assert len(kept) >= encoded - 15, (kept, encoded)
    return finals[0]["reason"] if finals else "killed before it had a ring"


def play_round(seed):
    chance = random.Random(seed)
    victim = VICTIMS[seed % len(VICTIMS)]
    folder = Path(tempfile.mkdtemp(prefix="crashcam-torture-"))
    find_recorders = functools.partial(recorders, folder, set(os.listdir("/proc")))
    script = ["--size", f"{WIDTH}x{HEIGHT}", "--frames", 60000, "--journal", folder / "journal",
              *at(chance.randint(1, 50), "save:0"),
              *[word for frame in range(5, 100, 5) for word in at(frame, "stats")]]
    options = {"width": WIDTH, "height": HEIGHT, "keyframe_ms": chance.choice([100, 1000]),
               "fragmented": chance.randint(0, 1),
               "snapshot_path": folder / "now.mp4", "snapshot_ms": 100, "encoder": "software", "window_ms": 60000}
    try:
        with start(*pixels_game(folder / "out", *script, **options), env={"TORTURE_ROUND": folder}) as game:
            try:
                recording = read_until(game, "id")
                strike(game, victim, find_recorders, chance)
            finally:
                game.kill()
            counts = [int(line.split()[1]) for line in game.stdout if line.startswith("encoded ")]
        wait_for(lambda: not find_recorders(), "the recorder to go")
        if victim not in ("game", "recorder"):
            wait_for(lambda: recover(folder / "out"), "recovery", timeout=10)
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
