"""DXVK as a second Direct3D 11, and our Vulkan layer under Khronos' loader. scripts/lib/wine.sh provides both."""
import os
import shutil
from pathlib import Path

import pytest

from support import product, wine
from support.picture_cases import assert_faithful, finish, resizes

pytestmark = pytest.mark.windows


def beside(libraries, name, folder):
    """A copy of the program with those libraries, and the variables that make Wine take them and no others."""
    files = list(Path(os.environ["CRASHCAM_WINE_EXTRAS"], libraries).glob("*.dll"))
    assert files
    for file in [*files, wine.program(name)]:
        shutil.copy(file, folder)
    overrides = ",".join(file.stem for file in files) + "=n;" + os.environ["WINEDLLOVERRIDES"]
    return folder / f"{name}.exe", {"WINEDLLOVERRIDES": overrides, "DXVK_LOG_PATH": "none", "DXVK_STATE_CACHE": "0"}


def game_beside(libraries, name, folder, *flags, linked=False):
    program, variables = beside(libraries, name, folder)
    game = wine.Game(name, *flags, linked=linked)
    game.command[linked] = wine.spelt(program)
    game.env.update(variables)
    return game


@pytest.mark.parametrize("name", ["conformance_d3d11", "d3d11_promises"])
def test_dxvk_passes_the_direct3d_11_suites(name, tmp_path):
    program, variables = beside("dxvk", name, tmp_path)
    result = wine.run(program, env={**wine.environment(), **variables}, timeout=300)
    assert result.returncode == 0 and "DXVK: " in result.stderr, result.stderr


@pytest.mark.parametrize("flags", [["--present1"], ["--at-once", "--blt", "--samples", 4]], ids=["flip", "old"])
def test_a_game_on_dxvk_is_hooked_through_resizes_and_new_swapchains(flags, out, tmp_path):
    game = game_beside("dxvk", "d3d11_game", tmp_path, *flags)
    _, report = game.crash(out, "--fps", 20, "--frames", 25, "--remake", 10, *resizes({5: (500, 300), 15: (640, 360)}))
    assert_faithful(report, 25)
    assert {number // 10 for number in report.clip.numbers} == {0, 1, 2}


@pytest.mark.parametrize("route", ["gpu", "cpu"])
def test_the_vulkan_layer_records_a_game(route, out, tmp_path):
    game = game_beside("vulkan", "vulkan_game", tmp_path)
    game.env["CRASHCAM_CAPTURE"] = route
    _, report = game.crash(out, "--fps", 20, "--frames", 20)
    assert_faithful(report, 20)
    assert report["signal"] == "EXCEPTION_ACCESS_VIOLATION" and len(report.clip.numbers) >= 10


def test_an_elevated_vulkan_game_is_told_why_it_has_no_frames(out, tmp_path):
    game = game_beside("vulkan", "vulkan_game", tmp_path, "--elevated")
    with game.start(out, "--frames", 5, "--at", "5:sleep:2000") as process:
        finish(process)
    assert "vulkan_game.exe runs as an administrator" in str(product.only_report(out).json)
