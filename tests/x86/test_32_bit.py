"""A 32-bit game with the 64-bit recorder. scripts/check-x86 builds the library."""
import pytest

from support.outside import (ADD_SUBDIRECTORY, assert_crash_is_recorded, assert_records_in_an_empty_environment,
                             assert_run_masks, build_and_install, compile_game, write_project)
from support.product import CRASHCAM, ROOT

pytestmark = pytest.mark.x86
# See cmake/toolchains/x86-linux.cmake.
FLAGS = ["-m32", "-idirafter/usr/include/x86_64-linux-gnu"]


def bits(program):
    return {1: 32, 2: 64}[program.read_bytes()[4]]


@pytest.fixture(params=["static", "shared"])
def game(request, tmp_path):
    path = compile_game(tmp_path / "game", ROOT / "include", ROOT / "build/x86/lib", request.param, *FLAGS)
    assert (bits(path), bits(CRASHCAM)) == (32, 64)
    return path


@pytest.mark.parametrize("words", [[], ["mask"]])
def test_linked_game_is_recorded(game, out, words):
    assert_crash_is_recorded(game, out, *words)


def test_linked_game_obeys_the_mask_of_run(game, out):
    assert_run_masks(CRASHCAM, game, out)


def test_game_that_passes_m32_gets_a_32_bit_library_and_a_64_bit_recorder(tmp_path, out):
    before = f'string(APPEND CMAKE_C_FLAGS " {" ".join(FLAGS)}")\n{ADD_SUBDIRECTORY}'
    build_and_install(write_project(tmp_path, before, "crashcam::static",
                                    "install(TARGETS game)\ncrashcam_add_recorder(game)"))
    folder = tmp_path / "installed/bin"
    assert (bits(folder / "game"), bits(folder / "crashcam")) == (32, 64)
    assert_records_in_an_empty_environment(folder / "game", out)
