"""The limit on shared tabs, in the real popup."""

from marionette_driver.keys import Keys

from tests.harness.waiting import until


def test_50_tabs_are_shared_and_read_in_one_call_and_the_51st_is_refused(person, client, site):
    url = site.put("/small", "<title>Small</title><p>A small page</p>")
    for count in range(1, 51):
        person.browser.open(url)
        person.browser.press(Keys.ALT, Keys.SHIFT, "u")
        until(lambda count=count: len(client.tabs()) == count, f"{count} shared tabs")

    person.browser.open(url)
    with person.browser.popup() as popup:
        popup.click("Share this page")
        popup.wait_for("50 tabs")

    assert [page["text"] for page in client.call("read_page")["pages"]] == ["A small page"] * 50
