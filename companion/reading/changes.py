"""Which blocks have appeared since an earlier capture."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from companion.reading.page import PAGE_DEPTH, Block, Page


@dataclass
class Baseline:
    """What an earlier read saw, without its text."""

    marks: "array[int]" = field(default_factory=lambda: array("q"))
    complete: bool = False

    def catch_up(self, page: Page) -> None:
        self.marks.extend(map(_mark, page.blocks[len(self.marks) :]))
        self.complete = page.complete


def _mark(block: Block) -> int:
    return hash(block.text)


def appeared(baseline: Baseline, page: Page) -> tuple[list[Block], int]:
    """The new blocks, and where the comparison ends: a read that stopped early says nothing about the rest."""
    old, new = baseline.marks, [_mark(block) for block in page.blocks]
    start = _common_length(old, new)
    tail = _common_length(old[start:][::-1], new[start:][::-1]) if baseline.complete else 0
    unmatched = Counter(old[start : len(old) - tail])
    left = len(old) - tail - start
    fresh, compared = [], start
    for index in range(start, len(new) - tail):
        if not left and not baseline.complete:
            break
        if unmatched[new[index]] > 0:
            unmatched[new[index]] -= 1
            left, compared = left - 1, index + 1
        else:
            fresh.append(index)
    if baseline.complete:
        compared = len(new)
    return _whole_rows(page, [index for index in fresh if index < compared], start), compared


def _common_length(old: Sequence[int], new: Sequence[int]) -> int:
    return next(
        (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )


def _whole_rows(page: Page, fresh: list[int], unchanged: int) -> list[Block]:
    """A changed cell or line means little without the rest of its short row, list item or message."""
    wanted = set(fresh)
    for index in fresh:
        box = page.blocks[index].box
        unit = box.row or (box.nesting[-1] if box.nesting else None)
        # When old messages leave as new ones come, a new one's sender looks like an old line that moved.
        message = box if box.first < index else box.parent
        if not unit and message and message.kind != "log" and message.depth > PAGE_DEPTH:
            unit = message if message.first >= unchanged else None
        if (
            unit
            and unit.end - unit.first <= (40 if box.row else 6)
            and page.size(unit.first, unit.end) <= 600
        ):
            wanted.update(range(unit.first, unit.end))
    return [page.blocks[index] for index in sorted(wanted)]
