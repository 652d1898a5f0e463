import pytest

from tests.oauth.listener import Listener
from tests.oauth.web import Web


@pytest.fixture
def web(monkeypatch):
    return Web().install(monkeypatch.setattr)


@pytest.fixture
def listener(tmp_path, web):
    listener = Listener(tmp_path / "home")
    yield listener
    listener.stop()


@pytest.fixture
def flow(listener):
    return listener.flow().register()


@pytest.fixture
def linked(flow):
    return flow.link()
