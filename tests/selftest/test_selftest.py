"""`crashcam selftest` on Mesa's software renderers, and with parts that are broken, absent or stuck."""
import re
import shlex
import shutil
import subprocess

import pytest

from support.product import CRASHCAM, is_running, only_report, program, run
from support.selftest import PATIENT, break_shaders, checks_of, results_of

GRAPHICS = ["opengl", "opengl-copy", "opengl-draws", "opengl-cpu", "opengles", "vulkan", "vulkan-copy", "vulkan-cpu"]
NO_SCREEN = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}


def selftest(*arguments, command=CRASHCAM, **env):
    return run(command, "selftest", *PATIENT, *arguments, env={**NO_SCREEN, **env}, timeout=300)


def with_driver(tmp_path, how):
    shutil.copy(program("libfaulty_driver.so"), tmp_path / "libvulkan.so.1")
    return {"LD_LIBRARY_PATH": tmp_path, "FAULTY_DRIVER": how}


def with_encoders(tmp_path, **rows):
    """tests/encode/stand_in.c plays them. A recorder starts with LD_PRELOAD removed, so it needs a wrapper."""
    preload = program("libencoder_stand_in.so")
    wrapper = tmp_path / "recorder"
    wrapper.write_text(f'#!/bin/sh\nLD_PRELOAD={shlex.quote(str(preload))} exec {shlex.quote(str(CRASHCAM))} "$@"\n')
    wrapper.chmod(0o700)
    return {"LD_PRELOAD": preload, "CRASHCAM_RECORDER": wrapper, **{f"STAND_IN_{k}": v for k, v in rows.items()}}


def test_every_route_works_with_no_screen_and_nothing_is_left_behind(tmp_path):
    result = selftest("--json", TMPDIR=tmp_path)
    checks = checks_of(result)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    for name in ["pixels", *GRAPHICS, "libx264"]:
        assert checks[name]["works"] and checks[name]["capture_ms"] > 0 and checks[name]["encoder"] == "libx264"
        assert bool(checks[name]["gpu"]) == bool(checks[name]["driver"]) == (name in GRAPHICS)
    assert checks["h264_mf"] == {"name": "h264_mf", "works": False, "result": "absent", "gpu": None, "driver": None,
                                 "detail": "not in this build of FFmpeg", "encoder": None, "capture_ms": None}
    assert list(tmp_path.iterdir()) == []


@pytest.mark.sanitize
def test_the_table_and_the_report_that_is_kept(out):
    result = selftest("--dir", out, "h264_mf", "pixels")
    assert re.fullmatch(r"crashcam \S+ on Linux \S+, with FFmpeg \S+\n\nCheck .*\n"
                        r"pixels +ok +\d+\.\d\d ms  10 of 10 frames\nh264_mf +absent +not in this build of FFmpeg\n"
                        r"\n1 ok, 1 absent, 0 failed\.\n", result.stdout), result.stdout
    report = only_report(out / "pixels")
    assert (result.returncode, report["reason"], report["signal"]) == (0, "crash", "SIGSEGV")
    assert report.clip.last_frame.rgb(5.5 / 8, 1 / 6) == pytest.approx([255, 0, 0], abs=4)
    assert report.clip.last_frame.rgb(0.97, 5 / 6) == pytest.approx([255, 255, 255], abs=4)


def test_a_broken_shader_fails_its_routes_and_no_other(tmp_path):
    broken = tmp_path / "crashcam"
    shutil.copy(CRASHCAM, broken)
    break_shaders(broken)
    result = selftest("--json", "opengl", "opengl-cpu", "vulkan", "vulkan-cpu", command=broken)
    assert results_of(result) == {"opengl": "fails", "opengl-cpu": "ok", "vulkan": "fails", "vulkan-cpu": "ok"}
    assert result.returncode == 1
    assert all(checks_of(result)[name]["detail"].startswith("wrong colour: ") for name in ("opengl", "vulkan"))


def test_a_shader_that_does_not_compile_is_not_hidden_by_the_fallback(tmp_path):
    broken = tmp_path / "crashcam"
    # Only the compute shader has this word.
    broken.write_bytes(CRASHCAM.read_bytes().replace(b"gl_GlobalInvocationID", b"gl_GlobalInvocation??"))
    broken.chmod(0o700)
    result = selftest("opengl", "opengl-draws", command=broken)
    assert result.returncode == 1
    assert re.search(r"^opengl +fails .*\n +.*did not compile.*\nopengl-draws +ok ", result.stdout, re.M), result.stdout


