"""The .deb and the folder that scripts/package makes, each installed far from the checkout."""
import json
import re
import shutil
import subprocess
import sys

import pytest

from support import demo
from support.last_frame import decoded
from support.outside import (ADD_SUBDIRECTORY, assert_records_in_an_empty_environment, build_and_install, files_under,
                             write_project)
from support.product import ROOT, only_report, run
from support.selftest import PATIENT, results_of
from support.victims import split_debug

pytestmark = pytest.mark.package
UNAIDED = {"CRASHCAM_RECORDER": "", "LIBGL_ALWAYS_SOFTWARE": "1"}


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def the_deb():
    return max((ROOT / "dist").glob("crashcam_*.deb"), key=lambda path: path.stat().st_mtime)


@pytest.fixture(scope="module", params=["deb", "folder"])
def prefix(request, tmp_path_factory):
    home = tmp_path_factory.mktemp(request.param)
    if request.param == "folder":
        return shutil.copytree(ROOT / "dist/linux", home / "My Game/Игра", symlinks=True)
    # Into a root of its own, which leaves this machine as it is.
    (home / "var/lib/dpkg").mkdir(parents=True)
    output("dpkg", f"--root={home}", "--force-depends,not-root,bad-path", "--log=/dev/null", "--install", the_deb())
    return home / "usr"


def test_unchanged_game_is_recorded(prefix, tmp_path, out, display):
    game = demo.build(tmp_path / "bricks", "-O1")
    result = run(prefix / "bin/crashcam", "run", "--dir", out, "--", game,
                 env={**display, **UNAIDED, "PULSE_SERVER": demo.NO_SOUND_SERVER})
    clip = only_report(out).clip
    assert result.returncode == 139 and len(clip.numbers) > 30
    # The game dies with its bricks turned to gold.
    assert clip.last_frame.luma[120, 190] == pytest.approx(187, abs=4)


CXX_GAME = """namespace level {
struct Door { volatile int *lock; void open(int key); };
__attribute__((noinline)) void Door::open(int key) { *lock = key; }
}
int main(int count, char **) { static level::Door door; door.open(count); return 3; }
"""


def test_stacks_are_unwound_named_and_demangled(prefix, tmp_path, out):
    env = dict(UNAIDED)
    if prefix.name != "usr":
        # As on a player's machine that has none of these.
        env["LD_LIBRARY_PATH"] = tmp_path
        for name in ("libdw.so.1", "libelf.so.1", "libz.so.1", "libstdc++.so.6", "libc++abi.so.1"):
            (tmp_path / name).write_text("not a library")
    (tmp_path / "door.cpp").write_text(CXX_GAME)
    output("c++", "-O1", "-g", "-gz", "-static-libstdc++", tmp_path / "door.cpp", "-o", tmp_path / "door")
    stripped = split_debug(tmp_path / "door", tmp_path / "stripped", tmp_path / "symbols/door.debug")
    run(prefix / "bin/crashcam", "run", "--dir", out, "--", stripped, env=env)
    assert only_report(out)["title"].startswith("SIGSEGV in stripped+0x")
    named = run(prefix / "bin/crashcam", "symbolize", "--dir", out, "--symbols", tmp_path / "symbols", env=env)
    assert "at level::Door::open(int) (door.cpp:3)\n    at main (door.cpp:5)" in named.stdout


