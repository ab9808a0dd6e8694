"""Fixtures for the tests of delivery."""
import pytest

from support.product import program
from support.sentry_server import SentryServer

# Its game is built only where CMake finds sentry-native, which is not a dependency of the project.
collect_ignore = [] if program("sdk_game").exists() else ["test_sdk.py"]


@pytest.fixture
def sentry():
    with SentryServer() as server:
        yield server


@pytest.fixture
def other_sentry():
    with SentryServer() as server:
        yield server


@pytest.fixture
def offline_sentry():
    with SentryServer(up=False) as server:
        yield server
