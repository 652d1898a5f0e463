"""Captures written by hand, and a stand-in for the page script that serves them in parts."""

import asyncio
from typing import get_args

from hypothesis import strategies as st

from companion.access.document import Document, ReadOptions
from companion.reading.blocks import CapturePart, Kind, View
from companion.reading.markdown import Markdown
from companion.reading.page import Page

PROSE = "This sentence is long enough to count as a paragraph of prose, as articles and postings have them. "


def box(kind, *children, hints=0, number=0, rows=0):
    """A child is a box, a text, a text with its spans, or a note."""
    return {"wire": (kind, hints, number, rows), "children": children}


def cell(*children, columns=1, rows=1, kind="cell"):
    return box(kind, *children, number=columns, rows=rows)


def linked(text, url=""):
    return (text, ((0, len(text), 1, url),))


def note(kind, name=""):
    return [kind, name]


def events(*children):
    found, count = [], 0
    pending = [(-1, box("box", box("box", box("box", *children))))]
    while pending:
        parent, node = pending.pop()
        if isinstance(node, dict):
            found.append(("boxes", (parent, *node["wire"])))
            pending += [(count, child) for child in reversed(node["children"])]
            count += 1
        elif isinstance(node, list):
            found.append(("notes", (parent, *node)))
        else:
            text, spans = (node, ()) if isinstance(node, str) else node
            found.append(("blocks", (parent, text, spans, False)))
    return found


class Script:
    def __init__(self, *children):
        self.show(*children)
        self.requests = []
        self._places = {}

    def show(self, *children):
        self._events = events(*children)

    async def __call__(self, request):
        self.requests.append(request)
        await asyncio.sleep(0)
        if request.mode == "confirm":
            return CapturePart(state="done")
        position, boxes = self._places.get((request.id, request.part), (0, 0))
        part, size = {"first_box": boxes, "boxes": [], "blocks": [], "notes": []}, 0
        while position < len(self._events) and size < request.characters:
            name, item = self._events[position]
            part[name].append(item)
            size += len(item[1]) if name == "blocks" else 0
            position += 1
        self._places[request.id, request.part + 1] = (position, boxes + len(part["boxes"]))
        return CapturePart(state="more" if position < len(self._events) else "done", **part)


def markdown(*children):
    part = {"boxes": [], "blocks": [], "notes": []}
    for name, item in events(*children):
        part[name].append(item)
    page = Page()
    page.add(CapturePart(state="done", **part))
    return Markdown(page).write(page.blocks)


def read(document, view="main", max_chars=100_000, **options):
    excerpt = asyncio.run(document.read(ReadOptions(View(view), **options), max_chars))
    excerpt.mark_read()
    return excerpt


def main(*children):
    return read(Document(Script(*children)))


def find(query, *children, max_results=10):
    return asyncio.run(Document(Script(*children)).find(query, max_results))


_kinds = st.sampled_from(get_args(Kind))
_texts = st.text("ab #>|-`*1.\né́👩‍", min_size=1, max_size=30).filter(str.strip) | st.just(PROSE)
trees = st.recursive(
    _texts,
    lambda inner: st.builds(
        lambda kind, children, hints, span: box(kind, *children, hints=hints, number=span, rows=span),
        _kinds,
        st.lists(inner, max_size=4),
        st.sampled_from([0, 0, 0, 1, 4, 64, 4096]),
        st.integers(0, 3),
    ),
    max_leaves=25,
)
