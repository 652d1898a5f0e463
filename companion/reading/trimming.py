"""What can go from inside the content: teasers after the text, controls, copies, and the trappings of posts."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, islice

from companion.reading.blocks import Mark
from companion.reading.page import Block, Box, Page
from companion.reading.posts import trappings
from companion.reading.weights import AN_ARTICLE, DEEPEST_IN_POST, PARAGRAPH, Stretch, Weights

FEWEST_TEASER_BLOCKS = 6
# A link that is longer than a name, and as near to its copy as the lines of one card are.
SHORTEST_HEADLINE = 25
BLOCKS_IN_CARD = 10

_ACTION = (
    r"reply|(add to )?quote|report( (this \w+|post|abuse))?|share( (this|on|via)( \w+)?)?|tweet|(back to )?top"
    r"|add to (cart|bag|basket|wish ?list|compare|favou?rites)|quick ?(view|shop|add|look)|copy link"
    r"|(learn|read) more|(see|show|view) (less|all)|(shop|buy) now|click to expand|add a comment|(sign|log) ?(in|up)"
    r"|(previous|next)( (page|post|article|thread|slide))?|save|like|follow|permalink|edit|print|close"
)
_ACTIONS = re.compile(rf"\W*(skip to .*|(({_ACTION})\b\W*){{1,6}})", re.IGNORECASE)


def teasers(page: Page, weights: Weights, kept: bytearray) -> list[Stretch]:
    if weights.prose_in(page.boxes[0]) <= AN_ARTICLE:
        return []
    large = [box for box in page.boxes if box.end - box.first >= FEWEST_TEASER_BLOCKS and kept[box.first]]
    return [(box.first, box.end) for box in large if not box.table and _is_teasers(page, box, weights)]


def trimmings(page: Page, weights: Weights, kept: bytearray) -> list[Stretch]:
    blocks = [block for block in compress(page.blocks, kept) if not block.box.row and not block.box.pre]
    spare = [*_controls(blocks, weights), *_copies(blocks, weights)]
    return trappings(page, weights, kept, blocks) + [(block.index, block.index + 1) for block in spare]


def _is_teasers(page: Page, box: Box, weights: Weights) -> bool:
    """Cards that lead elsewhere, after the page has had its say."""
    return (
        weights.prose_before(box) > AN_ARTICLE
        and weights.link_density(box) > 0.3
        and weights.share(box) < 0.3
        and weights.prose_in(box) < 0.4 * weights.size(box)
        and not weights.is_repeated(box)
        and not weights.in_post(box)
        and not any(
            block.box.table or block.box.pre
            for block in page.blocks[box.first : min(box.end, box.first + 50)]
        )
    )


def _controls(blocks: list[Block], weights: Weights) -> Iterator[Block]:
    """Links such as "Share", and a button that every post has."""
    labels = [
        block
        for block in blocks
        if block.spans
        and len(block.text) < PARAGRAPH
        and not block.box.heading
        and _is_all(block, Mark.LINK | Mark.BUTTON)
    ]
    buttons = Counter(block.text for block in labels if _is_all(block, Mark.BUTTON))
    for block in labels:
        is_repeated = buttons.get(block.text, 0) > 1 and _is_all(block, Mark.BUTTON)
        # Chat apps make a button of the sender's name, which a time follows.
        if _ACTIONS.fullmatch(block.text) or (
            is_repeated and not weights.has_time(block.index, block.index + 2)
        ):
            yield block


def _is_all(block: Block, wanted: int) -> bool:
    marked = 0
    for start, end, marks, _ in block.spans:
        if marks & wanted:
            marked += end - start + 1
    return marked > len(block.text)


def _copies(blocks: list[Block], weights: Weights) -> Iterator[Block]:
    """Text repeated for another screen size or a preview. Rows and messages that match lie at one depth."""
    seen: dict[str, Block] = {}
    for block in blocks:
        first = seen.get(block.text, block)
        seen[block.text] = block
        if first.box.depth == block.box.depth:
            continue
        if len(block.text) >= PARAGRAPH:
            if not _is_said_anew(block, first, weights):
                seen[block.text] = first
                yield block
        elif _is_same_link(block, first):
            if not block.box.heading:
                seen[block.text] = first
                yield block
            elif not first.box.heading:
                yield first


def _is_same_link(block: Block, first: Block) -> bool:
    """A card links its picture, its headline and itself to one place."""
    reach = BLOCKS_IN_CARD if len(block.text) > SHORTEST_HEADLINE else 1
    return block.index - first.index <= reach and _is_all(block, Mark.LINK)


def _is_said_anew(block: Block, first: Block, weights: Weights) -> bool:
    """In another message, article or quote, each of which must be whole."""
    return weights.has_time(first.index, block.index) or any(
        box.kind in ("article", "quote") and box.first > first.index
        for box in islice(block.box.lineage(), DEEPEST_IN_POST)
    )
