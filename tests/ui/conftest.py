import pytest

from tests.harness.waiting import until
from tests.ui.samples import JOB


@pytest.fixture
def job(site):
    return site.put("/ui/job", JOB)


@pytest.fixture
def guest(person):
    """Links further clients, and revokes them after the test."""
    linked = []

    def link(name="Guest", **options):
        linked.append(person.link(name, **options))
        return linked[-1]

    yield link
    with person.browser.popup() as popup:
        for client in linked:
            entry = f'[data-connection="{client.connection}"]'
            if popup.value(f"{entry} select"):
                popup.click("Revoke", entry)
                until(lambda entry=entry: not popup.value(f"{entry} select"), "the connection to go")
