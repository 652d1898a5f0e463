"""Open dialogs and conversations, which count as content wherever they are on the page."""

import re
from collections.abc import Iterator
from itertools import islice

from companion.reading.blocks import Hint
from companion.reading.page import Box, Page
from companion.reading.weights import Weights

_CLOCK_TIME = re.compile(r"\d:\d\d\b")
# A page that shows more dialogs than this in its flow has lost the styles that kept them closed.
MOST_INLINE_DIALOGS = 2
FEWEST_BLOCKS = 3
MOST_COMPOSERS = 20


def conversations(page: Page, weights: Weights) -> Iterator[Box]:
    dialogs = [box for box in page.boxes if box.kind == "dialog" and box.end]
    for box in dialogs:
        is_open = box.hints & Hint.FLOATING or (
            len(dialogs) <= MOST_INLINE_DIALOGS and not box.hints & Hint.POPUP
        )
        outer = list(islice(box.lineage(), 8))
        in_menu = not box.hints & Hint.FLOATING and any(
            each.kind in ("header", "nav", "footer") for each in outer
        )
        asks_consent = any(each.hints & Hint.CONSENT for each in outer if each.depth > 2)
        if is_open and not in_menu and not asks_consent:
            yield box
    for box in page.boxes:
        if box.kind == "log" or (box.hints & Hint.CHAT and _may_be_chat(box, weights)):
            yield box
    for note in [note for note in page.notes if note.kind == "composer"][:MOST_COMPOSERS]:
        box = next((box for box in note.box.lineage() if box.end - box.first >= FEWEST_BLOCKS), note.box)
        if _may_be_chat(box, weights) and not box.hints & Hint.COMMENTS and box.kind != "form":
            times = sum(
                bool(_CLOCK_TIME.search(block.text)) for block in page.blocks[box.first : box.end][-50:]
            )
            if times > 1 or box.kind == "aside" or box.hints & Hint.FLOATING:
                yield box


def _may_be_chat(box: Box, weights: Weights) -> bool:
    """Not a menu's link to the messages, nor a wrapper of the whole page."""
    return (
        box.end - box.first > 1
        and weights.link_density(box) < 0.6
        and not weights.holds_main(box)
        and box.depth > 2
    )
