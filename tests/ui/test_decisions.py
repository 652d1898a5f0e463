"""Approvals cannot be given by accident, and a redraw takes nothing from the person."""

from tests.harness.client import refused
from tests.harness.waiting import until

# Clicks "Allow once" in the very moment that a redraw shows or moves it, and notes how long it stays inert.
AMBUSH = """
const notes = document.documentElement.dataset;
notes.inert = "";
let since = null;
new window.MutationObserver(() => {
  const allow = [...document.querySelectorAll("button")].find((each) => each.textContent === "Allow once");
  if (allow?.getAttribute("aria-disabled") && since === null) {
    since = window.performance.now();
    allow.click();
    notes.denyDisabled = allow.previousElementSibling.matches(":disabled, [aria-disabled]");
  } else if (allow && !allow.getAttribute("aria-disabled") && since !== null) {
    notes.inert += ` ${window.performance.now() - since}`;
    since = null;
  }
}).observe(document.body, { subtree: true, childList: true, attributes: true });
"""


def inert_periods(popup):
    return [float(each) for each in popup.run("return document.documentElement.dataset.inert").split()]


def test_allow_once_ignores_clicks_for_half_a_second_after_it_appears(person, guest, job):
    asker = guest(policy="ask")
    person.share(job)
    with person.browser.popup() as popup:
        popup.run(AMBUSH)
        call = asker.start("read_page")
        assert until(lambda: inert_periods(popup), "the button to wake")[0] > 400
        assert popup.run("return document.documentElement.dataset.denyDisabled") == "false"
        assert popup.run("return document.activeElement.localName") == "body"
        popup.click("Deny once")
        with refused("denied"):
            call.result(10)


def test_allow_once_goes_inert_again_when_it_moves_under_the_pointer(person, guest, job):
    asker = guest(policy="ask")
    person.share(job)
    with person.browser.popup() as popup:
        popup.run(AMBUSH)
        first = asker.start("find_in_page", query="trucks")
        popup.wait_for("trucks")
        second = asker.start("find_in_page", query="salary")
        popup.wait_for("salary")
        until(lambda: popup.run("return !document.querySelector('[aria-disabled]')"), "both to wake")
        popup.click("Allow once")
        assert first.result(10)["total"] == 1

        until(lambda: len(inert_periods(popup)) == 2, "the second card, now on top, to wake")
        popup.click("Deny once")
        with refused("denied"):
            second.result(10)


def test_a_held_call_shows_client_tool_pages_and_words_and_closing_answers_nothing(person, guest, job):
    asker = guest("Career helper", policy="ask")
    for _ in range(4):
        person.share(job)
    call = asker.start("find_in_page", query="notice period")
    with person.browser.popup() as popup:
        popup.wait_for("Allow once")
        card = popup.text("[data-held]")
    for part in (
        "Career helper",
        "find_in_page",
        "4 pages",
        "Senior Data Analyst",
        "jobs.test",
        "notice period",
    ):
        assert part in card
    person.press("Deny once")
    with refused("denied"):
        call.result(10)


def test_a_redraw_keeps_focus_typed_text_choices_and_open_sections(person, client, guest, job):
    asker = guest(policy="ask")
    person.browser.open(job)
    with person.browser.popup() as popup:
        popup.fill("select[name=audience]", client.connection)
        popup.fill("[name=minutes]", 7)
        popup.click_on("[name=origins]")
        for key in "app":
            person.browser.press(key)
        call = asker.start("list_tabs")
        popup.wait_for("Allow once")
        call.cancel()
        popup.wait_until_gone("Allow once")
        for key in "ly":
            person.browser.press(key)

        until(lambda: popup.value("[name=origins]") == "apply", "the typing to carry on")
        assert popup.value("[name=minutes]") == "7"
        assert popup.value("select[name=audience]") == client.connection


def test_a_wrong_code_is_refused_and_a_right_one_comes_with_a_warning(person, job):
    person.share(job)
    _, _, waiting = person.begin_sign_in("From elsewhere")
    code = waiting.text("#sign-in-code")
    person.browser.open("about:blank")
    with person.browser.popup() as popup:
        popup.fill("input[name=code]", "2222-2222")
        popup.click("Look up")
        popup.wait_for("No sign-in is waiting with that code")
        popup.fill("input[name=code]", f" {code.lower()} ")
        popup.click("Look up")
        popup.wait_for("If someone sent you this code")
        assert "From elsewhere" in popup.text("#sign-in")
        assert popup.run("return document.querySelector('[name=include_shared]').checked") is False
        popup.click("Deny")
        popup.wait_for("It has no access")
        assert "Connections (1)" in popup.text()
    waiting.focus()
    until(lambda: "error=access_denied" in waiting.url, "the client to be told")


def test_tightening_read_visibly_tightens_find(person, guest):
    entry = f'[data-connection="{guest().connection}"]'
    with person.browser.popup() as popup:
        popup.fill(f"{entry} select[name=read_page]", "block")
        until(lambda: popup.value(f"{entry} select[name=find_in_page]") == "block", "find to follow")
        assert popup.value(f"{entry} select[name=read_page]") == "block"
        assert popup.value(f"{entry} select[name=list_tabs]") == "allow"
