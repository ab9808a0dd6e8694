"""Fixtures for every test."""
import os
import signal

import pytest

pytest.register_assert_rewrite("support")

from support.xvfb import xvfb  # noqa: E402

# The tests crash a great many processes.
if os.name == "posix":
    import resource
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    # A run in the background or under nohup ignores these, and so would every game that a test sends them to.
    for number in (signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
# The tests talk to servers of their own on the loopback address, and to nothing else.
for variable in list(os.environ):
    if variable.lower().endswith("_proxy"):
        del os.environ[variable]


@pytest.fixture(scope="session")
def display():
    """The environment for a program that needs a screen."""
    with xvfb() as name:
        yield {"DISPLAY": name}


@pytest.fixture
def out(tmp_path):
    """A directory for crashcam that does not exist yet."""
    return tmp_path / "out"
