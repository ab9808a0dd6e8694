"""Vulkan games on lavapipe, recorded through the layer and through the library.

A game that is given --validate aborts at any message of the validation layer, synchronisation checks included.
"""
import json
import re
import signal

import numpy as np
import pytest

from support.hook_cases import HookCases
from support.picture_cases import Game, PictureCases, WindowCases, finish
from support.product import (BUILD, CRASHCAM, SMALL, SMALL_LINKED, only_report, program, read_until, reports, run, said,
                             settled_reports, wait_for)
from support.xvfb import xvfb

GAME = program("vulkan_game")
# A user's own VK_LAYER_PATH, which must not hide our layer. Hazards between submits are an opt-in.
LAYERS = {"VK_LAYER_PATH": f"/usr/share/vulkan/explicit_layer.d:{BUILD / 'tests/layers'}",
          "VK_LAYER_ENABLES": "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT"}
TINY = ["--size", "320x180"]
TRANSFER_SRC, TRANSFER_DST, SAMPLED, COLOR_ATTACHMENT = 1, 2, 4, 16
COMPUTE_QUEUE, TRANSFER_QUEUE = 2, 4


@pytest.fixture
def play(display, out):
    """Runs the game under `crashcam run`, with validation and the faults layer below ours."""
    def play(*flags, convert="gpu", fault="", options=(), env=None):
        env = {**display, **LAYERS, "CRASHCAM_CAPTURE": convert, "VULKAN_FAULT": fault, **(env or {})}
        return run(CRASHCAM, "run", "--dir", out, "--verbose", *TINY, *options, "--", GAME, *TINY, "--frames", 30,
                   *flags, env=env)
    return play


def crash_clip(done, out):
    assert done.returncode == 128 + signal.SIGSEGV, done.stderr
    return only_report(out).clip


def assert_true_to_the_end(clip, last, slack=4):
    numbers = clip.numbers
    assert None not in numbers and len(numbers) >= 3, numbers
    assert all(a < b for a, b in zip(numbers, numbers[1:])), numbers
    assert 0 <= last - numbers[-1] <= slack, numbers
    assert clip.last_frame.colour_error <= 6


class TestLinked(PictureCases, WindowCases):
    @pytest.fixture
    def game(self, display):
        return Game([GAME, "--convert", "cpu"], linked=True, env=display)


class TestLayer(PictureCases, WindowCases, HookCases):
    @pytest.fixture
    def game(self, display):
        return Game([GAME], linked=False, env=display)


@pytest.mark.parametrize("route", ["direct", "readback", "scratch", "cpu"])
def test_route_conforms(route):
    done = run(program("vulkan_conformance"), route, env=LAYERS, timeout=300)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr


@pytest.mark.parametrize("convert, flags, way", [
    ("", [], "on the CPU"),
    pytest.param("gpu", ["--format", "srgb"], "on the GPU, straight into the channel", marks=pytest.mark.sanitize),
], ids=["default", "gpu"])
def test_layer_records_to_the_crash_beside_the_users_layers(play, out, convert, flags, way):
    done = play("--validate", "--faults", *flags, convert=convert)
    assert_true_to_the_end(crash_clip(done, out), 30)
    assert f"converts {way}\n" in done.stderr
    assert said(done.stdout, "usage") == [str(TRANSFER_DST | TRANSFER_SRC | SAMPLED)]
    assert set(said(done.stdout, "pipeline")) == {"0"}, "no frame waits for the compiler"


def test_usage_is_added_where_extended_flags_give_it(play, out):
    # Not validated: the layer is older than the extension.
    done = play("--faults", "--wide-usage", 1, "--view")
    assert_true_to_the_end(crash_clip(done, out), 30)
    assert said(done.stdout, "usage") == [str(TRANSFER_DST | COLOR_ATTACHMENT | TRANSFER_SRC | SAMPLED)]
    assert said(done.stdout, "view")[0] == str(TRANSFER_DST | COLOR_ATTACHMENT)


def test_the_games_views_keep_the_usage_that_it_asked_for(play, out):
    # An imageless framebuffer must state that usage exactly.
    done = play("--validate", "--faults", "--view")
    assert_true_to_the_end(crash_clip(done, out), 30)
    games, *ours = said(done.stdout, "view")
    assert games == str(TRANSFER_DST | COLOR_ATTACHMENT) and set(ours) == {str(SAMPLED)}


