"""What can go from inside the content: teasers after the text, and the trappings of each post."""

from collections import Counter

from companion.reading.blocks import Hint, Mark
from companion.reading.furniture import AN_ARTICLE
from companion.reading.page import Block, Box, Page
from companion.reading.weights import Weights

Stretch = tuple[int, int]

FEWEST_TEASER_BLOCKS = 6
FEWEST_POSTS = 3
# A name, and a rank or a time.
AUTHOR_BLOCKS = 2


def trimmings(page: Page, weights: Weights, kept: bytearray) -> list[Stretch]:
    boxes = [
        box for box in page.boxes if box.end - box.first > AUTHOR_BLOCKS and kept[box.first] and not box.table
    ]
    stretches = [(box.first, box.end) for box in boxes if _is_teasers(page, box, weights)]
    cards = [box for box in boxes if box.hints & Hint.AUTHOR and _is_author_card(box, weights)]
    if len(cards) >= FEWEST_POSTS:
        stretches += [(box.first + AUTHOR_BLOCKS, box.end) for box in cards]
    blocks = [block for block in page.blocks if block.spans and kept[block.index] and not block.box.row]
    return stretches + [(block.index, block.index + 1) for block in _repeated_buttons(blocks)]


def _is_teasers(page: Page, box: Box, weights: Weights) -> bool:
    """Cards that lead elsewhere, after the page has had its say."""
    return (
        box.end - box.first >= FEWEST_TEASER_BLOCKS
        and weights.link_density(box) > 0.3
        and weights.share(box) < 0.3
        and weights.prose_before(box) > AN_ARTICLE
        and weights.prose_in(box) < 0.4 * weights.size(box)
        and not weights.is_repeated(box)
        and not any(
            block.box.table or block.box.pre
            for block in page.blocks[box.first : min(box.end, box.first + 50)]
        )
    )


def _is_author_card(box: Box, weights: Weights) -> bool:
    """Beside a post. In a list of people, the cards are the content."""
    post = next((above for above in box.lineage() if weights.size(above) > 1.3 * weights.size(box)), box)
    return (
        not weights.prose_in(box)
        and not weights.holds_title(post)
        and post.kind != "list"
        and weights.prose_in(post) > 0
    )


def _repeated_buttons(blocks: list[Block]) -> list[Block]:
    """Such as the "Reply" under every post."""
    buttons = [
        block
        for block in blocks
        if sum(end - start + 1 for start, end, marks, _ in block.spans if marks & Mark.BUTTON)
        > len(block.text)
    ]
    counts = Counter(block.text for block in buttons)
    return [block for block in buttons if counts[block.text] > 1 and not block.box.heading]
