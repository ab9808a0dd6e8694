"""The folder that scripts/build-windows leaves, used from wherever a player has put it."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import product, wine
from support.picture_cases import assert_faithful

pytestmark = pytest.mark.windows
DIST = Path(os.environ.get("CRASHCAM_WINDOWS_DIST", product.ROOT / "dist/windows"))


def headers_of(path):
    return subprocess.run(["x86_64-w64-mingw32-objdump", "-p", path], check=True, capture_output=True, text=True).stdout


def imports_of(path):
    return {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers_of(path))}


def test_it_is_small_and_carries_its_licences():
    assert sum(path.stat().st_size for path in DIST.rglob("*") if path.is_file()) < 10_000_000
    licences = {path.stem for path in DIST.glob("licenses/*.txt")}
    assert licences >= {"crashcam", "ffmpeg", "openh264", "cjson", "mingw-w64"}
    assert b"libavcodec license: LGPL version 2.1" in next(DIST.glob("bin/avcodec-*.dll")).read_bytes()


def test_the_library_exports_the_public_functions_and_nothing_else():
    table = headers_of(DIST / "bin/crashcam.dll").split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
    declared = {name for header in DIST.glob("include/*.h") if "metal" not in header.name
                for name in re.findall(r"^CRASHCAM_API [^(]*\b(\w+)\(", header.read_text(), re.MULTILINE)}
    assert set(re.findall(r"\] (\w+)", table)) == declared and "crashcam_d3d12_capture" in declared


@pytest.mark.parametrize("name", ["crashcam.dll", "crashcam_dxgi_hook.dll", "crashcam_layer.dll"])
def test_what_enters_the_game_brings_no_graphics_or_codec_library(name):
    assert imports_of(DIST / "bin" / name) <= {"kernel32.dll", "advapi32.dll", "bcrypt.dll", "msvcrt.dll"}


def alone():
    """Nothing from the build tree is within reach."""
    return {**wine.environment(recorder=None), "WINEPATH": ""}


def test_doctor_finds_the_hooks_and_an_encoder():
    result = wine.run(DIST / "bin/crashcam.exe", "doctor", "--json", env=alone())
    assert result.returncode == 0, result.stdout
    findings = json.loads(result.stdout)
    works = {entry["name"]: entry["works"] for entry in findings["hooks"] + findings["encoders"]}
    assert works["direct3d"] and works["libopenh264"] and not works["h264_nvenc"] and not works["h264_mf"]


def test_any_script_and_spaces_work_in_the_install_game_and_output_paths(tmp_path):
    install, games = tmp_path / "Мои программы 程序", tmp_path / "游戏 игры 🎮"
    out = tmp_path.joinpath(*["отчёты о сбоях 崩溃报告 and a long name"] * 8)
    shutil.copytree(DIST / "bin", install)
    games.mkdir()
    shutil.copy(wine.program("d3d11_game"), games / "пещеры 洞窟.exe")
    game = wine.Game("d3d11_game")
    game.command, game.env = [wine.spelt(games / "пещеры 洞窟.exe")], alone()
    game.crashcam = ["wine", install / "crashcam.exe"]
    _, report = game.crash(out, "--frames", 30)
    assert report["program"] == "пещеры 洞窟.exe"
    assert_faithful(report, 30)


def test_the_example_builds_against_it_and_finds_the_recorder_beside_itself(tmp_path, out):
    shipped, examples = tmp_path / "игра 游戏", product.ROOT / "examples"
    shutil.copytree(DIST / "bin", shipped)
    subprocess.run(["x86_64-w64-mingw32-gcc", "-O1", "-DUNICODE", "-o", shipped / "game.exe", examples / "d3d11/main.c",
                    examples / "bricks/bricks.c", "-I", examples / "bricks", "-I", DIST / "include", "-L", DIST / "lib",
                    "-lcrashcam", "-ld3d11", "-ldxguid"], check=True)
    assert "crashcam.dll" in imports_of(shipped / "game.exe")

    def saved_clip():
        wine.run(shipped / "crashcam.exe", "save", "--dir", wine.spelt(out), env=alone())
        return next((report.clip for report in product.reports(out) if report["clip"]), None)

    # A software renderer would take minutes to reach the example's own crash.
    with product.start("wine", shipped / "game.exe", wine.spelt(out), env=alone()) as process:
        try:
            clip = product.wait_for(saved_clip, "a clip", timeout=90)
        finally:
            process.kill()
    assert (clip.width, clip.height) == (1280, 720) and clip.last_frame.luma.max() > 150
    assert product.settled_reports(out)[-1]["reason"] == "crash"
