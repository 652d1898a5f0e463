import asyncio

from hypothesis import given
from hypothesis import strategies as st

from companion.access.document import Document, ReadOptions
from companion.reading.blocks import View
from tests.reading.pages import PROSE, Script, box, cell, read


def changes(before, after, first_view="main"):
    script = Script(*before)
    document = Document(script)
    read(document, first_view, max_chars=20_000)
    script.show(*after)
    return document, read(document, "changes")


def test_a_first_call_gives_the_main_text_and_the_next_nothing():
    document = Document(Script(box("nav", "Menu"), box("p", PROSE)))
    assert read(document, "changes").text == PROSE
    again = read(document, "changes", wait_seconds=0.01)
    assert again.text == "" and "Nothing new" in again.hint


@given(st.lists(st.sampled_from("abc"), max_size=8), st.lists(st.sampled_from("abc"), max_size=4))
def test_appended_messages_are_reported_even_when_they_repeat_earlier_ones(earlier, later):
    _, excerpt = changes([box("p", text) for text in earlier], [box("p", text) for text in earlier + later])
    assert excerpt.text.split() == later


def test_changes_that_never_reached_the_client_are_given_again():
    script = Script(box("p", "Old"))
    document = Document(script)
    read(document)
    script.show(box("p", "Old"), box("p", "New"))
    withheld = asyncio.run(document.read(ReadOptions(View.CHANGES), 500))
    assert withheld.text == read(document, "changes").text == "New"


def test_moved_and_removed_text_is_not_news():
    _, excerpt = changes([box("p", text) for text in "abcd"], [box("p", text) for text in "dbxa"])
    assert excerpt.text == "x"


def test_a_new_message_keeps_its_sender_when_an_old_one_leaves():
    def log(*messages):
        return [box("log", *(box("box", box("box", name), box("box", text)) for name, text in messages))]

    before, after = log(("Kim", "Hi"), ("Lee", "When?")), log(("Lee", "When?"), ("Kim", "Friday"))
    assert changes(before, after)[1].text == "Kim\nFriday"


def test_a_changed_cell_comes_with_its_row_and_headings():
    def table(status):
        head = box("row", cell("Job", kind="head"), cell("Status", kind="head"))
        return [box("table", head, box("row", cell("A"), cell("Sent")), box("row", cell("B"), cell(status)))]

    assert changes(table("Sent"), table("Offer"))[1].text == "| Job | Status |\n| --- | --- |\n| B | Offer |"


def test_what_an_earlier_read_never_reached_is_named_not_reported_as_new():
    long = [box("p", f"{number} {PROSE}") for number in range(1000)]
    document, excerpt = changes(long, [long[0], box("p", "News"), *long[1:], box("p", "Last")])
    assert excerpt.text == "News" and excerpt.omitted[0]["kind"] == "not_read_before"
    assert read(document, section=excerpt.omitted[0]["section"]).text.endswith("Last")


def test_after_an_unfinished_read_changes_says_to_call_again_and_then_gives_new_messages():
    chat = [box("p", f"{number} {PROSE}") for number in range(1000)]
    script = Script(*chat)
    document = Document(script)
    read(document, max_chars=500)
    script.requests.clear()
    assert "call it again" in read(document, "changes", wait_seconds=5).hint
    assert len({request.id for request in script.requests}) == 1
    script.show(*chat, box("p", "New message"))
    excerpt = read(document, "changes")
    assert (excerpt.text, excerpt.omitted, excerpt.hint) == ("New message", [], None)


def test_an_outline_does_not_count_as_having_read_the_page():
    assert changes([box("p", "Text")], [box("p", "Text")], first_view="outline")[1].text == "Text"
