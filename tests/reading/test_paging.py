import asyncio

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from companion.access.document import Document, ReadOptions
from companion.access.refusals import Refusal
from companion.reading.blocks import CapturePart, View
from companion.reading.paging import cut
from tests.reading.pages import PROSE, Script, box, read, trees

LONG = [box("p", f"{number}. {PROSE}") for number in range(3000)]


async def pages_of(document, view, size):
    pages = [await document.read(ReadOptions(view), size)]
    while pages[-1].next:
        pages.append(await document.resume(pages[-1].next, size))
    return pages


@given(
    st.lists(st.sampled_from(["a", " ", "\n", "é", "e\u0301", " \u0301", "👩‍👩‍👧", "🇵🇹", "한", "कि"])),
    st.integers(8, 40),
)
def test_a_cut_never_splits_a_grapheme(pieces, limit):
    text = "".join(pieces)
    end = cut(text, limit)
    assert end in {0, *(match.end() for match in regex.finditer(r"\X", text))}
    assert min(len(text), 1) <= end <= limit


@settings(max_examples=25)
@given(trees, st.sampled_from([View.MAIN, View.FULL]), st.integers(500, 30_000))
def test_pages_join_to_the_same_whole_on_any_cut(tree, view, size):
    script = Script(*[tree, box("p", PROSE * 4)] * 150)
    (whole,) = asyncio.run(pages_of(Document(script), view, 10**7))
    pages = asyncio.run(pages_of(Document(script), view, size))
    assert "".join(page.text for page in pages) == whole.text
    assert all(0 < len(page.text) <= size for page in pages)
    assert sum(len(page.omitted) for page in pages) == len(whole.omitted)


def test_a_first_read_captures_only_the_start_of_a_long_page():
    script = Script(*LONG)
    assert read(Document(script), max_chars=20_000).next
    assert sum(request.characters for request in script.requests) < 30_000


def test_a_cursor_can_be_repeated_and_always_asks_the_page_first():
    script = Script(*LONG)
    document = Document(script)
    position = read(document, max_chars=500).next
    first, again = (asyncio.run(document.resume(position, 500)) for _ in range(2))
    assert first == again and [request.mode for request in script.requests] == ["text", "confirm", "confirm"]


def test_a_cancelled_call_loses_no_text():
    async def interrupted():
        document = Document(Script(*LONG))
        first = await document.read(ReadOptions(), 500)
        for turns in range(1, 12):
            call = asyncio.create_task(document.resume(first.next, 10**7))
            for _ in range(turns):
                await asyncio.sleep(0)
            call.cancel()
        return first.text + (await document.resume(first.next, 10**7)).text

    assert asyncio.run(interrupted()) == read(Document(Script(*LONG)), max_chars=10**7).text


def test_cursors_and_sections_work_on_their_own_document_only():
    script = Script(box("nav", "Menu"), *LONG)
    first, other = read(Document(script), max_chars=500), Document(script)
    for position in (first.next, (), ("x", "y"), (1, 2, 3)):
        with pytest.raises(Refusal, match="bad_cursor"):
            asyncio.run(other.resume(position, 500))
    for section in (first.omitted[0]["section"], "nonsense"):
        with pytest.raises(Refusal, match="bad_cursor"):
            read(other, section=section)


def test_only_the_latest_reads_are_held():
    document = Document(Script(*LONG))
    positions = [read(document, max_chars=500).next for _ in range(9)]
    assert asyncio.run(document.resume(positions[1], 500)).text
    with pytest.raises(Refusal, match="bad_cursor"):
        asyncio.run(document.resume(positions[0], 500))


def test_a_page_that_never_holds_still_is_busy():
    async def always_lost(_request):
        return CapturePart(state="lost")

    with pytest.raises(Refusal, match="page_busy"):
        read(Document(always_lost))


@pytest.mark.parametrize(
    "fields",
    [
        '"boxes":[[0,"box",0,0,0]]',
        '"boxes":[[-1,"box",0,0,0],[-1,"box",0,0,0]]',
        '"boxes":[[-1,"script",0,0,0]]',
        '"blocks":[[0,"text",[],false]]',
        '"boxes":[[-1,"box",0,0,0]],"blocks":[[0,"",[],false]]',
        '"boxes":[[-1,"box",0,0,0]],"notes":[[1,"limit",""]]',
    ],
)
def test_a_malformed_part_fails_validation(fields):
    with pytest.raises(ValidationError):
        CapturePart.model_validate_json(f'{{"state":"done",{fields}}}')
