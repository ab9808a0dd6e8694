"""The page's overlay and list of marks, for the input of a real crash."""
import pytest

from support import player as cases
from support.browser import Browser
from support.page import Page
from support.product import CRASHCAM, only_report, program
from support.xvfb import xvfb


@pytest.fixture
def report(out):
    def command(out, way, flags):
        return [CRASHCAM, "run", "--dir", out, *flags, "--", program("input_game"), way]
    with xvfb("800x600x24") as name, cases.System(command, {"DISPLAY": name}).play(out, "xlib", "--input") as player:
        player.settle("sleep", 0.5, "keydown", "Up", "mousemove", 300, 75, "click", 1, "sleep", 0.5, "keyup", "Up")
        player.settle(key=4)
        player.do("sleep", 0.5)
        player.crash()
    return only_report(out)


def test_overlay_shows_what_was_held_and_where_the_pointer_was(report):
    with Browser() as browser:
        page = Page(browser, report.folder, width=1500, height=700)
        page.wait_until("video.readyState >= 2")
        # The game's own presses were never released.
        assert {"Pad 2 X", "Pad 1 Left Y −0.5", "<b>jump</b>"} <= set(page.texts("#held li"))
        assert "Up" not in page.texts("#held li")

        page.call("click", "#marks >> text=Left click at 69%, 25%")
        page.press("ArrowRight", "ArrowRight")
        assert {"Up", "Left click"} <= set(page.texts("#held li")) and "Pad 2 X" not in page.texts("#held li")
        # At this size the video has bars at its sides.
        x, y, is_barred = page.evaluate("""(() => {
            const [dot, box] = [pointer, video].map((element) => element.getBoundingClientRect());
            const width = box.height * 16 / 9;
            return [0.5 + (dot.x + dot.width / 2 - box.x - box.width / 2) / width,
                    (dot.y + dot.height / 2 - box.y) / box.height, box.width > width + 20];
        })()""")
        assert is_barred and (x, y) == pytest.approx((0.69, 0.25), abs=0.01)

        is_shown = "held.getClientRects().length > 0"
        page.press("i")
        assert not page.evaluate(is_shown)
        page.call("click", "#show-input")
        assert page.evaluate(is_shown)
        assert browser.call("errors") == []
