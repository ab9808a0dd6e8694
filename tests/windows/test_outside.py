"""Window capture and --sound under Wine, whose WASAPI plays through a PulseAudio of the test's own."""
import pytest

from support import wine
from support.outside_cases import SoundCases, WindowCaptureCases
from support.sound_servers import SoundServer

# Under Wine another test's window would cover the game's, so these have the screen to themselves.
pytestmark = [pytest.mark.windows, pytest.mark.timing]


@pytest.fixture
def game():
    return wine.Game("software_game")


class TestWindow(WindowCaptureCases):
    pass


class TestSound(SoundCases):
    @pytest.fixture(scope="class")
    def server(self):
        with SoundServer("pulseaudio") as server:
            yield server