def test_linked_game_finds_the_recorder(prefix, tmp_path, out):
    folder = next(prefix.rglob("libcrashcam.so")).parent
    output("cc", ROOT / "tests/install/user.c", f"-I{prefix}/include", f"-L{folder}", f"-Wl,-rpath,{folder}",
           "-lcrashcam", "-o", tmp_path / "game")
    assert run(tmp_path / "game", out, env=UNAIDED).stdout == "no error\n"
    report = only_report(out)
    assert report.clip.last_frame.rgb(0.5, 0.5) == pytest.approx([200] * 3, abs=4)
    assert decoded(report)[report.clip.height // 2, report.clip.width // 2] == pytest.approx([200] * 3, abs=4)


@pytest.mark.parametrize("getting, folder", [(ADD_SUBDIRECTORY, f'FOLDER "{ROOT}/dist/linux"'),
                                             (f'find_package(crashcam REQUIRED HINTS "{ROOT}/dist/linux")', "")],
                         ids=["subproject", "package"])
def test_cmake_puts_the_folders_recorder_beside_the_game(tmp_path, out, getting, folder):
    calls = f"install(TARGETS game DESTINATION .)\ncrashcam_add_recorder(game {folder} DESTINATION .)"
    assert "Warning" not in build_and_install(write_project(tmp_path, getting, "crashcam::static", calls))
    installed = tmp_path / "installed"
    assert {name.split("/")[0] for name in files_under(installed)} == {"game", "crashcam", "crashcam-ffmpeg",
                                                                       "crashcam-licenses"}
    assert {"crashcam-licenses/ffmpeg.txt", "crashcam-ffmpeg/libdw-crashcam.so.1"} <= set(files_under(installed))
    assert output("ldd", installed / "crashcam").count(f"=> {installed}/crashcam-ffmpeg/") == 3
    assert_records_in_an_empty_environment(installed / "game", out)
    assert_records_in_an_empty_environment(tmp_path / "build/game", tmp_path / "out-of-the-build")


def test_manual_and_licence_are_there_and_the_manual_has_every_flag(prefix):
    page = next(prefix.glob("share/man/man1/crashcam.1*"))
    text = run("sh", "-c", 'gzip -cdf "$0" | groff -man -ww -Tascii -P-cbou -rLL=999n', page)
    assert text.stderr == ""
    for command in re.findall(r"^  (\w+) ", output(prefix / "bin/crashcam", "--help"), re.M):
        flags = re.findall(r"^  (--[\w-]+)", output(prefix / "bin/crashcam", command, "--help"), re.M)
        assert flags and [word for word in [command, *flags] if word not in text.stdout] == []
    assert "MIT License" in next((prefix / "share/doc/crashcam").iterdir()).read_text()


def test_deb_can_be_installed_with_what_it_depends_on():
    assert all(name in output("dpkg-deb", "--field", the_deb(), "Depends") for name in ("libavcodec", "libdw1"))
    assert "Inst crashcam" in output("apt-get", "--simulate", "--reinstall", "install", the_deb())


def test_folder_is_small_and_needs_only_the_c_library():
    folder = ROOT / "dist/linux"
    files = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    assert sum(path.stat().st_size for path in files) < 10_000_000
    programs = [path for path in files if path.read_bytes()[:4] == b"\x7fELF"]
    needed = {name for path in programs for name in re.findall(r"NEEDED +(\S+)", output("objdump", "-p", path))}
    outside = {name.split(".")[0] for name in needed - {path.name for path in programs}}
    assert len(programs) == 10 and all(re.fullmatch("libc|libm|libdl|libpthread|ld-linux.*", name) for name in outside)
    assert output("ldd", folder / "bin/crashcam").count(f"=> {folder}/") == 3


def test_folder_has_an_lgpl_ffmpeg_and_its_notices():
    folder = ROOT / "dist/linux"
    assert b"libavcodec license: LGPL version 2.1" in next(folder.rglob("libavcodec*")).read_bytes()
    assert re.search(r"^ffmpeg 7:7\.1", (folder / "licenses/README.txt").read_text(), re.M)
    assert {"README.txt", "crashcam.txt", "ffmpeg.txt", "openh264.txt", "cjson.txt", "elfutils.txt", "zlib.txt",
            "libc++abi.txt", "libva.txt"} <= {path.name for path in (folder / "licenses").iterdir()}
    assert re.search(r"^elfutils \d", (folder / "licenses/README.txt").read_text(), re.M)


def test_selftest_passes_with_the_folders_own_ffmpeg():
    names = ["opengl", "vulkan-cpu", "libopenh264"]
    result = run(ROOT / "dist/linux/bin/crashcam", "selftest", "--json", *PATIENT, *names, env=UNAIDED)
    assert result.returncode == 0 and results_of(result) == dict.fromkeys(names, "ok"), result.stdout
    assert json.loads(result.stdout)["ffmpeg"].startswith("7.1")


def test_folder_has_the_hardware_encoders_and_starts_with_none_of_their_drivers(tmp_path):
    for name in ("libva.so.2", "libva-drm.so.2", "libcuda.so.1", "libnvidia-encode.so.1"):
        (tmp_path / name).write_text("not a library")
    result = run(ROOT / "dist/linux/bin/crashcam", "doctor", "--json", env={"LD_LIBRARY_PATH": tmp_path})
    findings = json.loads(result.stdout)
    details = {entry["name"]: entry["detail"] for entry in findings["encoders"]}
    assert findings["encoder"] == "libopenh264"
    assert details["h264_nvenc"].startswith("cannot open: ") and details["h264_vaapi"].startswith("cannot open: ")


# A machine with no GPU has no render node, so the recorder never gets as far as libva. /dev/null stands for one.
OPEN_A_VAAPI_DEVICE = """import ctypes, sys
avutil, device = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p()
avutil.av_log_set_level(40)
vaapi = avutil.av_hwdevice_find_type_by_name(b"vaapi")
sys.exit(avutil.av_hwdevice_ctx_create(ctypes.byref(device), vaapi, b"/dev/null", None, 0) != 0)
"""
# It lacks the functions for callbacks, as an older libva lacks others.
FAKE_LIBVA = """#include <va/va_drm.h>
static int ours;
VADisplay vaGetDisplayDRM(int fd) { return fd > 2 ? &ours : 0; }
VAStatus vaInitialize(VADisplay d, int *major, int *minor) { *major = 1; *minor = 77; return d != &ours; }
int vaMaxNumImageFormats(VADisplay d) { return d == &ours; }
VAStatus vaQueryImageFormats(VADisplay d, VAImageFormat *list, int *count)
{ list->fourcc = VA_FOURCC_NV12; *count = 1; return 0; }
const char *vaQueryVendorString(VADisplay d) { return "a fake driver"; }
"""


def test_folders_ffmpeg_opens_the_machines_libva_at_run_time(tmp_path):
    def open_device():
        avutil = next((ROOT / "dist/linux").rglob("libavutil*"))
        return run(sys.executable, "-c", OPEN_A_VAAPI_DEVICE, avutil, env={"LD_LIBRARY_PATH": tmp_path})

    (tmp_path / "libva-drm.so.2").write_text("not a library")
    absent = open_device()
    assert absent.returncode == 1 and "libva-drm.so.2 is not installed" in absent.stderr
    (tmp_path / "fake.c").write_text(FAKE_LIBVA)
    output("cc", "-shared", "-fPIC", tmp_path / "fake.c", "-o", tmp_path / "libva-drm.so.2")
    present = open_device()
    assert present.returncode == 0 and "version 1.77" in present.stderr and "a fake driver" in present.stderr


def test_the_libva_loader_passes_each_argument_on_in_its_place():
    """The compiler holds the types to libva's headers, but would let two numbers change places."""
    source = (ROOT / "scripts/lib/libva_loader.c").read_text()
    forwards = re.findall(r"\b(va\w+), \(([^()]*)\),\s+\(([^()]*)\)\)", source)
    assert len(forwards) == len(re.findall(r"^FORWARD", source, re.M)) > 30
    for name, parameters, arguments in forwards:
        assert re.findall(r"(\w+)(?:,|$)", parameters) == re.findall(r"\w+", arguments), name
