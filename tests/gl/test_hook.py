"""The preloaded library: every way of reaching GLX and EGL, its neighbours, and real games."""
import os
import re
import signal
import sys
import time

import numpy as np
import pytest

from support import product
from support.hook_cases import HookCases
from support.picture_cases import assert_faithful, finish
from support.product import BUILD, program, run, said

HOOK = BUILD / "lib/crashcam/libcrashcam_gl_hook.so"
FRAMES = 16
CHEAPEST_NEVERBALL = "width 320\nheight 240\nreflection 0\nshadow 0\nbackground 0\naniso 0\nmipmap 0\n"
STYLES = {"linked": [program("gl_game_linked")],
          "plugin": [program("gl_plugin_host"), program("gl_game_plugin.so")],
          "dlsym": [program("gl_game"), "--style", "dlsym", "--newer-calls"],
          "proc": [program("gl_game"), "--style", "proc"]}


def preloading(libraries, *command):
    """A command for `crashcam run` that sets LD_PRELOAD again, in the order given."""
    return ["env", "LD_PRELOAD=" + ":".join(map(str, libraries)), *command]


class TestHook(HookCases):
    @pytest.fixture
    def game(self, gl_game):
        return gl_game()


@pytest.mark.parametrize("api", ["glx", "egl"])
@pytest.mark.parametrize("style", STYLES)
def test_every_way_of_reaching_the_swap_is_captured(gl_game, out, api, style):
    _, report = gl_game(command=STYLES[style], CRASHCAM_CAPTURE="auto").crash(out, "--api", api, "--frames", FRAMES)
    assert_faithful(report, FRAMES)


@pytest.mark.parametrize("api, binding", [("glx", os.RTLD_NOW), ("egl", os.RTLD_LAZY)])
def test_a_deeply_bound_plugin_is_captured(gl_game, out, api, binding):
    game = gl_game(command=STYLES["plugin"], CRASHCAM_CAPTURE="auto", PLUGIN_FLAGS=binding | os.RTLD_DEEPBIND)
    assert_faithful(game.crash(out, "--api", api, "--frames", FRAMES)[1], FRAMES)


@pytest.mark.parametrize("hook_first", [True, False])
@pytest.mark.parametrize("style, env", [("linked", {}), ("linked", {"LD_BIND_NOW": 1}),
                                        ("plugin", {"OVERLAY_OPENS_GL": 1}), ("dlsym", {"OVERLAY_OPENS_GL": 1})])
def test_an_overlay_sees_each_swap_once_and_stays_out_of_the_clip(gl_game, out, hook_first, style, env):
    libraries = [HOOK, program("gl_overlay.so")][::1 if hook_first else -1]
    game = gl_game(command=preloading(libraries, *STYLES[style]), CRASHCAM_CAPTURE="auto", **env)
    stdout, report = game.crash(out, "--frames", FRAMES, fps=120)
    assert len(said(stdout, "overlay")) == FRAMES
    assert_faithful(report, FRAMES)
    assert not any(frame.shows_secret for frame in report.clip.frames())


@pytest.mark.parametrize("convert", ["gpu", "cpu"])
def test_nothing_is_allocated_for_a_frame(gl_game, out, convert):
    command = preloading([program("gl_allocation_spy.so"), HOOK], program("gl_game"))
    stdout, report = gl_game(command=command, CRASHCAM_CAPTURE=convert).crash(out, "--frames", 30,
                                                                              "--at", "2:say:steady")
    at_the_start, later = stdout.split("steady")
    assert "allocation" in at_the_start and "allocation" not in later
    assert_faithful(report, 30)


def spied_on(gl_game, *flags, **env):
    command = preloading([HOOK, program("gl_driver_spy.so")], *STYLES["linked"])
    return gl_game("--api", "egl", *flags, command=command, **env)


@pytest.mark.parametrize("flags, convert, most", [
    ("--context core33 --program", "gpu", 20), ("--context core33 --program --size 1280x720", "gpu", 20),
    ("--context gl21", "gpu", 20), ("--context gl21 --program", "gpu", 22), ("--context es30 --program", "gpu", 20),
    ("--context gl21 --program", "auto", 20)])
def test_a_capture_asks_little_of_the_driver(gl_game, out, flags, convert, most):
    # Every frame is due. The first makes the capture, and the second is the first to follow a poll.
    stdout, report = spied_on(gl_game, *flags.split(), CRASHCAM_CAPTURE=convert).crash(out, "--fps", 30, "--frames", 5,
                                                                                       fps=120)
    assert_faithful(report, 5)
    assert 5 < max(map(int, said(stdout, "queries")[2:])) <= most


