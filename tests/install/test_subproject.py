"""crashcam as a guest in a game's CMake build, and crashcam_add_recorder."""
import ctypes
import ctypes.util
import re

import pytest

from support.outside import (ADD_SUBDIRECTORY, assert_crash_is_recorded, assert_records_in_an_empty_environment,
                             build_and_install, files_under, succeed, write_project)
from support.product import BUILD, ROOT, run

FETCH_CONTENT = f"""include(FetchContent)
FetchContent_Declare(crashcam SOURCE_DIR "{ROOT}")
FetchContent_MakeAvailable(crashcam)"""
# A game's own libraries, under the names of the system's. Each fails the build if it is ever linked.
NAMESAKES = """foreach(name m dl pthread rt advapi32 bcrypt)
  add_library(${name} INTERFACE)
  target_link_options(${name} INTERFACE --this-is-the-games-${name})
endforeach()"""


def ffmpeg_licence():
    ask = ctypes.CDLL(ctypes.util.find_library("avcodec")).avcodec_license
    ask.restype = ctypes.c_char_p
    return ask().decode()


def configure(folder, *flags):
    return run("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", *flags)


def test_static_game_with_its_own_ways_installs_nothing_of_ours(tmp_path, out):
    write_project(tmp_path, f"{NAMESAKES}\n{FETCH_CONTENT}", "crashcam::static", "install(TARGETS game)")
    build_and_install(tmp_path, "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON",
                      "-DBUILD_SHARED_LIBS=ON")
    assert files_under(tmp_path / "installed") == ["bin/game"]
    assert not list(tmp_path.rglob("libcrashcam.so*"))
    assert_crash_is_recorded(tmp_path / "installed/bin/game", out)


def test_game_that_links_the_shared_library_through_its_engine_installs_that_file(tmp_path, out):
    engine = "add_library(engine INTERFACE)\ntarget_link_libraries(engine INTERFACE crashcam::crashcam)"
    (tmp_path / "lower").mkdir()
    (tmp_path / "lower/CMakeLists.txt").write_text(engine)
    build_and_install(write_project(tmp_path, ADD_SUBDIRECTORY, "engine",
                                    "install(TARGETS game)\nadd_subdirectory(lower)"))
    installed = tmp_path / "installed"
    assert files_under(installed) == ["bin/game", "lib/libcrashcam.so.0"]
    assert_crash_is_recorded(installed / "bin/game", out, env={"LD_LIBRARY_PATH": installed / "lib"})


def test_only_our_own_names_enter_the_games_cache_and_targets(tmp_path):
    def configured(name, before):
        assert configure(write_project(tmp_path / name, before, "")).returncode == 0
        build = tmp_path / name / "build"
        cache = (build / "CMakeCache.txt").read_text().replace(str(tmp_path / name), "")
        targets = succeed("ninja", "-C", build, "-t", "targets", "all")
        return {*re.findall(r"^\w.*", cache, re.M), *re.findall(r"^([\w.-]+): phony", targets, re.M)}
    added = configured("with", ADD_SUBDIRECTORY) - configured("without", "")
    ours = "(lib|cmake_object_order_depends_target_)?(crashcam|CRASHCAM_)|CMAKE_NUMBER_OF_MAKEFILES"
    assert "crashcam_static" in added and [name for name in added if not re.match(ours, name)] == []


def test_recorder_is_built_on_the_spot_with_a_warning_and_goes_beside_the_game(tmp_path, out):
    folder = write_project(tmp_path / "My Game", FETCH_CONTENT, "crashcam::crashcam",
                           'install(TARGETS game DESTINATION "my game")\n'
                           'crashcam_add_recorder(game DESTINATION "my game")')
    output = build_and_install(folder)
    assert "CMake Warning" in output and f" {ffmpeg_licence()} (" in output
    assert "CMake Warning" not in succeed("cmake", "--build", folder / "build")
    assert_records_in_an_empty_environment(folder / "build/game", tmp_path / "out-of-the-build")

    (folder / "build").rename(folder / "gone")
    assert files_under(folder / "installed") == ["my game/crashcam", "my game/game", "my game/libcrashcam.so.0"]
    assert_records_in_an_empty_environment(folder / "installed/my game/game", out)


@pytest.mark.parametrize("link, library", [("static", []), ("crashcam", ["bin/libcrashcam.so.0"])])
def test_after_find_package_the_installations_recorder_goes_beside_the_game(tmp_path, out, link, library):
    succeed("cmake", "--install", BUILD, "--prefix", tmp_path / "prefix")
    # In a folder below the top, which cannot see the package's targets.
    write_project(tmp_path / "lower", f"{NAMESAKES}\nfind_package(crashcam REQUIRED)", f"crashcam::{link}",
                  "install(TARGETS game)\ncrashcam_add_recorder(game)")
    (tmp_path / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.10)\nproject(top C)\n"
                                             "add_subdirectory(lower)\n")
    assert f" {ffmpeg_licence()} (" in build_and_install(tmp_path, f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix")
    (tmp_path / "prefix").rename(tmp_path / "gone")
    assert files_under(tmp_path / "installed") == ["bin/crashcam", "bin/game", *library]
    assert_records_in_an_empty_environment(tmp_path / "installed/bin/game", out)


@pytest.mark.parametrize("arguments, flags, cause", [
    ("gmae", [], 'there is no target named "gmae"'),
    ("game dist/linux", [], "takes TARGET [FOLDER dir] [DESTINATION dir], not: game dist/linux"),
    ("game FOLDER ${unset}", [], "takes TARGET"),
    ('game FOLDER "${unset}"', [], "takes TARGET"),
    ("game FOLDER nowhere", [], "/nowhere/bin/crashcam"),
    ("game", ["-DCMAKE_SYSTEM_NAME=Linux"], "a cross build cannot make a recorder"),
])
def test_call_that_cannot_work_says_why(tmp_path, arguments, flags, cause):
    write_project(tmp_path, ADD_SUBDIRECTORY, "crashcam::static", f"crashcam_add_recorder({arguments})")
    result = configure(tmp_path, *flags)
    assert result.returncode == 1 and cause in " ".join(result.stderr.split())


def failure_of_build(folder):
    assert configure(folder).returncode == 0
    result = run("cmake", "--build", folder / "build")
    assert result.returncode != 0
    return " ".join(result.stdout.split())


def test_build_folder_with_the_recorders_name_is_explained(tmp_path):
    write_project(tmp_path, f'add_subdirectory("{ROOT}" crashcam)', "", f'crashcam_add_recorder(game FOLDER "{BUILD}")')
    assert "add_subdirectory(crashcam crashcam-build)" in failure_of_build(tmp_path)


def test_folder_whose_recorder_would_not_find_its_ffmpeg_is_refused(tmp_path):
    for name in ("bin/crashcam", "lib/crashcam/libavcodec-crashcam.so.59", "licenses/ffmpeg.txt"):
        (tmp_path / "old" / name).parent.mkdir(parents=True)
        (tmp_path / "old" / name).write_text("$ORIGIN/../lib/crashcam\n")
    write_project(tmp_path, ADD_SUBDIRECTORY, "", "crashcam_add_recorder(game FOLDER old)")
    assert "/old is from an older version" in failure_of_build(tmp_path)
