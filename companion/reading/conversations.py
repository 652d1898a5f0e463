"""Open dialogs and conversations, which count as content wherever they are on the page."""

from collections.abc import Iterator
from itertools import islice

from companion.reading.blocks import Hint
from companion.reading.page import PAGE_DEPTH, Box, Page
from companion.reading.weights import CLOCK_TIME, Weights

_CHAT_OR_POPUP = Hint.CHAT | Hint.POPUP
# A page that shows more dialogs than this in its flow has lost the styles that kept them closed.
MOST_INLINE_DIALOGS = 2
FEWEST_BLOCKS = 3
MOST_COMPOSERS = 20


def conversations(page: Page, weights: Weights) -> Iterator[Box]:
    named = [box for box in weights.named if box.hints & _CHAT_OR_POPUP or box.kind in ("dialog", "log")]
    dialogs = [box for box in named if box.kind == "dialog"]
    yield from (box for box in dialogs if _is_open(box, few=len(dialogs) <= MOST_INLINE_DIALOGS))
    for box in named:
        if (
            box.hints & Hint.POPUP
            and box.hints & Hint.FLOATING
            and weights.link_density(box) < 0.6
            and _is_open(box, few=False)
        ):
            yield box
        if box.kind == "log" or (box.hints & Hint.CHAT and _may_be_chat(box, weights)):
            yield box
    for note in [note for note in page.notes if note.kind == "composer"][:MOST_COMPOSERS]:
        box = next((box for box in note.box.lineage() if box.end - box.first >= FEWEST_BLOCKS), note.box)
        if _may_be_chat(box, weights) and not box.hints & Hint.COMMENTS and box.kind != "form":
            times = sum(
                bool(CLOCK_TIME.search(block.text)) for block in page.blocks[box.first : box.end][-50:]
            )
            if times > 1 or box.kind == "aside" or box.hints & Hint.FLOATING:
                yield box


def _is_open(dialog: Box, *, few: bool) -> bool:
    """Often it is a wrapper that floats. A request for consent is furniture even when it is open."""
    outer = [box for box in islice(dialog.lineage(), 6) if box.depth > PAGE_DEPTH]
    if any(box.hints & Hint.CONSENT for box in outer):
        return False
    in_menu = any(box.kind in ("header", "nav", "footer") for box in outer)
    return any(box.hints & Hint.FLOATING for box in outer) or (
        few and not in_menu and not dialog.hints & Hint.POPUP
    )


def _may_be_chat(box: Box, weights: Weights) -> bool:
    """Not a menu's link to the messages, nor a wrapper of the whole page."""
    return (
        box.end - box.first > 1
        and weights.link_density(box) < 0.6
        and not weights.holds_main(box)
        and box.depth > PAGE_DEPTH
    )
