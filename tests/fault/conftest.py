"""The two ways in."""
import pytest

from support.faulty import Way


@pytest.fixture(params=["run", "library"])
def way(request, out):
    return Way(request.param, out)


@pytest.fixture
def hooked(out):
    return Way("run", out)


@pytest.fixture
def linked(out):
    return Way("library", out)
