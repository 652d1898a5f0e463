"""Fixtures for tests on the real product. Starting a browser is slow, so tests that leave no trace share one."""

from contextlib import ExitStack, contextmanager
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

from tests.harness.chromium import Chromium
from tests.harness.companion import Companion
from tests.harness.firefox import Firefox
from tests.harness.person import Person
from tests.harness.site import Site
from tests.harness.waiting import until

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), derandomize=False, max_examples=1000)
settings.load_profile("seeded")


@contextmanager
def unpaired_person(folder, browser=Firefox, **browser_options):
    with (
        Companion(folder, TABGRANT_CALLS_PER_MINUTE="100000") as companion,
        browser(folder / "profile", **browser_options) as started,
        Person(started, companion) as person,
    ):
        yield person


@pytest.fixture(scope="session")
def site():
    with Site() as site:
        yield site


@pytest.fixture
def companion(tmp_path):
    with Companion(tmp_path) as companion:
        yield companion


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("every_browser") and "browser_kind" in metafunc.fixturenames:
        metafunc.parametrize("browser_kind", [Firefox, Chromium], ids=["firefox", "chromium"])


@pytest.fixture
def browser_kind():
    return Firefox


@pytest.fixture
def newcomer(tmp_path, browser_kind):
    """A fresh companion and a fresh browser, not yet paired."""
    with unpaired_person(tmp_path, browser_kind) as person:
        yield person


@pytest.fixture(scope="session")
def _regular(tmp_path_factory):
    with ExitStack() as stack:

        @cache
        def regular(kind):
            person = stack.enter_context(unpaired_person(tmp_path_factory.mktemp("regular"), kind))
            person.pair().link()
            return person

        yield regular


@pytest.fixture
def person(_regular, browser_kind):
    """Paired, with `client` linked. Its tabs close after each test; put back anything else that a test changes."""
    person = _regular(browser_kind)
    yield person
    person.browser.close_tabs()
    until(
        lambda: not person.clients[0].call("bridge_status")["shared_tabs"], "the closed tabs' shares to end"
    )


@pytest.fixture
def client(person):
    return person.clients[0]
