"""Chooses a page's main content: drops the furniture, narrows to where the rest gathers, and keeps conversations."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from operator import mul

from companion.reading.appendices import appendices
from companion.reading.blocks import Hint
from companion.reading.conversations import conversations
from companion.reading.furniture import find_furniture, named_kind, outskirts
from companion.reading.page import PAGE_DEPTH, Block, Box, Page
from companion.reading.trimming import teasers, trimmings
from companion.reading.weights import Stretch, Weights, opens_with_time

# Shares of the text that is left once the furniture has gone.
TRUSTED_MAIN = 0.15
DOMINANT = 0.8
DOMINANT_ARTICLE = 0.5
LONGEST_LEAD_IN = 0.15
# More than this above an h1 is content, such as a question whose answers have headings.
LEAD_IN_CHARACTERS = 750
# Blocks: a subject, a sender, a recipient and a time.
HEAD_OF_MESSAGE = 4


@dataclass(frozen=True)
class Region:
    kind: str
    box: Box


class Content:
    def __init__(self, page: Page) -> None:
        self._page = page
        # One byte for each block.
        self.kept = bytearray(b"\1" * len(page.blocks))
        if not page.blocks:
            return
        self._weights = Weights(page)
        furniture = find_furniture(page, self._weights)
        self._mark_all(((box.first, box.end) for box in furniture), keep=False)
        self._mark_all(outskirts(furniture, self._weights, len(page.blocks)), keep=False)
        self._mark_all(appendices(page, self._weights), keep=False)
        self._values = [0, *accumulate(map(mul, self._weights.values, self.kept))]
        self._keep_only(self._find_root())
        self._mark_all(teasers(page, self._weights, self.kept), keep=False)
        self._mark_all(trimmings(page, self._weights, self.kept), keep=False)
        self._mark_all(((box.first, box.end) for box in conversations(page, self._weights)), keep=True)
        if 1 not in self.kept:
            self._mark(0, len(page.blocks), keep=True)

    def _mark(self, first: int, end: int, *, keep: bool) -> None:
        self.kept[first:end] = bytes([keep]) * max(end - first, 0)

    def _mark_all(self, stretches: Iterable[Stretch], *, keep: bool) -> None:
        covered = 0
        for first, end in sorted(stretches):
            self._mark(max(first, covered), end, keep=keep)
            covered = max(covered, end)

    def _value(self, box: Box) -> float:
        return self._values[box.end] - self._values[box.first]

    def _find_root(self) -> Box:
        weights, root = self._weights, self._page.boxes[0]
        if weights.main and self._value(weights.main) >= TRUSTED_MAIN * self._value(root):
            root = weights.main
            if weights.subject:
                return root
        whole = self._value(root)
        while root.children and root.kind not in ("list", "table"):
            child = max(root.children, key=self._value)
            titled = weights.holds_title(child)
            needed = DOMINANT_ARTICLE if titled and child.kind == "article" else DOMINANT
            if self._value(child) <= needed * whole or not child.children or weights.is_repeated(child):
                break
            # What stands beside the title, such as a table of pay after a long description, belongs to it.
            beside = weights.holds_title(root) if root.depth > PAGE_DEPTH else weights.title in root.children
            if beside and not titled:
                break
            if any(self._goes_with(child, other) for other in root.children if other is not child):
                break
            root = child
        return root

    def _goes_with(self, body: Box, sibling: Box) -> bool:
        """A subject just above the body, or a message that opens with a time, however little it says."""
        opening = self._page.blocks[sibling.first : min(sibling.end, sibling.first + HEAD_OF_MESSAGE)]
        above = 0 < body.first - sibling.first <= HEAD_OF_MESSAGE
        return self._weights.link_density(sibling) < 0.5 and any(
            (above and block.box.heading and self.kept[block.index]) or self._is_timed(block)
            for block in opening
        )

    def _is_timed(self, block: Block) -> bool:
        return bool(self.kept[block.index]) and opens_with_time(block)

    def _keep_only(self, root: Box) -> None:
        title, first = self._weights.title, root.first
        if title and title.first < root.end:
            lead_in = self._values[title.first] - self._values[root.first]
            above = self._page.blocks[max(first, title.first - HEAD_OF_MESSAGE) : title.first]
            is_mail = any(self._is_timed(block) for block in above)
            if lead_in < min(LONGEST_LEAD_IN * self._value(root), LEAD_IN_CHARACTERS) and not is_mail:
                first = title.first
        self._mark(0, first, keep=False)
        self._mark(root.end, len(self.kept), keep=False)

    def left_out(self) -> list[Region]:
        """The largest boxes of which nothing was kept, in page order."""
        regions = []
        kept_before = [0, *accumulate(self.kept)]
        pending = self._page.boxes[:1]
        while pending:
            box = pending.pop()
            kept = kept_before[box.end] - kept_before[box.first]
            if box.end and not kept:
                regions.append(Region(self._kind_of(box), box))
            elif kept < box.end - box.first:
                pending += reversed(box.children)
        return regions

    def _kind_of(self, region: Box) -> str:
        """By the region's own name, or that of the box that holds most of it."""
        weights, box, shape = self._weights, region, None
        while not (kind := named_kind(box)):
            shape = shape or (box.kind if box.kind in ("list", "table") else None)
            box = max(box.children, key=weights.size, default=box)
            if not box.children or weights.size(box) * 2 < weights.size(region):
                return "navigation" if weights.link_density(region) > 0.8 else shape or "text"
        return kind


def region_kind(box: Box) -> str:
    return "conversation" if box.kind == "log" or box.hints & Hint.CHAT else named_kind(box) or box.kind
