"""The parts of a capture, joined into a tree of boxes over one list of blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from operator import sub

from companion.reading.blocks import CapturePart, Control, Kind, Mark, NoteKind, Span, WireBox

HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
# Deeper lists and quotes are written at this depth, so that indentation cannot outgrow the text.
DEEPEST_NESTING = 12
# The capture's own root, `html` and `body`, whose class names describe the whole page.
PAGE_DEPTH = 2


class Box:
    """Holds the blocks `first` to `end`, and remembers the ancestors that decide how they are written."""

    __slots__ = (
        "cell", "children", "depth", "end", "first", "heading", "hints", "index", "kind", "nesting", "number",
        "parent", "pre", "row", "rows", "table",
    )  # fmt: skip

    def __init__(self, index: int, parent: "Box | None", wire: WireBox) -> None:
        self.index = index
        self.parent = parent
        self.kind: Kind
        _, self.kind, self.hints, self.number, self.rows = wire
        self.children: list[Box] = []
        self.first = self.end = 0
        self.depth: int = parent.depth + 1 if parent else 0
        self.nesting: tuple[Box, ...] = parent.nesting if parent else ()
        self.heading: Box | None = parent.heading if parent else None
        self.pre: Box | None = parent.pre if parent else None
        self.table: Box | None = parent.table if parent else None
        self.row: Box | None = parent.row if parent else None
        self.cell: Box | None = parent.cell if parent else None
        if parent:
            parent.children.append(self)
        if self.kind != "box" and self.kind != "p":
            self._take_role()

    def _take_role(self) -> None:
        kind = self.kind
        if kind in HEADING_LEVELS:
            self.heading = self
        elif kind in ("item", "numbered", "quote"):
            if len(self.nesting) < DEEPEST_NESTING and not self.pre:
                self.nesting += (self,)
        elif kind == "pre":
            self.pre = self.pre or self
        elif kind == "table":
            self.table, self.row, self.cell = self, None, None
        elif kind == "row" and self.table and not self.row:
            self.row = self
        elif kind in ("cell", "head") and self.row and not self.cell:
            self.cell = self

    def lineage(self) -> Iterator["Box"]:
        box: Box | None = self
        while box:
            yield box
            box = box.parent


@dataclass(slots=True)
class Block:
    index: int
    box: Box
    text: str
    spans: tuple[Span, ...]
    continues: bool

    def widest_box(self) -> Box:
        """The outermost box that opens with this block, or else its own."""
        box = self.box
        while box.parent and box.parent.first == self.index:
            box = box.parent
        return box


@dataclass(slots=True)
class Note:
    box: Box
    kind: NoteKind
    name: str


class Page:
    def __init__(self) -> None:
        self.boxes: list[Box] = []
        self.blocks: list[Block] = []
        self.notes: list[Note] = []
        self.controls: list[Control] = []
        self.complete = False
        # Running totals, so that any box is measured in constant time.
        self._characters = [0]
        self._linked = [0]

    def add(self, part: CapturePart) -> None:
        """Its `first_box` must be the number of boxes before it."""
        boxes = self.boxes
        for index, wire in enumerate(part.boxes, len(boxes)):
            boxes.append(Box(index, boxes[wire[0]] if wire[0] >= 0 else None, wire))
        self._add_blocks(part)
        self.notes += [Note(boxes[box], kind, name) for box, kind, name in part.notes]
        self.controls += part.controls
        self.complete = part.state == "done"
        _widen_parents(reversed(self._reopened(part) + boxes[part.first_box :]))

    def _reopened(self, part: CapturePart) -> list[Box]:
        """The boxes of earlier parts that this one adds to, outermost first."""
        reopened: set[Box] = set()
        named = {wire[0] for wire in part.boxes} | {block[0] for block in part.blocks}
        for index in filter(range(part.first_box).__contains__, named):
            reopened.update(takewhile(lambda box: box not in reopened, self.boxes[index].lineage()))
        return sorted(reopened, key=lambda box: box.index)

    def _add_blocks(self, part: CapturePart) -> None:
        blocks, characters, linked = self.blocks, self._characters[-1], self._linked[-1]
        for index, (owner, text, spans, continues) in enumerate(part.blocks, len(blocks)):
            box = self.boxes[owner]
            blocks.append(Block(index, box, text, spans, continues))
            if not box.end:
                box.first = index
            box.end = index + 1
            characters += len(text)
            for start, end, marks, _ in spans:
                if marks & (Mark.LINK | Mark.BUTTON):
                    linked += end - start
            self._characters.append(characters)
            self._linked.append(linked)

    @property
    def characters(self) -> int:
        return self._characters[-1]

    def size(self, first: int, end: int) -> int:
        return self._characters[end] - self._characters[first]

    def linked(self, first: int, end: int) -> int:
        """Characters in links and buttons."""
        return self._linked[end] - self._linked[first]

    def linked_by_block(self) -> Iterator[int]:
        return map(sub, self._linked[1:], self._linked)

    def blocks_in(self, box: Box) -> list[Block]:
        return self.blocks[box.first : box.end]


def _widen_parents(innermost_first: Iterable[Box]) -> None:
    for box in innermost_first:
        if box.end and (parent := box.parent):
            if not parent.end or box.first < parent.first:
                parent.first = box.first
            if box.end > parent.end:
                parent.end = box.end
