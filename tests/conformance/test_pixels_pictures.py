"""The end-to-end picture cases on crashcam_submit_pixels."""
import pytest

from support.picture_cases import Game, PictureCases, WindowCases
from support.product import program


@pytest.fixture
def game():
    return Game([program("pixels_game")], linked=True)


class TestPixels(PictureCases, WindowCases):
    pass
