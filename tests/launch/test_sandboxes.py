"""The game is the one recorded, and with the masks of its `run`, whatever stands between the two."""
import os
import shutil
import sys
from pathlib import Path

import pytest

from support.outside import compile_game
from support.product import (BUILD, CRASHCAM, SMALL, Result, number, only_report, pixels_game, program, reports, run,
                             said, settled_reports)

MASK = ["--mask", "0,0,1,1"]
CLOSES_DESCRIPTORS = [sys.executable, "-c", "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]) != 0)"]
BWRAP = ["bwrap", "--dev-bind", "/", "/"]
GL_GAME = [program("gl_game"), "--size", "320x180", "--frames", 20]


def under_run(out, *command, flags=(), crashcam=CRASHCAM, **options):
    return run(crashcam, "run", "--dir", out, *SMALL, *flags, "--", *command, **options)


def assert_black(report):
    assert all(frame.luma.max() < 30 for frame in report.clip.frames()) and report.clip.numbers


@pytest.mark.parametrize("wrapper", [
    ["env", "-i"], ["unshare", "-Uri"], [*CLOSES_DESCRIPTORS, "env", "-i", "unshare", "-Uri"],
    [*CLOSES_DESCRIPTORS, "env", "-i", "setsid", "--fork"], [*BWRAP, "--unshare-all", "--clearenv"],
], ids=["environment", "ipc", "ancestry", "orphan", "descriptor"])
def test_linked_game_joins_its_masked_run(out, tmp_path, wrapper):
    under_run(out, *wrapper, *pixels_game(tmp_path / "own", "--frames", 20), flags=MASK)
    assert_black(only_report(out))
    assert not (tmp_path / "own").exists()


@pytest.mark.parametrize("environment", [[], ["env", "-i"]])
def test_linked_game_with_no_way_to_its_run_records_nothing(out, tmp_path, environment):
    game = pixels_game(tmp_path / "own", "--frames", 1, "--end", "stop")
    result = under_run(out, *CLOSES_DESCRIPTORS, *environment, "unshare", "-Urin", *game, flags=MASK)
    assert number(said(result.stdout, "start")[0]) == Result.SYSTEM and "a sandbox has taken away" in result.stdout
    assert not (tmp_path / "own").exists()


@pytest.mark.parametrize("flags, expected", [([], Result.OK), (MASK, Result.SYSTEM)])
def test_game_that_outlives_its_run_records_alone_unless_there_were_masks(out, flags, expected):
    lines = under_run(out, "env", flags=flags).stdout.splitlines()
    left = dict(line.split("=") for line in lines if line.startswith(("CRASHCAM_RUN=", "CRASHCAM_CHANNEL=")))
    result = run(*pixels_game(out, "--frames", 1, "--end", "stop"), env=left)
    assert len(left) == 2 and number(said(result.stdout, "start")[0]) == expected


def test_inner_run_keeps_the_outer_masks(out, tmp_path):
    inner = tmp_path / "inner"
    under_run(out, "env", "-i", CRASHCAM, "run", "--dir", inner, *SMALL, "--", *pixels_game(out, "--frames", 20),
              flags=MASK)
    assert_black(only_report(inner))
    assert "second `crashcam run`" in only_report(out)["problem"]


def test_environment_saved_under_another_run_does_not_lift_the_masks(out, tmp_path):
    script = ('exec "$0" run --dir "$1" --mask 0,0,1,1 -- '
              'env CRASHCAM_RUN="$CRASHCAM_RUN" CRASHCAM_CHANNEL="$CRASHCAM_CHANNEL" "${@:2}"')
    under_run(tmp_path / "unmasked", "bash", "-c", script, CRASHCAM, out, *pixels_game(out, "--frames", 20))
    assert_black(only_report(out))
    assert not list((tmp_path / "unmasked").rglob("*.mp4"))


@pytest.mark.compat
@pytest.mark.parametrize("wrapper, joins", [([*CLOSES_DESCRIPTORS, "unshare", "-Ur"], True),
                                            (["unshare", "-Uri"], False),
                                            (["env", "-i", f"CRASHCAM_RECORDER={CRASHCAM}"], False)])
def test_released_game_is_masked_or_not_recorded(out, tmp_path, wrapper, joins):
    released = Path(os.environ["CRASHCAM_RELEASED"])
    game = compile_game(tmp_path / "game", released / "include", released / "lib", "static")
    result = under_run(out, *wrapper, game, tmp_path / "own", flags=MASK)
    assert settled_reports(tmp_path / "own") == []
    if joins:
        assert_black(only_report(out))
    else:
        assert "would lack its masks" in result.stdout


@pytest.fixture
def screen(display):
    return {**display, "LIBGL_ALWAYS_SOFTWARE": "1"}


@pytest.mark.parametrize("namespaces", [["--unshare-ipc"], ["--unshare-pid"],
                                        ["--unshare-ipc", "--unshare-pid", "--proc", "/proc"]], ids=" ".join)
def test_hooked_game_in_a_sandbox_takes_over_from_its_launcher(out, screen, namespaces):
    script = '"$0" --size 640x480 --frames 5 --end stop; exec "$@"'
    under_run(out, "sh", "-c", script, GL_GAME[0], *CLOSES_DESCRIPTORS, *BWRAP, "--unshare-user", *namespaces,
              *pixels_game(out, "--set", "passive=1", "--frames", 20), env=screen)
    assert only_report(out).clip.numbers[-1] in range(16, 21)  # not every frame is captured


def test_path_with_a_space_reaches_into_a_user_namespace(out, tmp_path, screen):
    home = tmp_path / "My Games"
    shutil.copytree(BUILD / "lib/crashcam", home)
    under_run(out, *CLOSES_DESCRIPTORS, "unshare", "-Ur", *GL_GAME, crashcam=shutil.copy(CRASHCAM, home),
              env={**screen, "TMPDIR": tmp_path})
    only_report(out).clip.assert_ends_at(20)


def test_sandbox_that_hides_the_hook_is_named(out, screen):
    under_run(out, *BWRAP, "--tmpfs", BUILD / "lib/crashcam", *GL_GAME, "--frames", 90, env=screen,
              flags=["--capture", "hook"])
    assert "gl_game could not load the hook" in only_report(out)["problem"]


def test_game_that_execs_itself_never_fills_the_recording(out, tmp_path):
    script = tmp_path / "again.py"
    script.write_text(f"""import ctypes, os, sys
library = ctypes.CDLL("{BUILD}/lib/libcrashcam.so")
options = (ctypes.c_uint32 * 128)(512)  # only struct_size is set
assert library.crashcam_start(options, ctypes.byref(ctypes.c_void_p())) == 0
left = int(sys.argv[1])
command = [sys.executable, "-S", __file__, str(left - 1)] if left else []
command = command + sys.argv[2:]
os.execv(command[0], command)
""")
    under_run(out, sys.executable, script, 20, *pixels_game(out, "--frames", 20))
    report, = reports(out)
    report.clip.assert_ends_at(20)
