import pytest

from tests.support import fuzzing


@pytest.fixture(autouse=True)
def offline():
    with fuzzing.offline():
        yield
