"""The parts of the Unreal plugin that need no engine, with the library as scripts/stage-unreal leaves it."""
import json
import re

import pytest

from support import product

PLUGIN = product.ROOT / "integrations/unreal/Crashcam"
MODULE = PLUGIN / "Source/CrashcamRuntime"
STAGE = product.ROOT / "scripts/stage-unreal"


@pytest.fixture(scope="module")
def game(staged):
    program = staged.parent / "slate_game"
    result = product.run("g++", "-std=c++20", "-Wall", "-Wextra", "-Wshadow", "-Wundef", "-Werror", "-I",
                         staged / "include", "-I", MODULE / "Private/Portable",
                         product.ROOT / "tests/unreal/slate_game.cpp", "-o", program, "-ldl")
    assert result.returncode == 0, result.stderr
    return program


@pytest.fixture
def play(game, staged, out):
    """Gives the clip's frames, and their numbers; a black frame's is 0."""
    def play(scene):
        result = product.run(game, scene, staged / "Linux/lib/libcrashcam.so", staged / "Linux/bin/crashcam", out)
        assert result.stdout == "played\n", result.stderr
        report = product.only_report(out)
        assert report["reason"] == "crash"
        frames = list(report.clip.frames())
        return frames, [round((frame.luma[10] > 170).sum() / 2) for frame in frames]
    return play


def test_descriptor_names_the_module_and_the_version():
    descriptor = json.loads((PLUGIN / "Crashcam.uplugin").read_text())
    assert descriptor["EnabledByDefault"] is False
    assert [(MODULE / f"{module['Name']}.Build.cs").is_file() for module in descriptor["Modules"]] == [True]
    assert f'CRASHCAM_VERSION "{descriptor["VersionName"]}"' in (product.ROOT / "include/crashcam.h").read_text()


def test_staging_leaves_what_the_plugin_loads_and_no_hook(staged):
    files = {str(path.relative_to(staged)) for path in staged.rglob("*") if path.is_file() and not path.is_symlink()}
    loaded = set(re.findall(r'TEXT\("((?:Win64|Linux)/.*)"\)', (MODULE / "Private/CrashcamRecording.cpp").read_text()))
    assert len(loaded) == 4 and loaded <= files
    assert {name for name in files - loaded if not name.startswith("include/")} == {
        "Linux/lib/crashcam/libavcodec-crashcam.so.59", "Linux/licenses/README.txt",
        "Win64/bin/avcodec-crashcam-59.dll", "Win64/licenses/README.txt"}


def test_staging_nothing_says_what_to_build(staged, tmp_path):
    result = product.run(STAGE, staged.parent, tmp_path)
    assert result.returncode == 1 and "scripts/package folder" in result.stderr


def test_geometry_and_binding(game):
    result = product.run(game, "geometry")
    assert result.returncode == 0, result.stderr


def test_without_a_mask_the_secret_shows(play):
    frames, _ = play("exposed")
    assert all(frame.shows_secret for frame in frames)


def test_a_moving_widget_is_masked_in_every_frame_however_late_it_is_read_back(play):
    frames, numbers = play("plain")
    assert not any(frame.shows_secret for frame in frames)
    assert all(0 < a < b for a, b in zip(numbers, numbers[1:])) and numbers[-1] >= 70, numbers


@pytest.mark.parametrize("scene", ["pause", "discard", "doubt"])
def test_frames_that_must_be_hidden_do_not_slip_past_on_the_gpu(play, scene):
    frames, numbers = play(scene)
    assert not any(frame.shows_secret for frame in frames)
    assert not any(30 <= number < 60 for number in numbers) and numbers[-1] >= 70, numbers
