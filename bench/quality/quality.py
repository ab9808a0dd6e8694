#!/usr/bin/python3
"""The picture that the recorder's encoders give at the defaults, beside x264 `superfast` at the same bytes; what a
still picture costs; and what a slow game is given. Prints one JSON line a row. It needs an X screen of 1920x1080."""
import argparse
import json
import os
import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from footage import FPS, FRAME_BYTES, HEIGHT, SCENES, SECONDS, WIDTH, film

BITRATE_KBPS, SLOW_FPS, LONG_SECONDS = 2000, 8, 10
RAW = ["-f", "rawvideo", "-pix_fmt", "nv12", "-s", f"{WIDTH}x{HEIGHT}", "-framerate", str(FPS)]
PEER = "x264 superfast, same bytes"


@dataclass
class Encoder:
    name: str
    row: str
    most_db_behind: float
    program: Path

    def encode(self, footage: Path, frames: Iterable[int], output: Path, game_fps: int = FPS) -> float:
        """Returns the CPU time in milliseconds."""
        command = [str(word) for word in (self.program, self.row, WIDTH, HEIGHT, game_fps, output)]
        with footage.open("rb") as source, subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                                            pipesize=1 << 20) as process:
            assert process.stdin
            process.stdin.writelines(os.pread(source.fileno(), FRAME_BYTES, frame * FRAME_BYTES) for frame in frames)
            return float(process.communicate()[0])


def kbps(path: Path, seconds: float = SECONDS) -> float:
    return path.stat().st_size * 8 / 1000 / seconds


def ffmpeg(*words: object) -> str:
    return subprocess.run(["ffmpeg", "-nostdin", "-y", *map(str, words)], check=True, text=True,
                          stderr=subprocess.PIPE).stderr


def fidelity(encoded: Path, footage: Path) -> tuple[float, float]:
    """Luma PSNR and SSIM over every frame of the footage. A frame that was left out is the one before it."""
    said = ffmpeg("-i", encoded, *RAW, "-i", footage, "-lavfi", f"[0]fps={FPS},tpad=stop=-1:stop_mode=clone[ours];"
                  "[1]format=yuv420p,split[a][b];[ours][a]psnr=shortest=1[on];[on][b]ssim=shortest=1",
                  "-f", "null", "-")
    return float(re.findall(r"PSNR y:(\S+)", said)[0]), float(re.findall(r"SSIM Y:(\S+)", said)[0])


def encode_peer(footage: Path, wanted_kbps: float, output: Path) -> None:
    """x264 misses the rate that it is asked for, so the request is corrected until the bytes agree within 1.5%."""
    asked = wanted_kbps
    for _ in range(12):
        ffmpeg(*RAW, "-i", footage, "-c:v", "libx264", "-preset", "superfast", "-tune", "zerolatency", "-threads", 1,
               "-g", FPS, "-b:v", f"{asked:.0f}k", "-f", "h264", output)
        if abs(kbps(output) / wanted_kbps - 1) < .015:
            return
        asked *= wanted_kbps / kbps(output)
    raise SystemExit(f"quality: x264 will not spend {wanted_kbps:.0f} kbps on {footage}")


def print_row(what: str, unit: str, ours: float, peer_name: str, peer: float, **verdict: float | None) -> None:
    print(json.dumps({"row": what, "ours": {"median": ours}, "peer_name": peer_name, "peer": {"median": peer},
                      "unit": unit, **verdict}), flush=True)


def measure_picture(encoder: Encoder, what: str, footage: Path) -> None:
    ours, peers = (footage.with_suffix(f".{encoder.row}.{kind}") for kind in ("ivf", "peer.h264"))
    encoder.encode(footage, range(SECONDS * FPS), ours)
    encode_peer(footage, kbps(ours), peers)
    (psnr, ssim), (peer_psnr, peer_ssim) = fidelity(ours, footage), fidelity(peers, footage)
    what = f"{encoder.name}, {what} at {kbps(ours):,.0f} kbps"
    print_row(f"{what}: PSNR", "dB", psnr, PEER, peer_psnr, lead=psnr - peer_psnr, least=-encoder.most_db_behind)
    print_row(f"{what}: SSIM", "", ssim, PEER, peer_ssim)


def measure_still(encoder: Encoder, footage: Path) -> None:
    output = footage.with_suffix(".still.ivf")
    moving_ms = encoder.encode(footage, range(SECONDS * FPS), output) / SECONDS
    moving_kbps = kbps(output)
    still_ms = encoder.encode(footage, [SECONDS * FPS // 2] * (LONG_SECONDS * FPS), output) / LONG_SECONDS
    still_kbps = kbps(output, LONG_SECONDS)
    what = f"{encoder.name}, a still picture"
    print_row(f"{what}: CPU time", "ms/s", still_ms, "a moving one", moving_ms, ratio=still_ms / moving_ms, target=.2)
    print_row(f"{what}: bytes", "kbps", still_kbps, "a moving one", moving_kbps, ratio=still_kbps / moving_kbps,
              target=.5)


def measure_slow_game(encoder: Encoder, footage: Path) -> None:
    output = footage.with_suffix(".slow.ivf")
    encoder.encode(footage, (frame * FPS // SLOW_FPS for frame in range(SECONDS * SLOW_FPS)), output, SLOW_FPS)
    print_row(f"{encoder.name}, a game at {SLOW_FPS} fps: bytes", "kbps", kbps(output), "the bitrate asked for",
              BITRATE_KBPS, ratio=kbps(output) / BITRATE_KBPS, least=.7)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build with the benchmarks; the footage is kept in it")
    parser.add_argument("shipped", type=Path, help="another, against the FFmpeg that the Linux folder ships")
    arguments = parser.parse_args()
    build, shipped = arguments.build.resolve(), arguments.shipped.resolve()
    footage = {name: film(name, build / "lib/libbench_camera.so", build / "footage") for name in SCENES}
    for encoder in (Encoder("x264", "libx264", .5, build / "bin/bench_encode"),
                    Encoder("OpenH264", "libopenh264", 1.5, shipped / "bin/bench_encode")):
        for name, scene in SCENES.items():
            measure_picture(encoder, scene.what, footage[name])
        measure_still(encoder, footage["neverball"])
        measure_slow_game(encoder, footage["neverball"])


if __name__ == "__main__":
    main()
