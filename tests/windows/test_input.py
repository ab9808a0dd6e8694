"""--input and --hotkey under Wine, played through xdotool."""
import pytest

from support import player as cases
from support import wine

pytestmark = [pytest.mark.windows, pytest.mark.timing]


@pytest.fixture
def windows():
    def command(out, way, flags):
        return ["wine", wine.CRASHCAM, "run", "--dir", wine.spelt(out), *flags, "--",
                wine.spelt(wine.program("input_game")), way]
    return cases.System(command, wine.environment())


@pytest.mark.parametrize("way", ["messages", "raw"])
def test_keys_and_the_mouse_are_on_the_timeline(windows, out, way):
    cases.keys_and_the_mouse_are_on_the_timeline(windows, out, way)


@cases.CASES
def test_case(windows, out, case):
    case(windows, out, "messages")
