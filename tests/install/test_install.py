"""Each way of getting the library into a game, from outside the checkout."""
import re
import shlex
import shutil

import pytest

from support.outside import succeed
from support.product import BUILD, CRASHCAM, ROOT, only_report, run

USER = ROOT / "tests/install/user.c"
HEADERS = sorted(path for path in (ROOT / "include").glob("*.h") if not re.search("d3d|sentry|disabled", path.name))
UNAIDED = {"CRASHCAM_RECORDER": ""}


def assert_records(game, out, env):
    assert run(game, out, env=env).stdout == "no error\n"
    assert only_report(out).clip.last_frame.rgb(0.5, 0.5) == pytest.approx([200] * 3, abs=4)


def build_with_cmake(folder, getting, target, *flags):
    shutil.copy(USER, folder)
    (folder / "CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.21)\nproject(user C)\n{getting}\n"
                                           f"add_executable(user user.c)\ntarget_link_libraries(user {target})\n")
    succeed("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", *flags)
    succeed("cmake", "--build", folder / "build")
    return folder / "build/user"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has since been moved."""
    folder = tmp_path_factory.mktemp("install")
    succeed("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def library(prefix, name):
    return next(prefix.rglob(name))


def test_cmake_package_finds_the_library_and_that_finds_the_recorder(prefix, tmp_path, out):
    game = build_with_cmake(tmp_path, "find_package(crashcam 0.1 REQUIRED)", "crashcam::crashcam",
                            f"-DCMAKE_PREFIX_PATH={prefix}")
    assert_records(game, out, UNAIDED)


@pytest.mark.parametrize("compiler", ["cc -std=c11 -x c", "c++ -std=c++11 -x c++"])
def test_pkg_config_serves_c_and_cpp(prefix, tmp_path, out, compiler):
    folder = library(prefix, "libcrashcam.so").parent
    flags = succeed("pkg-config", "--cflags", "--libs", "crashcam", env={"PKG_CONFIG_PATH": folder / "pkgconfig"})
    succeed(*compiler.split(), "-Wall", "-Wextra", "-pedantic", "-Werror", USER, "-o", tmp_path / "user",
            *shlex.split(flags), f"-Wl,-rpath,{folder}")
    assert_records(tmp_path / "user", out, UNAIDED)


def test_static_library_needs_no_file_of_ours_but_the_recorder(prefix, tmp_path, out):
    game = build_with_cmake(tmp_path, "find_package(crashcam REQUIRED)", "crashcam::static",
                            f"-DCMAKE_PREFIX_PATH={prefix}")
    assert "crashcam" not in succeed("ldd", game)
    assert_records(game, out, {**UNAIDED, "PATH": prefix / "bin"})


def test_installed_command_finds_its_hooks(prefix):
    assert len(re.findall(rf" ok +{prefix}/", succeed(prefix / "bin/crashcam", "doctor"))) == 2


def test_library_needs_only_the_c_library_and_exports_only_its_own_names(prefix):
    needed = re.findall(r"NEEDED +(\S+)", succeed("objdump", "-p", library(prefix, "libcrashcam.so")))
    assert {name.split(".")[0] for name in needed} <= {"libc", "libm", "libdl", "libpthread"}
    for name, table in (("libcrashcam.so", "--dynamic"), ("libcrashcam.a", "--extern-only")):
        names = re.findall(r"^[0-9a-f]+ \w (\S+)", succeed("nm", table, "--defined-only", library(prefix, name)), re.M)
        assert "crashcam_start" in names and all(name.startswith("crashcam_") for name in names)


def test_fetch_content_builds_the_library_alone_with_no_dependency(tmp_path, out):
    source = tmp_path / "source"
    source.mkdir()
    for name in ("CMakeLists.txt", "cmake", "include", "src"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    for step in ("init -b main", "add .", "-c user.name=test -c user.email=test@invalid commit -m test"):
        succeed("git", "-C", source, *step.split())
    getting = (f"include(FetchContent)\nFetchContent_Declare(crashcam GIT_REPOSITORY file://{source} GIT_TAG main)\n"
               "FetchContent_MakeAvailable(crashcam)")
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("PkgConfig", "Vulkan", "OpenGL", "X11", "CURL")]
    game = build_with_cmake(tmp_path, getting, "crashcam::crashcam", *hidden)
    included = succeed("ninja", "-C", game.parent, "-t", "deps")
    assert "stdatomic.h" in included
    assert not re.search(r"/usr/include/(\S+/)?(E?GL|vulkan|X11|libav|curl|cjson)", included)
    assert_records(game, out, {"CRASHCAM_RECORDER": CRASHCAM})


@pytest.mark.parametrize("compiler", ["cc -std=c11 -x c", "c++ -std=c++11 -x c++"])
def test_compiled_out_every_call_needs_no_library(tmp_path, out, compiler):
    declarations = "".join(header.read_text() for header in HEADERS)
    names = set(re.findall(r"CRASHCAM_API[^;(]*?(crashcam_\w+)\(", declarations))
    lines = [f"#include <{header}>" for header in ["vulkan/vulkan.h", *HEADERS]]
    lines += [f"void (*use_{name})(void) = (void (*)(void)){name};" for name in names]
    (tmp_path / "all.c").write_text("\n".join([*lines, ""]))
    succeed(*compiler.split(), "-DCRASHCAM_DISABLED", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{ROOT}/include",
            USER, tmp_path / "all.c", "-o", tmp_path / "user")
    assert len(names) > 25 and "compiled out" in run(tmp_path / "user", out).stdout and not out.exists()
