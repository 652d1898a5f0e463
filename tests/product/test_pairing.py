"""Trusted and one-off pairing, keys, and several profiles."""

import json

import pytest

from companion.store import browsers
from companion.store.database import Database
from tests.conftest import unpaired_person
from tests.harness.client import refused
from tests.harness.firefox import Firefox
from tests.harness.person import Person, handle_of
from tests.harness.waiting import until

PAGE = "<title>Page</title><p>Some text</p>"


def stored_keys(companion):
    return [row.public_key for row in browsers.by_id(Database(companion.home)).values()]


def assert_unpaired(person):
    person.browser.options().wait_for("Pairing token")


@pytest.mark.every_browser
def test_a_trusted_browser_pairs_rotates_its_key_and_is_forgotten(newcomer, site):
    stale, token = newcomer.companion.pairing_token(), newcomer.companion.pairing_token()
    options = newcomer.submit_token(stale)
    options.wait_for("refused this token")
    options.fill("input[type=password]", f' "{token[:30].upper()} {token[30:]}" ')
    options.click("Pair")
    options.wait_for("Connected", "#status")
    client = newcomer.link()
    before = stored_keys(newcomer.companion)

    options.click("Rotate key")
    until(lambda: stored_keys(newcomer.companion) != before, "the new key")
    newcomer.companion.restart()
    newcomer.share(site.put("/page", PAGE))
    assert client.read(handle_of(client))["text"] == "Some text"

    newcomer.press("Disconnect")
    until(lambda: not newcomer.companion.status()["browsers"][0]["connected"], "the link to drop")
    options.click("Forget this browser")
    options.wait_for("Pairing token")
    assert newcomer.companion.status()["browsers"] == []


def test_a_one_off_pairing_survives_the_companion_but_not_the_browser(newcomer):
    newcomer.pair(trusted=False)
    assert not newcomer.companion.status()["browsers"][0]["trusted"]

    newcomer.companion.restart()
    newcomer.wait_until_connected()

    newcomer.browser.restart()
    assert_unpaired(newcomer)


def test_where_the_key_cannot_be_stored_the_pairing_is_one_off_and_says_so(tmp_path):
    with unpaired_person(tmp_path, prefs={"browser.privatebrowsing.autostart": True}) as person:
        options = person.submit_token(person.companion.pairing_token())

        options.wait_for("Connected", "#status")
        assert "could not store the key" in options.text()
        assert not person.companion.status()["browsers"][0]["trusted"]


def test_two_profiles_see_nothing_of_each_other(newcomer, site, tmp_path):
    companion = newcomer.companion
    with Firefox(tmp_path / "second") as firefox, Person(firefox, companion) as other:
        own, theirs = newcomer.pair().link("Own client"), other.pair().link("Their client")
        newcomer.share(site.put("/own", "<title>Own</title>Own text"))
        other.share(site.put("/theirs", "<title>Theirs</title>Their text"))

        assert "Their" not in json.dumps([own.call("read_page"), own.tabs()])
        assert "Own" not in json.dumps([theirs.call("read_page"), theirs.tabs()])
        with refused("not_shared"):
            own.read(handle_of(theirs))
        with firefox.popup() as popup:
            assert "Own" not in popup.run("return document.body.textContent")
            popup.click("Pause all actions")
        until(lambda: theirs.call("bridge_status")["paused"], "the pause")
        assert own.read(handle_of(own))["text"] == "Own text"

        first, second = companion.status()["browsers"]
        assert companion.run("unpair", "firefox", check=False).returncode == 1
        companion.run("unpair", f" {second['id'].upper()} ")
        assert_unpaired(other)
        assert [each["id"] for each in companion.status()["browsers"]] == [first["id"]]
        assert own.read(handle_of(own))["text"] == "Own text"
