"""The popup's part in starting, showing and ending a share."""

import pytest

from tests.harness.person import handle_of
from tests.harness.waiting import until
from tests.ui.samples import PDF, THREAD

ALERT = "[role=alert]"


def test_a_share_shows_its_readers_and_time_left_and_extends_to_an_hour_at_most(person, client, job):
    person.share(job, minutes=5, audience=client)
    with person.browser.popup() as popup:
        popup.wait_for("5 minutes left")
        assert "Test client" in popup.text("[data-share]")
        popup.fill("[name=minutes]", 10)
        popup.click("Extend")
        popup.wait_for("15 minutes left")
        popup.fill("[name=minutes]", 60)
        popup.click("Extend")
        popup.wait_for("60 minutes left")


@pytest.mark.parametrize("minutes", ["0", "61", "1.5", ""])
def test_a_bad_duration_is_named_and_shares_nothing(person, client, job, minutes):
    person.browser.open(job)
    with person.browser.popup() as popup:
        popup.fill("[name=minutes]", minutes)
        popup.click("Share this page")
        popup.wait_for("whole number of minutes from 1 to 60", ALERT)
    assert client.tabs() == []


def test_a_bad_site_is_named_and_what_was_typed_stays(person, client, job):
    person.browser.open(job)
    with person.browser.popup() as popup:
        popup.fill("[name=origins]", "apply.test, *.other.test")
        popup.click("Share this site in this tab")
        popup.wait_for("*.other.test is not a web address", ALERT)
        assert popup.value("[name=origins]") == "apply.test, *.other.test"
    assert client.tabs() == []


def test_revoking_the_chosen_audience_does_not_turn_it_into_everyone(person, client, guest, job):
    chosen = guest()
    person.browser.open(job)
    with person.browser.popup() as popup:
        popup.fill("select[name=audience]", chosen.connection)
        popup.click("Revoke", f'[data-connection="{chosen.connection}"]')
        popup.wait_for("Connections (1)")
        popup.click("Share this page")
        popup.wait_for("was revoked", ALERT)
    assert client.tabs() == []


def test_after_navigation_the_popup_says_so_and_offers_both_kinds(person, site, job):
    tab = person.share(job)
    tab.go(site.put("/ui/thread", THREAD))
    with person.browser.popup() as popup:
        popup.wait_for("Sharing ended because this tab moved")
        for offer in ("Share this page", "Share this site in this tab", "Everything you open on"):
            assert offer in popup.text()


def test_a_popup_left_open_while_the_tab_navigates_offers_no_share_of_the_new_page(person, site, job):
    tab = person.browser.open(job)
    with person.browser.popup() as popup:
        popup.wait_for("Share this page")
        tab.run("location.href = arguments[0]", site.put("/ui/thread", THREAD, host="mail.test"))
        popup.wait_for("close Tabgrant and open it again")
        assert "Share this page" not in popup.text()


def test_another_tabs_share_is_listed_with_its_own_stop(person, client, site, job):
    person.share(job)
    person.share(site.put("/ui/thread", THREAD))
    with person.browser.popup() as popup:
        popup.wait_for("Senior Data Analyst", "#other-shares")
        popup.click("Stop sharing", "#other-shares")
        until(lambda: [tab["title"] for tab in client.tabs()] == ["Re: interview on Thursday"], "one share")


def test_a_large_other_site_frame_opens_in_its_own_tab_where_it_can_be_shared(person, client, site):
    form = site.put("/ui/thread", THREAD, host="apply.test")
    advert = site.put("/ui/advert", "Buy", host="other.test")
    frames = (
        f'<iframe src="{form}" width="900" height="600"></iframe><iframe src="{advert}" height="60"></iframe>'
    )
    person.browser.open(site.put("/ui/framed", frames))
    with person.browser.popup() as popup:
        popup.wait_for("comes from apply.test")
        assert "other.test" not in popup.text()
        popup.click("Open it in its own tab")
        until(lambda: person.browser.chrome("return gBrowser.contentTitle").startswith("Re:"), "the new tab")
    assert client.tabs() == []
    person.share()
    assert "Thursday suits me" in client.read(handle_of(client, "apply.test"))["text"]


def test_a_page_that_cannot_be_read_says_what_to_do_instead(person, site, job, tmp_path):
    (tmp_path / "notes.html").write_text(THREAD)
    pages = {
        "about:license": "Go to a website",
        f"about:reader?url={job}": "Close Reader View",
        site.put("/ui/offer.pdf", PDF, content_type="application/pdf"): "Save the file",
        site.put("/ui/offer", PDF, content_type="application/pdf"): "PDF",
        (tmp_path / "notes.html").as_uri(): "Give the file to your client",
        f"{person.companion.origin}/authorize": "no sign-in is waiting",
    }
    for url, advice in pages.items():
        person.browser.open(url)
        with person.browser.popup() as popup:
            popup.wait_for(advice)
            assert "Share this page" not in popup.text()