def test_a_machine_with_no_graphics_library_passes_with_reasons(tmp_path):
    needed = subprocess.run(["objdump", "-p", CRASHCAM], check=True, capture_output=True, text=True).stdout
    assert not re.search(r"NEEDED +lib(E?GL|OpenGL|vulkan)", needed)
    for name in ("libEGL.so.1", "libvulkan.so.1"):
        (tmp_path / name).write_text("not a library")
    result = selftest("--json", *GRAPHICS, LD_LIBRARY_PATH=tmp_path)
    assert result.returncode == 0 and results_of(result) == dict.fromkeys(GRAPHICS, "absent")
    assert checks_of(result)["opengl"]["detail"] == "cannot load libEGL.so.1"
    assert checks_of(result)["vulkan"]["detail"] == "cannot load libvulkan.so.1"


def test_a_loader_with_no_driver_is_absent_too():
    result = selftest("--json", "opengl", "vulkan", VK_ICD_FILENAMES="/dev/null", VK_DRIVER_FILES="/dev/null",
                      __EGL_VENDOR_LIBRARY_FILENAMES="/dev/null")
    assert result.returncode == 0 and results_of(result) == {"opengl": "absent", "vulkan": "absent"}


def test_a_driver_that_hangs_is_ended_once_and_the_rest_still_run(tmp_path):
    result = selftest("--json", "--timeout", "5s", "vulkan", "vulkan-cpu", "libx264",
                      **with_driver(tmp_path, tmp_path / "pid"))
    assert result.returncode == 1 and results_of(result) == {"vulkan": "hangs", "vulkan-cpu": "hangs", "libx264": "ok"}
    assert checks_of(result)["vulkan"]["detail"] == "no answer for 5 s while opening the driver"
    assert checks_of(result)["vulkan-cpu"]["detail"] == "not tried, since vulkan hangs"
    assert not is_running((tmp_path / "pid").read_text())


def test_a_driver_that_crashes_is_a_row_with_its_last_words(tmp_path):
    result = selftest("vulkan", "h264_mf", **with_driver(tmp_path, "crash"))
    assert result.returncode == 1 and "h264_mf" in result.stdout
    assert re.search(r"^vulkan +fails +ended with SIGABRT while opening the driver: driver:  \[2Jout of order$",
                     result.stdout, re.M), result.stdout


def test_each_hardware_encoder_is_judged_by_its_own_clip(tmp_path):
    rows = {"h264_nvenc": "bright", "h264_amf": "hold", "h264_qsv": "fail:6", "h264_mf": "unopenable"}
    result = selftest("--json", "pixels", *rows, **with_encoders(tmp_path, **rows))
    assert result.returncode == 1
    assert results_of(result) == {"pixels": "ok", "h264_nvenc": "fails", "h264_amf": "ok", "h264_qsv": "fails",
                                  "h264_mf": "absent"}, result.stdout
    details = {name: check["detail"] for name, check in checks_of(result).items()}
    assert details["h264_nvenc"].startswith("wrong colour") and "The device was lost" in details["h264_qsv"]
    assert "The driver is too old" in details["h264_mf"] and checks_of(result)["h264_amf"]["encoder"] == "h264_amf"


@pytest.mark.parametrize("arguments, env, status, words", [
    (["glide"], {}, 2, "'glide' is not a check: choose from pixels, opengl, "),
    (["--timeout", "1ms"], {}, 2, "--timeout 1ms"),
    ([], {"CRASHCAM_DISABLE": "1"}, 1, "CRASHCAM_DISABLE is set"),
    ([], {"TMPDIR": "/dev/null"}, 1, "cannot make a temporary folder in /dev/null")])
def test_what_keeps_it_from_starting_is_named(arguments, env, status, words):
    result = selftest(*arguments, **env)
    assert (result.returncode, result.stdout) == (status, "") and words in result.stderr


def test_it_does_not_crash_into_the_recording_of_a_run(out):
    result = run(CRASHCAM, "run", "--dir", out, "--", CRASHCAM, "selftest")
    assert result.returncode == 1 and "start it outside `crashcam run`" in result.stderr
