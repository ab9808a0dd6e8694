"""Kills game, recorder or both at a random moment: no report may be torn, no footage lost, no process left.

The seed also chooses a round's resource limit, free space, consent and masks. It mounts small disks, so it runs in a
mount namespace of its own."""
import argparse
import collections
import contextlib
import functools
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from support.clip import Frame
from support.product import (CRASHCAM, at, is_running, journal, pixels_game, read_until, reports, rings, run, said,
                             start, wait_for)
from support.sentry_server import SentryServer

WIDTH, HEIGHT = 256, 144
VICTIMS = ("game", "recorder", "both", "game, then the recorder in mid-cut")
BELOW_THE_CHANNEL = "--fsize=3000000"
LIMITS = (None, None, "--fsize=10485760", BELOW_THE_CHANNEL, "--nofile=24", "--stack=262144", "--as=2147483648")
FREE_MIB = (None, None, 4, 6, 10, 12, 20, 45)
CONSENTS = ("no DSN", "given", "held", "withdrawn")
MASKS = ("none", "the picture's own", "standing")


@dataclass
class World:
    limit: str
    free_mib: int
    consent: str
    masks: str
    discard_at: int

    @classmethod
    def of(cls, chance):
        return cls(*map(chance.choice, (LIMITS, FREE_MIB, CONSENTS, MASKS)),
                   discard_at=chance.choice([0, 0, 0, chance.randint(2, 40)]))

    def script(self, chance):
        return [*at(self.discard_at, *["discard"] * bool(self.discard_at)),
                *at(chance.randint(1, 40), *["upload:0"] * (self.consent == "withdrawn")),
                *at(1, *["mask:0.0125,0.2,0.1,0.2"] * (self.masks == "standing")),
                *["--secret"] * (self.masks == "the picture's own")]

    def options(self, sentry):
        if self.consent == "no DSN":
            return {}
        return {"sentry_dsn": sentry.dsn, "hold_uploads": int(self.consent == "held")}

    def leaks(self, frame):
        shows_red_patch = bool((frame.cr[HEIGHT // 8:HEIGHT // 6, 3:WIDTH // 20] > 140).any())
        return frame.shows_secret or shows_red_patch != (self.masks != "standing")


@contextlib.contextmanager
def disk(path, free_mib):
    path.mkdir()
    if free_mib:
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={free_mib}m", "tmpfs", path], check=True)
    try:
        yield
    finally:
        if free_mib:
            subprocess.run(["umount", "--lazy", path], check=True)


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
    """{path: its frames}. One FFmpeg does them all, since starting it is most of a round's cost."""
    inputs = [word for path in paths for word in ("-threads", 1, "-i", path)]
    outputs = [word for i in range(len(paths))
               for word in ("-map", f"{i}:v", "-enc_time_base", -1, folder / f"{i}.yuv")]
    if paths:
        result = run("ffmpeg", "-v", "error", "-xerror", "-vsync", "passthrough", *inputs, *outputs)
        assert (result.returncode, result.stderr) == (0, "")
    size = WIDTH * HEIGHT * 3 // 2
    videos = {path: (folder / f"{i}.yuv").read_bytes() for i, path in enumerate(paths)}
    return {path: [Frame(video[start:start + size], WIDTH, HEIGHT) for start in range(0, len(video), size)]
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


def check_consent(out, world, output, sentry):
    withheld = world.consent == "held" or said(output, "upload")
    if withheld:
        assert run(CRASHCAM, "upload", "--dir", out).returncode in (0, 1)
    sent = {request.header["event_id"].replace("-", "") for request in sentry.accepted}
    finals = {report["id"] for report in reports(out) if report["reason"] != "manual"}
    assert not (withheld and finals & sent) and not (world.consent == "held" and sentry.requests), sent


def check(folder, victim, world, recording, output):
    out = folder / "out"
    encoded = max(map(int, said(output, "encoded")), default=0)
    assert rings(out) == [] and list(out.glob("reports/.*")) == [], list(out.rglob("*"))
    presented = max(journal(folder / "journal"), default=0)
    frames = decode([*folder.glob("now.mp4"), *out.glob("reports/*/clip.mp4")], folder)
    assert not any(world.leaks(frame) for clip in frames.values() for frame in clip)
    clips = {path: [frame.number for frame in clip] for path, clip in frames.items()}
    assert all(None not in numbers and numbers == sorted(set(numbers)) for numbers in clips.values()), clips
    for report in reports(out):
        assert (report.folder / "report.html").read_text().rstrip().endswith("</html>")
        assert len(clips.get(report.folder / "clip.mp4", [])) == (report["clip"]["frames"] if report["clip"] else 0)
    finals = [report for report in reports(out) if report["reason"] != "manual"]
    assert [report["id"] for report in finals] in ([recording], []), [report.json for report in finals]
    kept = clips.get(finals[0].folder / "clip.mp4", [0]) if finals else [0]
    if said(output, "discard"):
        assert all(number >= world.discard_at for number in kept + clips.get(folder / "now.mp4", []) if number), clips
    may_have_discarded = 0 < world.discard_at <= presented + 2
    if victim in ("game", "recorder"):
        assert finals and finals[0]["reason"] == "crash"
        # The journal can be one frame behind, and the pacer passes over every other one.
        assert kept[-1] >= presented - 4 or (may_have_discarded and presented < world.discard_at + 4), (presented, kept)
    elif not may_have_discarded:
        # Whatever had reached the disk, as a save or a snapshot shows, is still there.
        assert all(kept[-1] >= numbers[-1] for numbers in clips.values()), clips
        # And of what was encoded, no more is missing than can have queued up behind one slow sync.
        assert len(kept) >= encoded - 15, (kept, encoded)
    return finals[0]["reason"] if finals else "killed before it had a ring"


def play(folder, victim, world, sentry, chance):
    """Returns who died, the recording's id, and the rest of what the game said."""
    find_recorders = functools.partial(recorders, folder, set(os.listdir("/proc")))
    script = ["--size", f"{WIDTH}x{HEIGHT}", "--frames", 60000, "--journal", folder / "journal",
              *at(chance.randint(1, 50), "save:0"), *world.script(chance),
              *[word for frame in range(5, 100, 5) for word in at(frame, "stats")]]
    options = {"width": WIDTH, "height": HEIGHT, "keyframe_ms": chance.choice([100, 1000]),
               "fragmented": chance.randint(0, 1), **world.options(sentry),
               "snapshot_path": folder / "now.mp4", "snapshot_ms": 100, "encoder": "software", "window_ms": 60000}
    command = [*["prlimit", world.limit] * bool(world.limit), *pixels_game(folder / "out", *script, **options)]
    with start(*command, env={"TORTURE_ROUND": folder}) as game:
        try:
            recording = read_until(game, "id")
            strike(game, victim, find_recorders, chance)
        finally:
            game.kill()
        output = game.stdout.read()
    assert game.returncode == -signal.SIGKILL
    wait_for(lambda: not find_recorders(), "the recorder to go")
    # Under this limit the shared memory goes with the game, unless the new recorder has opened it by then.
    if victim == "recorder" and world.limit == BELOW_THE_CHANNEL and rings(folder / "out"):
        victim = "both"
    if victim not in ("game", "recorder"):
        wait_for(lambda: recover(folder / "out"), "recovery", timeout=10)
    return victim, recording, output


def play_round(seed):
    chance = random.Random(seed)
    victim = VICTIMS[seed % len(VICTIMS)]
    world = World.of(chance)
    folder = Path(tempfile.mkdtemp(prefix="crashcam-torture-"))
    try:
        with SentryServer() as sentry, disk(folder / "out", world.free_mib):
            victim, recording, output = play(folder, victim, world, sentry, chance)
            outcome = check(folder, victim, world, recording, output)
            check_consent(folder / "out", world, output, sentry)
    except AssertionError:
        print(f"seed {seed} ({victim}, {world}) failed; see {folder}\n{traceback.format_exc()}", flush=True)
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
