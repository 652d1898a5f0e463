import pytest

from companion.oauth import turnstile
from tests.oauth.listener import Listener
from tests.oauth.web import Web


@pytest.fixture
def web(monkeypatch):
    return Web().install(monkeypatch.setattr)


@pytest.fixture
def listener(tmp_path, web, monkeypatch):
    for pace in ("SIGN_INS_A_SECOND", "ANSWERS_A_SECOND"):  # test_floods.py puts them back.
        monkeypatch.setattr(turnstile, pace, 1e9)
    listener = Listener(tmp_path / "home")
    yield listener
    listener.stop()


@pytest.fixture
def flow(listener):
    return listener.flow().register()


@pytest.fixture
def linked(flow):
    return flow.link()