def test_only_on_wayland_is_a_swap_that_blocks_no_hang(gl_game, tmp_path):
    cases = {"wayland": (["--say-wayland"], {"STALL_MS": 3000}), "x11": ([], {"STALL_MS": 3000}),
             "outside": (["--say-wayland", "--at", "10:sleep:3000"], {})}
    processes = [spied_on(gl_game, "--size", "160x90", *flags, CRASHCAM_CAPTURE="auto", **env)
                 .start(tmp_path / name, "--frames", 12, hang_ms=2000) for name, (flags, env) in cases.items()]
    for process in processes:
        finish(process)
    reasons = {name: [report["reason"] for report in product.settled_reports(tmp_path / name)] for name in cases}
    assert reasons == {"wayland": ["crash"], "x11": ["hang", "crash"], "outside": ["hang", "crash"]}


def test_a_forked_child_that_exits_disturbs_nothing(gl_game, out):
    _, report = gl_game().crash(out, "--frames", FRAMES, "--at", "8:fork:exit:0")
    assert_faithful(report, FRAMES)


def test_a_program_without_gl_does_not_find_it():
    probe = "import ctypes, sys; print([hasattr(ctypes.CDLL(None), name) for name in sys.argv[1:]])"
    result = run("sh", "-c", '"$@" | cat', "sh", sys.executable, "-c", probe, "glXSwapBuffers", "eglSwapBuffers",
                 "puts", env={"LD_PRELOAD": HOOK})
    assert (result.returncode, result.stdout, result.stderr) == (0, "[False, False, True]\n", "")


def test_without_a_recording_the_game_just_runs(display, mesa):
    result = run(program("gl_game"), "--frames", 5, "--end", "stop", env={**display, **mesa, "LD_PRELOAD": HOOK})
    assert (result.returncode, result.stderr) == (0, "")


def test_a_wrong_value_of_crashcam_capture_is_named(gl_game, out):
    with gl_game(CRASHCAM_CAPTURE="fast").start(out, "--frames", 2, "--end", "stop") as process:
        assert "CRASHCAM_CAPTURE=fast is ignored" in process.communicate(timeout=90)[1]


def test_the_hook_needs_only_libc_and_exports_only_what_it_stands_in_for():
    needed = re.findall(r"\(NEEDED\).*\[(.*?)\.so", run("readelf", "--dynamic", HOOK).stdout)
    assert "libc" in needed and all(re.fullmatch("libc|libm|libdl|libpthread|librt|ld-linux.*", n) for n in needed)
    exported = [line.split()[-1] for line in run("nm", "--dynamic", "--defined-only", HOOK).stdout.splitlines()]
    for_faults = re.findall(r"X\((\w+)\)", (product.ROOT / "src/hooks/signals/next.h").read_text())
    others = set(exported) - {*for_faults, "crashcam_hook_watches_faults"}
    assert {"dlsym", "sigaction"} <= set(exported) and all(re.match("dlsym$|glX|egl", name) for name in others)


def is_moving_picture(report):
    lumas = [frame.luma.astype(int) for frame in report.clip.frames()] if report["clip"] else []
    # glmark2's crate turns its dark side to us now and then.
    lit = len(lumas) >= 8 and max(luma.std() for luma in lumas) > 10 and lumas[-1].max() > lumas[-1].min() + 8
    return lit and np.abs(lumas[-1] - lumas[0]).mean() > 0.2 and np.abs(lumas[-1] - lumas[-8]).max() > 8


@pytest.mark.parametrize("command, convert", [
    (["/usr/games/neverball", "-r", "/usr/share/games/neverball/gui/demo1.nbr"], "gpu"),
    (["glmark2-es2", "--size", "320x240", "--benchmark", "texture:duration=100"], "auto"),
], ids=["neverball", "glmark2-es2"])
def test_a_real_game_records_unchanged(gl_game, out, tmp_path, command, convert):
    game = gl_game(command=["sh", "-c", 'echo pid $$; exec "$@"', "sh", *command], CRASHCAM_CAPTURE=convert,
                   HOME=tmp_path, SDL_AUDIODRIVER="dummy")
    (tmp_path / ".neverball").mkdir()
    (tmp_path / ".neverball/neverballrc").write_text(CHEAPEST_NEVERBALL)

    def has_played():
        time.sleep(1)
        run(product.CRASHCAM, "save", "--dir", out)
        return any(is_moving_picture(report) for report in product.reports(out)[-1:])

    with game.start(out) as process:
        pid = int(product.read_until(process, "pid"))
        try:
            product.wait_for(has_played, "a moving picture", timeout=60)
        finally:
            os.kill(pid, signal.SIGSEGV)
        finish(process)
    report = product.settled_reports(out)[-1]
    assert (process.returncode, report["reason"], report["signal"]) == (128 + signal.SIGSEGV, "crash", "SIGSEGV")
    assert is_moving_picture(report)
