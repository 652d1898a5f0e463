"""Preview shows what a client gets: the same characters, the same size and the same omissions."""

import pytest

from tests.harness.person import handle_of
from tests.harness.waiting import until

TEXT = "return document.getElementById('preview-text')?.textContent"
OMITTED = "return [...document.querySelectorAll('#preview-omitted li')].map((each) => each.textContent)"


def preview(person, view="main"):
    with person.browser.popup() as popup:
        popup.click("Preview")
        if view != "main":
            popup.fill("select[name=view]", view)
        text = until(lambda: popup.run(TEXT), "the preview")
        return text, popup.run(OMITTED), popup.text("#preview")


@pytest.mark.parametrize("view", ["main", "full"])
def test_the_preview_before_and_after_sharing_equals_the_clients_read(person, client, job, view):
    person.browser.open(f"{job}?id=42&utm_source=newsletter#top")
    before = preview(person, view)
    assert client.tabs() == []
    person.share()
    text, omitted, panel = preview(person, view)
    page = client.read(handle_of(client), view=view)

    assert before[0] == text == page["text"]
    assert "how many trucks" in text
    assert "UNSENT" not in text and "HIDDEN" not in text
    assert f"{len(text):,} characters" in panel
    assert page["title"] in panel and page["url"] in panel and "utm_source" not in panel
    assert len(omitted) == len(page["omitted"]) > 0
    assert any("Benefits" in each for each in omitted)


def test_a_long_page_is_previewed_as_far_as_one_call_goes_and_says_so(person, client, site):
    paragraphs = "".join(
        f"<p>Paragraph {number} of a long page 😀 with room to spare." for number in range(2500)
    )
    person.share(site.put("/ui/long", f"<title>Long</title><main>{paragraphs}</main>"))
    text, _, panel = preview(person)

    assert text == client.read(handle_of(client), max_chars=100_000)["text"]
    assert f"{len(text):,} characters" in panel
    assert "The page goes on" in panel


def test_an_empty_page_says_that_a_client_would_get_no_text(person, site):
    person.browser.open(site.put("/ui/empty", "<title>Empty</title><textarea>UNSENT</textarea>"))
    with person.browser.popup() as popup:
        popup.click("Preview")
        popup.wait_for("A client would get no text")
