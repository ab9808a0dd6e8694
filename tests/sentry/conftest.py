"""Fixtures for the tests of delivery."""
import pytest

from support.sentry_server import SentryServer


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
