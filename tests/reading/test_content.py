from hypothesis import given

from companion.access.document import Document
from companion.reading.blocks import Hint
from tests.reading.pages import PROSE, Script, box, linked, main, note, read, trees

MENU = box("list", *[box("item", linked(f"Section {number}")) for number in range(8)])
ARTICLE = (box("h1", "Title"), *[box("p", PROSE * 3)] * 8)


def kinds(excerpt):
    return [each["kind"] for each in excerpt.omitted]


def test_furniture_is_left_out_by_landmark_by_name_and_by_place():
    excerpt = main(
        box("nav", MENU),
        box("box", box("p", "We use cookies."), hints=Hint.CONSENT),
        box("box", *ARTICLE, box("box", box("p", PROSE), hints=Hint.COMMENTS)),
        MENU,
    )
    assert kinds(excerpt) == ["navigation", "consent", "comments", "navigation"]
    assert excerpt.text.startswith("# Title") and "Section" not in excerpt.text


def test_a_box_that_holds_the_page_is_kept_whatever_it_is_called():
    assert main(box("form", box("box", *ARTICLE, hints=Hint.SIDEBAR))).omitted == []


def test_a_page_of_nothing_but_furniture_is_not_empty():
    assert "Section 7" in main(box("nav", MENU)).text


def test_a_listing_is_content_though_it_is_all_links():
    cards = [box("item", linked(f"Job number {number}"), box("box", "Remote")) for number in range(20)]
    assert main(box("nav", MENU), box("h1", "Jobs"), box("list", *cards)).text.count("Job number") == 20


def test_short_facts_beside_a_long_description_are_kept():
    job = box(
        "main",
        box("h1", "Title"),
        box("box", *ARTICLE[1:]),
        box("aside", box("p", "Pay: 70")),
        box("p", "Closes Friday"),
    )
    assert main(job).text.endswith("Pay: 70\n\nCloses Friday")


def test_replies_to_a_short_post_are_content_with_their_authors():
    replies = [box("article", box("header", linked(f"Member {n}")), box("p", PROSE)) for n in range(5)]
    excerpt = main(box("h1", "Question"), box("p", PROSE), box("box", *replies, hints=Hint.COMMENTS))
    assert excerpt.text.count("Member") == 5 and excerpt.omitted == []


def test_similar_jobs_are_left_out_but_related_experience_is_not():
    wanted = box("h2", "Related experience"), box("p", "Any storage work")
    text = main(
        box("main", *ARTICLE, *wanted, box("h2", "Similar jobs"), box("p", linked("Other role")))
    ).text
    assert text.endswith("Any storage work")


def test_a_page_without_landmarks_keeps_what_follows_its_long_description():
    assert main(ARTICLE[0], box("box", *ARTICLE[1:]), box("p", "Pay: 70")).text.endswith("Pay: 70")


def test_a_modal_is_open_when_it_or_its_wrapper_floats():
    wrapped = box("box", box("dialog", "Wrapped", hints=Hint.POPUP), hints=Hint.FLOATING)
    roleless = box("box", "Roleless", hints=Hint.POPUP | Hint.FLOATING)
    assert main(box("main", *ARTICLE), wrapped, roleless).text.endswith("Wrapped\n\nRoleless")


def test_open_dialogs_and_conversations_outside_the_content_are_kept():
    text = main(
        box("main", *ARTICLE),
        box("dialog", "Confirm your application", hints=Hint.FLOATING),
        box("dialog", "Accept cookies", hints=Hint.FLOATING | Hint.CONSENT),
        box("aside", box("log", "Logged message")),
        box("box", box("p", "Kim 9:10"), box("p", "Typed message"), box("p", "You 9:12"), note("composer")),
    ).text
    assert all(wanted in text for wanted in ("Confirm", "Logged", "Typed")) and "cookies" not in text


@given(trees)
def test_whatever_main_leaves_out_can_be_fetched_by_the_sections_it_names(tree):
    document = Document(Script(tree, box("nav", "b"), box("p", PROSE)))
    excerpt = read(document)
    fetched = [read(document, section=each["section"]).text for each in excerpt.omitted]

    def letters(node):
        return node.count("b") if isinstance(node, str) else sum(map(letters, node["children"]))

    assert "".join([excerpt.text, *fetched]).replace("<br>", "").count("b") >= letters(tree) + 1
