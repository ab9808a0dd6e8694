"""The example, as its user meets it: exported by the editor, run from it too, and crashed."""
import shutil
import signal
import subprocess

import pytest

from support.godot import assert_quiet, black_share, has_magenta, loudest_hertz
from support.product import ROOT, only_report

pytestmark = pytest.mark.godot

PRESET = """[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release="{tools}/godot-template-release"
binary_format/architecture="x86_64"
"""


def assert_masked_clip_with_sound_and_stack(directory, program, renderer):
    report = only_report(directory)
    assert (report["reason"], report["signal"]) == ("crash", "SIGILL")
    assert report["tags"]["level"] == "garden" and report["tags"]["renderer"] == renderer
    assert "bounce 3" in [mark["text"] for mark in report["marks"]]
    frames = list(report.clip.frames())
    assert not any(map(has_magenta, frames))
    assert all(0.005 < black_share(frame) < 0.1 and frame.luma.max() > 170 for frame in frames), "a mask and the ball"
    assert 210 < loudest_hertz(report.clip) < 450
    stack = next(thread["frames"] for thread in report["threads"] if thread["crashed"])
    assert stack[0]["module"] == program and "libc.so.6" in [frame["module"] for frame in stack[5:]]
    shutil.rmtree(directory)


def test_example_crashes_into_a_report_from_the_editor_and_once_exported(example, tmp_path):
    user = example.env["XDG_DATA_HOME"] / "godot/app_userdata/crashcam example/crashcam"
    editor = [example.tools / "godot", "--path", example.folder]
    game = tmp_path / "exported/game"
    game.parent.mkdir()
    (example.folder / "export_presets.cfg").write_text(PRESET.format(tools=example.tools))
    assert_quiet(example.run(*editor, "--headless", "--export-release", "Linux", game, renderer=None))
    assert not user.exists(), "the editor itself is not recorded"

    # Godot's own handler, which only a debug build has, prints its backtraces and aborts.
    assert "GDScript backtrace" in example.run(*editor, status=-signal.SIGABRT).errors
    assert_masked_clip_with_sound_and_stack(user, "godot", "gl_compatibility")

    shutil.rmtree(example.folder)
    for renderer in ("gl_compatibility", "forward_plus"):
        example.run(game, renderer=renderer, status=-signal.SIGILL)
        assert_masked_clip_with_sound_and_stack(user, "game", renderer)


def test_extension_needs_only_the_system_and_exports_only_its_entry():
    def lines(*command):
        return [line.split() for line in subprocess.check_output(command, text=True).splitlines()]

    addon = ROOT / "dist/godot/addons/crashcam"
    library = addon / "linux/libcrashcam_godot.so"
    assert [words[-1] for words in lines("nm", "-D", "--defined-only", library)] == ["crashcam_godot_init"]
    assert {words[1] for words in lines("objdump", "-p", library) if "NEEDED" in words} <= {
        "libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"}

    table = lines("x86_64-w64-mingw32-objdump", "-p", addon / "windows/crashcam_godot.dll")
    assert [words[-1] for words in table if words[:1] == ["["] and "crashcam" in words[-1]] == ["crashcam_godot_init"]
    assert {words[2].lower() for words in table if words[:2] == ["DLL", "Name:"]} <= {
        "kernel32.dll", "advapi32.dll", "bcrypt.dll", "msvcrt.dll"}
    recorder = addon / "windows/crashcam-recorder/bin"
    needed = {words[2] for words in lines("x86_64-w64-mingw32-objdump", "-p", recorder / "crashcam.exe")
              if words[:2] == ["DLL", "Name:"] and "crashcam" in words[2]}
    assert needed and needed <= {path.name for path in recorder.iterdir()}
