"""The Windows hook beside overlays, and above drivers that have ways of their own."""
import pytest

from support import product, wine
from support.picture_cases import assert_faithful, finish

pytestmark = pytest.mark.windows
FRAMES = 12
# Every present is due, so a frame that was captured twice would repeat.
SLOWLY = ["--fps", 20, "--frames", FRAMES]


def hosting(api, *flags, **variables):
    game = wine.Game(f"{api}_host_game", *SLOWLY, *flags)
    game.env.update(variables)
    return game


def assert_game_alone_is_in_the_clip(report):
    # A magenta frame has no number.
    assert report["signal"] == "EXCEPTION_ACCESS_VIOLATION"
    assert_faithful(report, FRAMES)
    assert len(report.clip.numbers) >= FRAMES // 2


@pytest.mark.parametrize("api, ways, flags", [
    ("d3d11", "early", []), ("d3d11", "late", []), ("d3d11", "early stubborn", []), ("d3d11", "late stubborn", []),
    ("d3d11", "late table", []), ("wgl", "early", []), ("wgl", "late", ["--swap-layers"]),
])
def test_an_overlay_draws_on_every_frame_and_is_in_none_of_the_clip(api, ways, flags, out):
    stdout, report = hosting(api, "--remake", 5, *flags, OVERLAY=ways).crash(out, fps=120)
    # One that has hooked itself on both sides of us draws twice.
    assert FRAMES <= len(product.said(stdout, "overlay")) <= FRAMES * (2 if "stubborn" in ways else 1)
    assert_game_alone_is_in_the_clip(report)
    assert "picture" not in product.said(stdout, "copied")


def test_a_swapchain_that_shaders_may_not_read_is_still_made_and_is_copied(out):
    stdout, report = hosting("d3d11", OVERLAY="early picky").crash(out, fps=120)
    assert_game_alone_is_in_the_clip(report)
    assert "picture" in product.said(stdout, "copied")


def test_an_unknown_prologue_is_refused_by_name_and_the_game_plays_on(out):
    with hosting("d3d11", OVERLAY="early odd").start(out) as process:
        stdout = finish(process)
    assert len(product.said(stdout, "overlay")) == FRAMES
    report = product.only_report(out)
    assert not report["clip"] and "Present, which begins with eb03" in str(report.json)


@pytest.mark.parametrize("driver", ["driver_in_swap.dll", "driver_on_thread.dll"])
def test_a_drivers_own_swapchain_is_left_alone(driver, out):
    stdout, report = hosting("wgl", GUEST=driver).crash(out, fps=120)
    assert len(product.said(stdout, "driver")) == FRAMES - 1
    assert_game_alone_is_in_the_clip(report)
