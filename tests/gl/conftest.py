"""Fixtures for the OpenGL tests."""
import os

import pytest

from support.picture_cases import Game
from support.product import program


@pytest.fixture
def mesa():
    """The software renderer, whatever GPU the machine has. LeakSanitizer cannot follow what it keeps."""
    return {"LIBGL_ALWAYS_SOFTWARE": "1", "__GLX_VENDOR_LIBRARY_NAME": "mesa",
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}


@pytest.fixture
def gl_game(display, mesa):
    """Makes a Game of tests/gl/gl_game.c. Unless told otherwise it takes the path that a GPU would."""
    def make(*flags, linked=False, command=(program("gl_game"),), **env):
        return Game([*command, *flags], linked, {**display, **mesa, "CRASHCAM_CAPTURE": "gpu", **env})
    return make
