"""Fixtures for tests on the real product. Starting a browser is slow, so tests that leave no trace share one."""

from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, settings

from tests.harness.companion import Companion
from tests.harness.firefox import Firefox
from tests.harness.person import Person
from tests.harness.site import Site

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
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


@pytest.fixture
def newcomer(tmp_path):
    """A fresh companion and a fresh Firefox, not yet paired."""
    with unpaired_person(tmp_path) as person:
        yield person


@pytest.fixture(scope="session")
def _regular(tmp_path_factory):
    with unpaired_person(tmp_path_factory.mktemp("regular")) as person:
        yield person.pair(), person.link()


@pytest.fixture
def person(_regular):
    """Paired, with `client` linked. Its tabs close after each test; put back anything else that a test changes."""
    person, _ = _regular
    yield person
    person.browser.close_tabs()


@pytest.fixture
def client(_regular, person):
    return _regular[1]
