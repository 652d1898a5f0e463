"""Blocks as Markdown. The writer keeps its place between batches, so a long page is written as it arrives."""

import re
from itertools import groupby

from companion.reading.inline import escape_line_starts, inline, longest_backticks
from companion.reading.page import HEADING_LEVELS, Block, Box, Page
from companion.reading.tables import Grid

_CLOSING_HASHES = re.compile(r"(?<![^ ])(?=#+ *$)")
_LOOSE = frozenset({"box", "item", "numbered", "cell", "head"})


class Markdown:
    def __init__(self, page: Page, grids: dict[Box, Grid] | None = None) -> None:
        self._page = page
        self._grids = {} if grids is None else grids
        self._written: list[str] = []
        self._previous: Block | None = None
        self._indent = ""
        self._fence = ""
        self._line_ended = False
        self._grid: Grid | None = None

    def write(self, blocks: list[Block], *, last: bool = True) -> str:
        """A table's row must not be divided between batches."""
        for row, group in groupby(blocks, self._data_row):
            if row:
                self._write_row(row, list(group))
                continue
            for block in group:
                if block.box.pre:
                    self._write_code(block)
                else:
                    self._write_text(block)
        if last:
            self._close_fence()
        text, self._written = "".join(self._written), []
        return text

    def _data_row(self, block: Block) -> Box | None:
        box = block.box
        if not box.cell or not box.table:
            return None
        if box.table not in self._grids:
            self._grids[box.table] = Grid(self._page, box.table)
        return box.row if self._grids[box.table].holds_data else None

    def _write_text(self, block: Block) -> None:
        text, previous = inline(block), self._previous
        carries_on = block.continues and previous and previous.index == block.index - 1
        if heading := block.box.heading:
            text = _CLOSING_HASHES.sub(r"\\", text.replace("\n", " "))
            text = text if carries_on else f"{'#' * HEADING_LEVELS[heading.kind]} {text}"
        else:
            text = escape_line_starts(text if carries_on else text.lstrip(" \t\n"))
        if not carries_on:
            self._begin(block, tight=previous is not None and self._is_tight(previous, block))
        self._add(text)
        self._previous = block

    def _is_tight(self, previous: Block, block: Block) -> bool:
        """Neighbouring plain boxes are the lines of one card or message, not paragraphs."""
        before, box = previous.box, block.box
        if before.nesting != box.nesting or before.pre or self._grid:
            return False
        if box.nesting and box.nesting[-1].kind != "quote":
            return before.kind != "p" or box.kind != "p"
        if (
            before.heading
            or box.heading
            or before is box
            or before.kind not in _LOOSE
            or box.kind not in _LOOSE
        ):
            return False
        short = len(previous.text) < 120 and len(block.text) < 120
        return short and (before.parent is box.parent or before.parent is box or before is box.parent)

    def _write_code(self, block: Block) -> None:
        previous, text = self._previous, block.text
        fence = "`" * max(3, longest_backticks(text) + 1)
        if previous and previous.box.pre is block.box.pre and len(self._fence) >= len(fence):
            joint = "\n" if self._line_ended or not block.continues else ""
        elif text.isspace():
            return
        else:
            self._begin(block, tight=False)
            self._fence, joint = fence, fence + "\n"
        # A last line break ends the line; it does not add an empty one.
        self._line_ended = text.endswith("\n")
        self._add(joint + text.removesuffix("\n"))
        self._previous = block

    def _close_fence(self) -> None:
        if self._fence:
            self._add("\n" + self._fence)
            self._fence = ""

    def _write_row(self, row: Box, blocks: list[Block]) -> None:
        assert row.table
        grid = self._grids[row.table]
        if grid is not self._grid:
            self._begin(Block(blocks[0].index, row, "", (), False), tight=False)
            self._add(grid.opening())
            self._grid = grid
        if row is not grid.header:
            self._add("\n" + grid.line(row, blocks))
        self._previous = Block(blocks[-1].index, row, "", (), False)

    def _begin(self, block: Block, *, tight: bool) -> None:
        """Writes the gap before a block, and the markers of the lists and quotes that start with it."""
        self._close_fence()
        nesting = block.box.nesting
        before = self._previous.box.nesting if self._previous else ()
        if not nesting:
            self._indent = ""
            self._written.append("" if not self._previous else "\n" if tight else "\n\n")
            self._grid = None
            return
        shared = 0
        while shared < len(nesting) and shared < len(before) and nesting[shared] is before[shared]:
            shared += 1
        markers = [_marker(box) for box in nesting]
        indents = [marker if marker == "> " else " " * len(marker) for marker in markers]
        kept = "".join(indents[:shared])
        if self._previous:
            tight = tight or (not self._grid and _list_goes_on(before, nesting, shared))
            self._written.append("\n" if tight else f"\n{kept.rstrip()}\n")
        self._written.append(kept + "".join(markers[shared:]))
        self._indent = "".join(indents)
        self._grid = None

    def _add(self, text: str) -> None:
        self._written.append(text.replace("\n", "\n" + self._indent) if self._indent else text)


def _marker(box: Box) -> str:
    return "> " if box.kind == "quote" else f"{box.number}. " if box.kind == "numbered" else "- "


def _list_goes_on(before: tuple[Box, ...], nesting: tuple[Box, ...], shared: int) -> bool:
    if shared == len(nesting) or nesting[shared].kind == "quote":
        return False
    item = nesting[shared]
    if shared < len(before):
        return before[shared].kind == item.kind and before[shared].parent is item.parent
    # Only a bullet or the number 1 can interrupt a paragraph.
    return shared > 0 and before[-1].kind != "quote" and (item.kind == "item" or item.number == 1)
