import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from companion.reading.blocks import Mark
from tests.reading.pages import box, cell, linked, markdown, trees

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"ab1 \n\\`*_~[]()<>&#|-+=.:!;", "```", "](", "1. ", "<b>", "&lt;", "---", "~~", "**"]
# The page script trims lines and collapses spaces.
hostile = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=14)
    .map(
        lambda pieces: "\n".join(
            filter(None, (" ".join(line.split()) for line in "".join(pieces).split("\n")))
        )
    )
    .filter(bool)
)


def parsed(text):
    """The kinds of block that a Markdown parser finds, and their text. Inline markup shows as its name."""
    tokens = PARSER.parse(text)
    names = {"softbreak": "\n"}
    texts = [
        "".join(
            part.content if part.type == "text" else names.get(part.type, part.type)
            for part in token.children
        )
        for token in tokens
        if token.type == "inline"
    ]
    return [token.tag for token in tokens if token.nesting == 1], texts


@settings(max_examples=400)
@given(hostile)
def test_page_text_cannot_forge_structure_and_survives_whole(text):
    assert parsed(markdown(box("p", text))) == (["p"], [text])
    assert parsed(markdown(box("list", box("item", text)))) == (["ul", "li", "p"], [text])
    assert parsed(markdown(box("h2", text))) == (["h2"], [text.replace("\n", " ")])


@given(hostile.map(lambda text: text.replace("\n", " ")))
def test_page_text_stays_inside_its_cell_link_and_code(text):
    row = box("row", cell(text, kind="head"), cell("end", kind="head"))
    assert parsed(markdown(box("table", row)))[1] == [text, "end"]
    assert parsed(markdown(box("p", linked(text, "https://jobs.test/(1)"))))[1] == [
        f"link_open{text}link_close"
    ]
    (fence,) = PARSER.parse(markdown(box("pre", f"{text}\n```")))
    assert fence.content == f"{text}\n```\n"
    (_, line, _) = PARSER.parse(markdown(box("p", (text, ((0, len(text), Mark.CODE, ""),)))))
    assert [(part.type, part.content) for part in line.children] == [("code_inline", text)]


@given(trees)
def test_no_arrangement_of_boxes_loses_text(tree):
    def letters(node):
        return node.count("b") if isinstance(node, str) else sum(map(letters, node["children"]))

    assert markdown(tree).replace("<br>", "").count("b") >= letters(tree)


def test_a_list_that_does_not_start_at_one_is_still_a_list_inside_an_item():
    inner = box("list", box("numbered", "five", number=5))
    assert parsed(markdown(box("list", box("item", "outer", inner))))[0] == ["ul", "li", "p", "ol", "li", "p"]


@pytest.mark.parametrize("span", [{"columns": 1000}, {"rows": 1000}])
def test_spans_cannot_blow_a_small_table_up(span):
    rows = [box("row", *[cell("x", **span)] * 3) for _ in range(300)]
    assert len(markdown(box("table", *rows))) < 100_000
