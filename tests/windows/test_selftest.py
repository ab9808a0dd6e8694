"""`crashcam selftest` from the shipped folder."""
import os
import shutil
from pathlib import Path

import pytest

from support import product, wine
from support.selftest import PATIENT, break_shaders, checks_of, results_of

pytestmark = pytest.mark.windows
DIST = Path(os.environ.get("CRASHCAM_WINDOWS_DIST", product.ROOT / "dist/windows"))


def selftest(folder, *arguments, **env):
    return wine.run(folder / "crashcam.exe", "selftest", "--json", *PATIENT, *arguments, timeout=600,
                    env={**wine.environment(recorder=None), "WINEPATH": "", **env})


def test_every_route_works_and_each_hardware_encoder_is_absent_with_a_reason():
    result = selftest(DIST / "bin")
    checks = checks_of(result)
    assert result.returncode == 0, result.stdout
    assert [name for name, check in checks.items() if check["works"]] == [
        "pixels", "opengl", "opengl-copy", "opengl-draws", "opengl-cpu", "vulkan", "vulkan-copy", "vulkan-cpu",
        "direct3d11", "direct3d11-copy", "direct3d12", "direct3d12-copy", "libopenh264"], result.stdout
    assert checks["direct3d12"]["gpu"] and checks["direct3d12"]["driver"]
    # They are in the folder's FFmpeg, and it is the driver that they miss.
    assert all(checks[name]["detail"].startswith("cannot open: ") for name in ("h264_nvenc", "h264_qsv", "h264_mf"))
    assert list(Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/**/crashcam-selftest-*")) == []


def test_a_broken_shader_fails(tmp_path):
    folder = shutil.copytree(DIST / "bin", tmp_path / "bin")
    break_shaders(folder / "crashcam.exe")
    result = selftest(folder, "--dir", wine.spelt(tmp_path / "отчёты"), "pixels", "direct3d11", "direct3d12")
    assert result.returncode == 1
    assert results_of(result) == {"pixels": "ok", "direct3d11": "fails", "direct3d12": "fails"}
    assert all(checks_of(result)[name]["detail"].startswith("wrong colour") for name in ("direct3d11", "direct3d12"))


def test_a_missing_library_is_absent():
    result = selftest(DIST / "bin", "pixels", "vulkan", WINEDLLOVERRIDES=os.environ["WINEDLLOVERRIDES"] + ";vulkan-1=d")
    assert result.returncode == 0 and results_of(result) == {"pixels": "ok", "vulkan": "absent"}
