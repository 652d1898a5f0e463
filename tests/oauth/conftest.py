import pytest

from tests.oauth.listener import Listener


@pytest.fixture
def listener(tmp_path):
    listener = Listener(tmp_path / "home")
    yield listener
    listener.stop()


@pytest.fixture
def flow(listener):
    return listener.flow().register()


@pytest.fixture
def linked(flow):
    return flow.link()
