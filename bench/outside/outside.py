#!/usr/bin/python3
"""What window capture and --sound cost, beside FFmpeg's x11grab. Usage: outside.py BUILD [ROUNDS].

A figure is the CPU time of all the recording's processes, and what they add to that of the X or the sound server,
as a share of one core."""
import contextlib
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
from support.sound_servers import SoundServer  # type: ignore # noqa: E402

ROUNDS, WARM_UP_S, SPAN_S = int(sys.argv[2]) if sys.argv[2:] else 3, 5.0, 4.0
BUILD = Path(sys.argv[1]).resolve()
CRASHCAM, GAME = BUILD / "bin/crashcam", BUILD / "tests/bin/software_game"
FOR_EVER = ["--frames", "1000000000"]


def cpu_seconds(pids: list[int]) -> float:
    return sum(int(path.read_text().split()[0]) for pid in pids
               for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def recorders(mark: str) -> list[int]:
    """crashcam's and FFmpeg's processes that have this mark in their environment."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (folder / "exe").resolve().name in ("crashcam", "ffmpeg") and \
                    f"BENCH_MARK={mark}".encode() in (folder / "environ").read_bytes():
                found.append(int(folder.name))
    return found


@contextlib.contextmanager
def running(command: list[str], env: dict[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, env={**os.environ, **env}, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)
            # A game may ask first whether to quit.
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(timeout=1)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def share(commands: list[list[str]], env: dict[str, str], servers: list[int]) -> float:
    """Percent of a core, while these run."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, contextlib.ExitStack() as stack:
        env = {**env, "BENCH_MARK": folder, "HOME": folder}
        started = [stack.enter_context(running([word.replace("{}", folder) for word in command], env))
                   for command in commands]
        time.sleep(WARM_UP_S)
        pids = recorders(folder) + servers
        began, before = time.monotonic(), cpu_seconds(pids)
        time.sleep(SPAN_S)
        assert all(process.poll() is None for process in started), commands
        percent = 100 * (cpu_seconds(pids) - before) / (time.monotonic() - began)
    return percent


def recorded(game: list[str], *flags: str) -> list[list[str]]:
    return [[str(CRASHCAM), "run", "--dir", "{}", "--encoder", "software", "--capture", "window", *flags, "--", *game]]


def print_row(what: str, ours: list[float], peer_name: str, peer: list[float], target: float) -> None:
    print(json.dumps({"row": what, "ours": {"median": statistics.median(ours)}, "peer_name": peer_name,
                      "peer": {"median": statistics.median(peer)}, "unit": "% of a core", "target": target,
                      "ratio": statistics.median(ours) / statistics.median(peer)}), flush=True)


def measure_window(what: str, game: list[str], env: dict[str, str], server: int, target: float) -> None:
    x11grab = ("ffmpeg -f x11grab -draw_mouse 0 -framerate 30 -video_size 1280x720 -i {DISPLAY} -c:v libx264 -preset "
               "superfast -tune zerolatency -pix_fmt yuv420p -b:v 2000k -g 30 -f null -").format(**env).split()
    ours, peer = [], []
    for _ in range(ROUNDS):
        alone = share([game], env, [server])
        ours.append(share(recorded(game), env, [server]) - alone)
        peer.append(share([game, x11grab], env, [server]) - alone)
    print_row(what, ours, "ffmpeg x11grab, superfast", peer, target)


def measure_sound(kind: str, env: dict[str, str]) -> None:
    game = [str(GAME), *FOR_EVER, "--size", "160x128", "--fps", "5", "--tone", "400,48000,2", "--beats"]
    small = ["--size", "160x128"]
    with SoundServer(kind) as server:
        where = {**env, **server.env}, [process.pid for process in server.processes]
        added = [share(recorded(game, *small, "--sound"), *where) - share(recorded(game, *small), *where)
                 for _ in range(ROUNDS)]
    print_row(f"What --sound adds, {kind}", added, "one core", [100], 0.03)


def main() -> None:
    with running("Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset".split(), {}) as screen:
        assert screen.stdout
        env = {"DISPLAY": f":{int(screen.stdout.readline())}"}
        software = {**env, "SDL_FRAMEBUFFER_ACCELERATION": "0", "SDL_RENDER_DRIVER": "software"}
        film = "ffplay -noborder -an -f lavfi testsrc2=size=1280x720:rate=30".split()
        openttd = "/usr/games/openttd -x -vsdl -snull -mnull -r1280x720".split()
        still = [str(GAME), *FOR_EVER, "--size", "1280x720", "--at", "2:still:1000000"]
        measure_window("Window capture at 720p30: FFmpeg's moving test picture", film, software, screen.pid, 0.7)
        measure_window("Window capture at 720p30: OpenTTD's title screen", openttd, software, screen.pid, 0.7)
        measure_window("Window capture at 720p30: a still window", still, env, screen.pid, 0.05)
        for kind in "pulseaudio", "pipewire":
            measure_sound(kind, env)


if __name__ == "__main__":
    main()
