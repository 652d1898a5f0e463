"""Titles, client names and search words stay text, and stay in their place."""

from tests.harness.client import refused
from tests.ui.samples import MARKUP, UNRULY, UNRULY_PAGE

# Whatever pokes out sideways, unless something around it cuts it off.
DISORDER = """
const wide = document.documentElement.clientWidth;
for (const details of document.querySelectorAll("details")) details.open = true;
return [...document.querySelectorAll("body *")]
  .filter((each) => each.id === "planted" || each.matches("main img") || each.getBoundingClientRect().right > wide + 1
    || (each.matches(".foreign") && each.getBoundingClientRect().height > 30))
  .map((each) => each.outerHTML.slice(0, 200));"""
IN_VIEW = """
const button = [...document.querySelectorAll("button")].find((each) => each.textContent === arguments[0]);
const { x, y, width, height } = button.getBoundingClientRect();
return document.elementFromPoint(x + width / 2, y + height / 2) === button;"""


def test_markup_long_and_right_to_left_text_stays_tidy_and_inert_everywhere(person, guest, site):
    name = MARKUP + UNRULY
    _, _, waiting = person.begin_sign_in(name)
    with person.browser.popup() as popup:
        popup.wait_for("<img src=x>", "#sign-in")
        assert popup.run(DISORDER) == []
        assert popup.run(IN_VIEW, "Deny")
    waiting.close()

    asker = guest(name, policy="ask")
    person.share(site.put("/ui/unruly", UNRULY_PAGE))
    call = asker.start("find_in_page", query=MARKUP + "W" * 150)
    with person.browser.popup() as popup:
        popup.wait_for(MARKUP + "W" * 150, "[data-held]")
        assert popup.run(IN_VIEW, "Deny once")
        popup.click("Deny once")
        with refused("denied"):
            call.result(10)
        popup.click("Preview")
        popup.wait_for("WWW", "#preview-text")
        popup.click("Activity")
        popup.wait_for("<img src=x>", "#activity")
        assert popup.run(DISORDER) == []
        assert "$1 `code`" in popup.text("#connections")

    options = person.browser.options()
    options.wait_for("<img src=x>", "#activity")
    assert options.run(DISORDER) == []
    with person.browser.popup() as popup:
        popup.wait_for("<img src=x>", "#other-shares")
        assert popup.run(DISORDER) == []
