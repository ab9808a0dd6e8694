"""Direct3D 11, Direct3D 12 and OpenGL games that crash under Wine, linked and unlinked."""
import pytest

from support import product, wine
from support.hook_cases import HookCases
from support.picture_cases import PictureCases, WindowCases, assert_faithful, finish, resizes

pytestmark = pytest.mark.windows
RGBA16F, RGB10A2, RGBA8, RGBA8_SRGB = 10, 24, 28, 29


class Direct3DCases(PictureCases, WindowCases):
    @pytest.fixture(params=["linked", "unlinked"])
    def game(self, request):
        return wine.Game(self.program, linked=request.param == "linked")

    def test_the_clip_ends_where_the_game_did(self, game, out):
        _, report = game.crash(out, "--size", "800x450", "--frames", 90)
        assert_faithful(report, 90)
        assert (report["signal"], report["exit_code"]) == ("EXCEPTION_ACCESS_VIOLATION", wine.ACCESS_VIOLATION)
        assert report["program"] == self.program + ".exe" and report["clip"]["encoder"] == "libopenh264"
        assert report.clip.video["color_space"] == "bt709" and len(report.clip.numbers) >= 30

    def test_resizing_and_remaking_a_swapchain_leave_no_reference(self, game, out):
        # The game checks every call, and that its last release of each swapchain and of the device gives zero.
        flags = ["--sampleable", "--remake", 10, "--frames", 35, *resizes({5: (500, 300), 25: (640, 360)})]
        with game.start(out, *flags, "--at", "35:save", "--end", "stop", run_flags=["--save-on-exit"]) as process:
            finish(process)
        assert process.returncode == 0
        numbers = product.only_report(out).clip.numbers
        assert {number // 10 for number in numbers} == {0, 1, 2, 3}


class TestDirect3D11(Direct3DCases):
    program = "d3d11_game"


class TestDirect3D12(Direct3DCases):
    program = "d3d12_game"


class TestHook(HookCases):
    @pytest.fixture
    def game(self):
        return wine.Game("d3d11_game")


class TestOpenGL(WindowCases):
    @pytest.fixture
    def game(self):
        return wine.Game("wgl_game")

    def test_capture_goes_on_in_a_new_context(self, game, out):
        _, report = game.crash(out, "--remake", 20, "--frames", 55)
        assert_faithful(report, 55)
        assert {number // 20 for number in report.clip.numbers} == {0, 1, 2}

    def test_the_last_frame_needs_no_further_swap(self, game, out):
        game.env["CRASHCAM_CAPTURE"] = "gpu"
        _, report = game.crash(out, "--fps", 10, "--frames", 5, "--swap-layers", fps=120)
        assert report.clip.numbers[-1] == 5


@pytest.mark.parametrize("program", ["d3d11_game", "d3d12_game"])
def test_the_last_direct3d_frame_needs_no_further_present(program, out):
    game = wine.Game(program)
    # Wine's Direct3D 11 then draws in Present, and not on a thread that runs behind the game.
    game.env["WINE_D3D_CONFIG"] = "csmt=0"
    _, report = game.crash(out, "--fps", 10, "--frames", 5, "--at", "6:sleep:500", fps=120)
    assert report.clip.numbers[-1] == 5


@pytest.mark.parametrize("row", ["core33 texture gpu", "gl21 framebuffer cpu"])
def test_opengl_passes_the_conformance_suite(row):
    result = wine.run(wine.program("conformance_gl"), *row.split(), timeout=240)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("program, flags", [
    ("d3d11_game", ["--present1", "--format", RGB10A2]),
    ("d3d11_game", ["--at-once", "--blt", "--samples", 4, "--format", RGBA8]),
    ("d3d12_game", ["--present1", "--format", RGBA8]),
], ids=["d3d11-present1", "d3d11-old-and-multisampled", "d3d12-present1"])
def test_every_way_to_present_is_hooked(program, flags, out):
    _, report = wine.Game(program, *flags).crash(out, "--frames", 40)
    assert_faithful(report, 40)


def test_a_floating_point_swapchain_is_tone_mapped(out):
    _, report = wine.Game("d3d11_game", "--format", RGBA16F).crash(out, "--frames", 40)
    report.clip.assert_ends_at(40)
    # The white patch is 1.0, which is 80 nits.
    assert report.clip.last_frame.rgb(3.5 / 8, 0.3) == pytest.approx([188] * 3, abs=4)


@pytest.mark.parametrize("second_hook", [False, True], ids=["opengl-under-dxgi", "a-layer-beside-dxgi"])
def test_a_frame_that_passes_two_hooks_is_captured_once(second_hook, out):
    # Wine presents Direct3D 11 with wglSwapBuffers. The game's own passive capture stands for the Vulkan layer, which
    # is another copy of the library too. Every present is due, so a frame that was captured twice would repeat.
    flags = ["--dir", "unused", "--set", "passive=1"] if second_hook else []
    _, report = wine.Game("d3d11_game", *flags).crash(out, "--fps", 15, "--frames", 20, fps=120)
    report.clip.assert_ends_at(20)
    assert len(report.clip.numbers) >= 15


def test_a_game_that_captures_itself_keeps_its_masks_under_run(out):
    _, report = wine.Game("d3d11_game", "--dir", "unused", "--secret").crash(out, "--frames", 40)
    report.clip.assert_ends_at(40)
    assert not any(frame.shows_secret for frame in report.clip.frames())
