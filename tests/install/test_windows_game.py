"""crashcam_add_recorder in a game that is cross-built for Windows, with the folder of scripts/build-windows."""
import pytest

from support import wine
from support.outside import ADD_SUBDIRECTORY, build_and_install, files_under, write_project
from support.product import ROOT, only_report

pytestmark = pytest.mark.windows


@pytest.mark.parametrize("link, library", [("static", []), ("crashcam", ["bin/crashcam.dll"])])
def test_game_gets_the_recorder_and_its_dlls(tmp_path, link, library):
    before = f"add_library(bcrypt INTERFACE)\nadd_library(advapi32 INTERFACE)\n{ADD_SUBDIRECTORY}"
    calls = f'install(TARGETS game)\ncrashcam_add_recorder(game FOLDER "{ROOT}/dist/windows")'
    write_project(tmp_path, before, f"crashcam::{link}", calls, source=ROOT / "tests/install/user.c")
    assert "Warning" not in build_and_install(tmp_path, "--toolchain", ROOT / "cmake/toolchains/mingw-w64.cmake")
    files = files_under(tmp_path / "installed")
    assert [name for name in files if "-crashcam-" not in name and "/crashcam-licenses/" not in name] == [
        *library, "bin/crashcam.exe", "bin/game.exe"]
    for folder in (tmp_path / "build", tmp_path / "installed/bin"):
        alone = {**wine.environment(recorder=None), "WINEPATH": ""}
        assert wine.run(folder / "game.exe", wine.spelt(folder / "out"), env=alone).stdout == "no error\n"
        assert only_report(folder / "out").clip.last_frame.rgb(0.5, 0.5) == pytest.approx([200] * 3, abs=4)
