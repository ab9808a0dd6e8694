"""The NuGet package that scripts/check-csharp has made, installed from a folder into the example, far from here."""
import re
import shutil
import zipfile

import numpy as np
import pytest

from support.outside import succeed
from support.product import ROOT, only_report, run

pytestmark = [pytest.mark.csharp, pytest.mark.xdist_group("mono")]  # The group with less to build.
VERSION = re.search('CRASHCAM_VERSION "(.*)"', (ROOT / "include/crashcam.h").read_text())[1]
PACKAGE = ROOT / f"dist/Crashcam.{VERSION}.nupkg"
STANDARD = "lib/netstandard2.0/Crashcam.Managed.dll"


def test_package_has_both_frameworks_and_no_hook():
    names = zipfile.ZipFile(PACKAGE).namelist()
    assert {STANDARD, "lib/net10.0/Crashcam.Managed.dll"} <= set(names)
    assert not [name for name in names if re.search("hook|layer|_gl", name)]


@pytest.mark.parametrize("command", [["build"], ["publish", "--runtime", "linux-x64", "--no-self-contained"]],
                         ids=["portable", "published"])
def test_example_crashes_with_a_masked_clip_sound_and_a_stack(tmp_path, command):
    project = shutil.copytree(ROOT / "examples/csharp", tmp_path / "project")
    (tmp_path / "feed").mkdir()
    shutil.copy(PACKAGE, tmp_path / "feed")
    succeed("dotnet", *command, project, "--source", tmp_path / "feed", "--output", tmp_path / "built",
            env={"NUGET_PACKAGES": tmp_path / "cache"})
    shutil.rmtree(tmp_path / "cache")
    game = (tmp_path / "built").rename(tmp_path / "My Игра")
    assert list(game.glob("**/crashcam-licenses/ffmpeg.txt"))
    if command == ["build"]:
        # What a game for an older .NET would get.
        (game / "Crashcam.Managed.dll").write_bytes(zipfile.ZipFile(PACKAGE).read(STANDARD))

    result = run(game / "Lighthouse", cwd=tmp_path, env={"CRASHCAM_RECORDER": "", "PATH": ""})
    assert "Albatross takes berth 1" in result.stdout and "crashcam:" not in result.stderr, result.stderr
    report = only_report(tmp_path / "crashes")
    assert report["title"].startswith("System.Collections.Generic.KeyNotFoundException in Lighthouse.")
    assert ("Lighthouse.Main", "Lighthouse.cs") in [(f["function"], f["file"]) for f in report["threads"][0]["frames"]]
    frames = list(report.clip.frames())
    assert len(frames) > 20 and not any(frame.shows_secret for frame in frames)
    assert frames[-1].luma[310, 500] < 20 and frames[-1].luma[120, 520] > 180
    assert np.abs(report.clip.sound).max() > 0.2
