"""Sharing a tab takes a second, so most tests redraw one shared page instead."""

import pytest

from tests.harness.person import handle_of
from tests.harness.waiting import until

BLANK = "<!doctype html><title>Stage</title><body>"


class Shared:
    def __init__(self, tab, client, handle):
        self.tab, self.client, self.handle = tab, client, handle

    def show(self, html, script=""):
        self.tab.run(f"document.body.setHTMLUnsafe(arguments[0]); {script}", html)
        return self

    def read(self, **arguments):
        return self.client.read(self.handle, **arguments)

    def text(self, view="full", **arguments):
        return self.read(view=view, **arguments)["text"]

    def pages(self, max_chars, **arguments):
        pages = [self.read(max_chars=max_chars, **arguments)]
        while cursor := pages[-1].get("next_cursor"):
            pages.append(self.read(cursor=cursor, max_chars=max_chars))
        return pages

    def find(self, query, **arguments):
        return self.client.call("find_in_page", handle=self.handle, query=query, **arguments)


@pytest.fixture
def share(person, client, site):
    def share(path):
        tab = person.share(site.url(path))
        return Shared(tab, client, handle_of(client, path))

    return share


@pytest.fixture(scope="module")
def _stages(_regular):
    stages = {}
    yield stages
    for kind, stage in stages.items():
        _regular(kind).browser.close_tabs()
        until(lambda client=stage.client: not client.tabs(), "the stage's share to end")


@pytest.fixture
def stage(_regular, _stages, browser_kind, site):
    """An empty shared page. It stays open through a module, so that module must not use `person` or `share`."""
    person = _regular(browser_kind)
    client = person.clients[0]
    if browser_kind not in _stages:
        tab = person.share(site.put("/stage", BLANK))
        _stages[browser_kind] = Shared(tab, client, handle_of(client, "/stage"))
    return _stages[browser_kind].show("")