@pytest.mark.parametrize("variable, comes_first", [("XDG_DATA_DIRS", False), ("XDG_DATA_HOME", False),
                                                   ("XDG_CONFIG_DIRS", False), ("XDG_CONFIG_HOME", True)])
def test_an_implicit_overlay_draws_and_stays_out_of_the_clip(play, out, tmp_path, variable, comes_first):
    manifest = json.loads((BUILD / "tests/layers/faults_layer.json").read_text())
    manifest["layer"].update(name="VK_LAYER_CRASHCAM_overlay", disable_environment={"NO_OVERLAY": "1"},
                             library_path=str(BUILD / "tests/layers/libfaults_layer.so"))
    folder = tmp_path / "vulkan/implicit_layer.d"
    folder.mkdir(parents=True)
    (folder / "overlay.json").write_text(json.dumps(manifest))
    done = play(fault="overlay=1", env={variable: f"{tmp_path}:/usr/share" if variable.endswith("DIRS") else tmp_path})
    assert len(said(done.stdout, "overlay")) == 30, done.stderr
    report = only_report(out)
    if comes_first:
        assert report["clip"] is None and "may draw an overlay" in report["problem"]
    else:
        assert_true_to_the_end(report.clip, 30)


def test_ten_bit_swapchain_keeps_its_colours(play, out):
    with xvfb("640x480x30") as deep:
        done = play("--validate", "--format", "10bit", env={"DISPLAY": deep})
    assert_true_to_the_end(crash_clip(done, out), 30)


def test_vulkan_1_0_game_keeps_its_version_and_extensions(play, out):
    done = play("--validate", "--faults", "--api", "1.0")
    assert_true_to_the_end(crash_clip(done, out), 30)
    assert said(done.stdout, "api") == ["1.0"] and said(done.stdout, "extension") == ["VK_KHR_swapchain"]
    assert "converts on the GPU\n" in done.stderr


def test_queue_made_with_flags_is_captured(play, out):
    # Not validated: the only such flag needs protected memory, which lavapipe lacks.
    assert_true_to_the_end(crash_clip(play("--flagged-queue"), out), 30)


@pytest.mark.parametrize("fault, way", [
    (f"queue={COMPUTE_QUEUE}", "GPU"),
    (f"queue={TRANSFER_QUEUE}", "CPU"),
    (f"usage={COLOR_ATTACHMENT | TRANSFER_DST | TRANSFER_SRC}", "GPU"),
], ids=["queue_without_graphics", "queue_without_compute", "surface_without_sampling"])
def test_limited_driver_gets_only_what_is_legal(play, out, fault, way):
    done = play("--validate", "--faults", fault=fault)
    assert_true_to_the_end(crash_clip(done, out), 30)
    assert f"converts on the {way}" in done.stderr


@pytest.mark.parametrize("fault, flags, cause", [
    (f"usage={COLOR_ATTACHMENT | TRANSFER_DST}", ["--validate"], "neither SAMPLED nor TRANSFER_SRC"),
    (f"refuse={SAMPLED}", ["--validate"], "neither SAMPLED nor TRANSFER_SRC"),
    # Not validated: the game's own drawing is not legal on this queue.
    ("queue=0", [], "can neither compute nor copy"),
    ("", ["--wide-usage", 2], "neither SAMPLED nor TRANSFER_SRC"),
], ids=["unreadable_surface", "refused_usage", "queue_that_only_presents", "usage_deep_in_the_chain"])
def test_game_that_cannot_be_captured_runs_on_and_the_report_says_why(play, out, fault, flags, cause):
    done = play("--faults", "--frames", 5, *flags, fault=fault, options=["--capture", "hook"])
    assert done.returncode == 128 + signal.SIGSEGV, done.stderr
    report = only_report(out)
    assert report["clip"] is None and cause in report["problem"]


