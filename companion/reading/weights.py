"""Measures of a page's boxes that hold on any site: how much prose, how many links, where the title is."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property
from itertools import accumulate, islice
from operator import sub

from companion.reading.page import Block, Box, Page

# The blocks from one index up to another.
Stretch = tuple[int, int]

PARAGRAPH = 80
LABEL_WEIGHT = 0.3
# Characters of prose after the title that make what follows an appendix.
SOME_PROSE = 200
AN_ARTICLE = 1500
DEEPEST_IN_POST = 12
# Blocks that are enough to tell what a box holds.
OPENING = 12

_PLAIN_KINDS = frozenset({"box", "p", "list", "numbered", "row", "cell"})
CLOCK_TIME = re.compile(r"\d:\d\d\b")
_FIGURE = re.compile(r"\d[.,:]\d\d")


def opens_with_time(block: Block) -> bool:
    return ":" in block.text and bool(CLOCK_TIME.search(block.text, 0, PARAGRAPH))


class Weights:
    def __init__(self, page: Page) -> None:
        self._page = page
        sizes = [len(block.text) for block in page.blocks]
        plain = map(sub, sizes, page.linked_by_block())
        self.prose = [length if length >= PARAGRAPH else 0 for length in plain]
        # Sentences count in full; labels and links count for less, but a listing has little else.
        self.values = [
            prose + (size - prose) * LABEL_WEIGHT for size, prose in zip(sizes, self.prose, strict=True)
        ]
        self._prose = [0, *accumulate(self.prose)]
        self._values = [0, *accumulate(self.values)]
        self._repeats: dict[Box, Counter[tuple[str, int]]] = {}
        # The few boxes that say what they are. Rules search these instead of the whole tree.
        self.named = [box for box in page.boxes if (box.hints or box.kind not in _PLAIN_KINDS) and box.end]
        self.headings = [box for box in self.named if box.heading is box]
        mains = [box for box in self.named if box.kind == "main"]
        self.main = max(mains, key=self.share, default=None)
        if self.main and self.share(self.main) < 0.1:
            self.main = None
        self.title = self._find_title()
        self.subject = self._find_subject(self.main) if self.main else None
        if self.subject and not (self.title and self.title.first < self.subject.first):
            self.title = self.subject

    def _find_subject(self, main: Box) -> Box | None:
        """A lesser heading that opens `main`, as a mail's subject does. Any h1 after it is the mail's own."""
        headings = (block.box.heading for block in self._page.blocks[main.first : main.end])
        box = next(filter(None, headings), None)
        if not box or box.kind == "h1" or self._prose[box.first] > self._prose[main.first]:
            return None
        return box if self.link_density(box) < 0.5 else None

    def _find_title(self) -> Box | None:
        titles = [box for box in self.headings if box.kind == "h1"]
        within = [box for box in titles if self.main and self.main.first <= box.first < self.main.end]
        candidates = within or [box for box in titles if not self.main or box.first < self.main.first]
        # A site's name is a link to its home page.
        return next(
            (box for box in candidates if self.link_density(box) < 0.5),
            within[0] if within else None,
        )

    def size(self, box: Box) -> int:
        return self._page.size(box.first, box.end)

    def share(self, box: Box) -> float:
        return self.share_of(box.first, box.end)

    def share_of(self, first: int, end: int) -> float:
        return (self._values[end] - self._values[first]) / (self._values[-1] or 1)

    def link_density(self, box: Box) -> float:
        return self._page.linked(box.first, box.end) / (self.size(box) or 1)

    def is_a_note(self, box: Box) -> bool:
        """A few lines with hardly a link: a warning, or a job's key facts."""
        return self.link_density(box) < 0.2 and self.size(box) < AN_ARTICLE

    def is_text(self, box: Box) -> bool:
        """After the title, mostly paragraphs with few links, as no menu is."""
        return (
            self.prose_in(box) > max(SOME_PROSE, 0.6 * self.size(box))
            and self.link_density(box) < 0.2
            and self.follows_title(box)
        )

    def is_listing(self, box: Box) -> bool:
        """After the title, links mixed with prices or times."""
        return (
            self.follows_title(box)
            and 0.15 < self.link_density(box) < 0.65
            and self.has_figures(box.first, box.end)
        )

    def has_figures(self, first: int, end: int) -> bool:
        """The blocks are many, and open with several prices or times."""
        opening = self._page.blocks[first : first + OPENING]
        return end - first >= OPENING and sum(bool(_FIGURE.search(block.text)) for block in opening) > 1

    def opening(self, box: Box) -> list[Block]:
        return self._page.blocks[box.first : min(box.end, box.first + OPENING)]

    def has_time(self, first: int, end: int) -> bool:
        """A time of day among the blocks suggests a message."""
        return bisect_left(self._timed, first) < bisect_left(self._timed, end)

    @cached_property
    def _timed(self) -> list[int]:
        return [block.index for block in self._page.blocks if opens_with_time(block)]

    def prose_in(self, box: Box) -> int:
        return self._prose[box.end] - self._prose[box.first]

    def prose_before(self, box: Box) -> int:
        """Between the title and the box."""
        return self._prose[box.first] - self._prose[min(self.title.first, box.first) if self.title else 0]

    def holds_main(self, box: Box) -> bool:
        return _holds(box, self.main)

    def holds_title(self, box: Box) -> bool:
        return _holds(box, self.title)

    def follows_title(self, box: Box) -> bool:
        return self.title is not None and box.first >= self.title.first

    def is_repeated(self, box: Box) -> bool:
        """One of several like siblings, each of more than one block: a post, a card, a row."""
        parent = box.parent
        if parent is None or box.end - box.first < 2 or len(parent.children) < 2:
            return False
        if parent not in self._repeats:
            self._repeats[parent] = Counter(
                (each.kind, each.hints) for each in parent.children if each.end - each.first > 1
            )
        return self._repeats[parent][box.kind, box.hints] >= (2 if box.hints or box.kind != "box" else 4)

    def in_post(self, box: Box) -> bool:
        """Part of one of several like boxes that say more than it does, as a sender and a time are."""
        return any(
            self.is_repeated(above) and (above.kind == "article" or self.prose_in(above) > self.prose_in(box))
            for above in islice(box.lineage(), 1, DEEPEST_IN_POST)
        )


def _holds(box: Box, inner: Box | None) -> bool:
    return inner is not None and box.first <= inner.first < box.end and box.depth <= inner.depth