@pytest.mark.parametrize("lag_ms", [50, 600])
def test_layer_keeps_order_when_the_gpu_is_frames_behind(play, out, lag_ms):
    done = play("--validate", "--faults", "--frames", 60, fault=f"lag={lag_ms}")
    assert_true_to_the_end(crash_clip(done, out), 60, slack=lag_ms // 8 + 4)
    assert lag_ms < 600 or only_report(out)["dropped_frames"] > 0


@pytest.mark.parametrize("linked", [False, True], ids=["layer", "linked"])
def test_the_last_frame_of_a_frozen_game_arrives_with_no_further_present(display, out, linked):
    game = Game([GAME, "--faults", "--convert", "gpu", *TINY], linked,
                {**display, **LAYERS, "CRASHCAM_CAPTURE": "gpu", "VULKAN_FAULT": "lag=20"})

    def is_in_a_saved_clip():
        game.command_on("save", out)
        return any(report["clip"] and report.clip.numbers[-1] == 3 for report in reports(out)[-1:])

    with game.start(out, "--fps", 10, "--frames", 4, "--at", f"4:await:{out}/thaw", "--at", "4:kill",
                    fps=120) as process:
        try:
            read_until(process, "awaiting")
            wait_for(is_in_a_saved_clip, "the last frame")
        finally:
            (out / "thaw").touch()
        finish(process)
    last = settled_reports(out)[-1]
    assert last["reason"] == "crash" and last.clip.numbers[-1] == 3


@pytest.mark.parametrize("end, linked", [("segv", False), ("report_crash", True)])
def test_a_crash_waits_a_moment_for_the_frame_on_the_gpu(display, out, end, linked):
    # The wait has a limit, which a busy machine can pass; without it no try would keep the frame.
    game = Game([GAME, "--faults", "--convert", "cpu", *TINY], linked, {**display, **LAYERS, "VULKAN_FAULT": "lag=60"})
    flags = ["--fps", 10, "--frames", 3, "--end", end]
    assert any(game.crash(out / str(i), *flags, fps=120)[1].clip.numbers[-1] == 3 for i in range(5))


def test_exit_with_frames_on_the_gpu_keeps_its_status(play):
    done = play("--faults", "--frames", 3, "--end", "exit:0", fault="lag=60000")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("convert", ["gpu", "cpu"])
def test_slow_rendering_with_three_frames_in_flight_is_never_torn(out, convert):
    done = run(GAME, "--dir", out, *SMALL_LINKED, "--set", "fps=120", "--offscreen", "--validate", "--convert", convert,
               "--overdraw", 12, "--fps", 0, "--frames", 25, "--secret", env=LAYERS)
    assert done.returncode == -signal.SIGSEGV, done.stderr
    clip = only_report(out).clip
    assert_true_to_the_end(clip, 25, slack=6)
    assert all(frame.colour_error <= 12 and not frame.shows_secret for frame in clip.frames())


@pytest.mark.sanitize
def test_500_swapchains_and_pauses_leave_no_message_and_no_leak(play, out):
    # Without the checks between submits, whose time and memory grow with the square of the swapchains made.
    done = play("--validate", "--faults", "--churn", "--dir", out, "--leave-to-layer", "--size", "64x36", "--fps", 0,
                "--frames", 500, "--at", "500:stats", "--end", "stop", options=["--fps", "120"],
                env={"VK_LAYER_ENABLES": ""})
    assert done.returncode == 0, done.stderr
    assert len(said(done.stdout, "usage")) == 500
    assert 10 < int(said(done.stdout, "captured")[0]) < 250


@pytest.mark.parametrize("flags", [
    pytest.param(["--together", "--faults", "--validate"], id="two_swapchains_in_one_present"),
    pytest.param(["--second-device"], id="two_devices_on_two_threads", marks=pytest.mark.tsan),
])
def test_one_window_is_followed(play, out, flags):
    done = play(*flags, "--frames", 60, "--end", "stop", options=["--save-on-exit"])
    assert done.returncode == 0, done.stderr
    assert_true_to_the_end(only_report(out).clip, 60, slack=8)
    assert said(done.stdout, "second_device") == ["done"] * ("--second-device" in flags)


def test_layer_yields_to_a_game_that_captures_itself(play, out):
    clip = crash_clip(play("--validate", "--dir", out, "--secret"), out)
    assert_true_to_the_end(clip, 30)
    assert not any(frame.shows_secret for frame in clip.frames())


def test_lost_device_ends_no_wait_and_keeps_the_footage(play, out):
    done = play("--faults", "--frames", 60, fault="lose=25")
    assert done.returncode == 128 + signal.SIGABRT and said(done.stdout, "device_lost") == ["26"], done.stderr
    assert_true_to_the_end(only_report(out).clip, 25)


def test_window_that_the_x_server_hides_is_no_hang(play, out):
    done = play("--frames", 6, "--hide-at", 5, "--at", "6:sleep:2600", convert="cpu", options=["--hang", "2s"])
    assert done.returncode == 128 + signal.SIGSEGV, done.stderr
    assert [report["reason"] for report in settled_reports(out)] == ["crash"]


def test_only_on_wayland_is_a_present_or_acquire_that_blocks_no_hang(display, tmp_path):
    cases = {"wayland": (["--say-wayland"], "stall=2600"), "x11": ([], "stall=1500"),
             "outside": (["--say-wayland", "--at", "10:sleep:3000"], "")}
    processes = [Game([GAME, "--faults", *TINY, *flags], False, {**display, **LAYERS, "VULKAN_FAULT": fault})
                 .start(tmp_path / name, "--frames", 12, hang_ms=2000) for name, (flags, fault) in cases.items()]
    for process in processes:
        finish(process)
    reasons = {name: [report["reason"] for report in settled_reports(tmp_path / name)] for name in cases}
    assert reasons == {"wayland": ["crash"], "x11": ["hang", "crash"], "outside": ["hang", "crash"]}


def test_the_shader_stays_cheap_for_a_radeon():
    """RADV compiles for a GPU that is not there, and estimates the cost. Texel by texel it was 10,336."""
    done = run(program("vulkan_compile"), env={"RADV_FORCE_FAMILY": "navi21", "RADV_DEBUG": "shaderstats,nocache"})
    assert done.returncode == 0, done.stderr
    sdr, hdr, _ = map(int, re.findall(r"Inverse Throughput: (\d+)", done.stdout + done.stderr))
    assert sdr <= hdr <= 10336 / 4


def test_game_that_never_presents_is_left_alone(play, out):
    done = play("--validate", "--faults", "--offscreen", "--frames", 3, "--end", "stop")
    assert done.returncode == 0 and "no frames" in done.stderr, done.stderr
    assert said(done.stdout, "extension") == [] and settled_reports(out) == []


def test_layer_changes_no_swapchain_without_a_recording(display):
    env = {**display, **LAYERS, "XDG_DATA_DIRS": f"{BUILD}/lib/crashcam:/usr/share", "CRASHCAM_VULKAN_LAYER": 1}
    done = run(GAME, "--validate", "--faults", *TINY, "--frames", 3, "--end", "stop", env=env)
    assert done.returncode == 0, done.stderr
    assert "VK_EXT_external_memory_host" in said(done.stdout, "extension"), "the layer was not loaded"
    assert said(done.stdout, "usage") == [str(TRANSFER_DST)]


def test_vkcube_records_unchanged(display, out):
    env = {**display, "CRASHCAM_CAPTURE": "gpu", "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
           "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"}
    done = run(CRASHCAM, "run", "--dir", out, *SMALL, "--save-on-exit", "--", "vkcube", "--c", 30,
               "--width", 300, "--height", 300, env=env)
    assert done.returncode == 0 and "Validation" not in done.stdout + done.stderr, done.stdout + done.stderr
    frames = list(only_report(out).clip.frames())
    first, last = frames[0], frames[-1]
    assert last.box == (140, 0, 360, 360)
    assert np.abs(last.rgb(0.02, 0.02) - 51).max() <= 4, "vkcube's background is 20% grey"
    assert np.abs(first.luma.astype(int) - last.luma).mean() > 1, "the cube turns"


def test_example_leaves_a_clip_that_ends_red(tmp_path):
    done = run(BUILD / "bin/example_vulkan", cwd=tmp_path)
    assert done.returncode == -signal.SIGABRT and not done.stderr, done.stderr
    red, green, blue = only_report(tmp_path / "crashes").clip.last_frame.rgb(0.5, 0.5)
    assert red > 240 and green < 8 and blue < 15
