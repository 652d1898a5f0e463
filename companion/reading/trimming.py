"""What can go from inside the content: teasers after the text, and the trappings of each post."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress

from companion.reading.blocks import Hint, Mark
from companion.reading.furniture import AN_ARTICLE
from companion.reading.page import Block, Box, Page
from companion.reading.weights import PARAGRAPH, Weights

Stretch = tuple[int, int]

FEWEST_TEASER_BLOCKS = 6
FEWEST_POSTS = 3
# A name, and a rank or a time.
AUTHOR_BLOCKS = 2
LONGEST_AUTHOR_CARD = 30
LONGEST_STATISTICS = 300

_TIME = re.compile(r"\d:\d\d|\bago\b|\b20\d\d\b")
_STATISTIC = re.compile(r"(joined|registered|member since|join date|posts|messages)(:.*)?", re.IGNORECASE)
_ACTION = re.compile(
    r"\W*(reply|quote|report( (this \w+|post|abuse))?|share( (this|on|via)( \w+)?)?|tweet|(back to )?top|copy link"
    r"|add to (cart|bag|basket|wish ?list|compare|favou?rites)|quick ?(view|shop|add|look)|skip to .*)\W*",
    re.IGNORECASE,
)


def trimmings(page: Page, weights: Weights, kept: bytearray) -> list[Stretch]:
    boxes = [
        box for box in page.boxes if box.end - box.first > AUTHOR_BLOCKS and kept[box.first] and not box.table
    ]
    stretches = [(box.first, box.end) for box in boxes if _is_teasers(page, box, weights)]
    blocks = [block for block in compress(page.blocks, kept) if not block.box.row and not block.box.pre]
    stretches += _statistics(blocks, weights)
    spare = [*_controls(page, blocks), *_subjects(blocks), *_echoes(blocks)]
    cards = [box for box in boxes if box.hints & Hint.AUTHOR and _is_author_card(box, weights)]
    if len(cards) >= FEWEST_POSTS:
        details = (block for box in cards for block in page.blocks[box.first + AUTHOR_BLOCKS : box.end])
        spare += [block for block in details if not _TIME.search(block.text)]
    return stretches + [(block.index, block.index + 1) for block in spare]


def _is_teasers(page: Page, box: Box, weights: Weights) -> bool:
    """Cards that lead elsewhere, after the page has had its say."""
    return (
        box.end - box.first >= FEWEST_TEASER_BLOCKS
        and weights.prose_before(box) > AN_ARTICLE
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


def _is_author_card(box: Box, weights: Weights) -> bool:
    """Beside a post. In a list of people, the cards are the content."""
    post = next((above for above in box.lineage() if weights.size(above) > 1.3 * weights.size(box)), box)
    return (
        not weights.prose_in(box)
        and box.end - box.first <= LONGEST_AUTHOR_CARD
        and not weights.holds_title(post)
        and post.kind != "list"
        and weights.prose_in(post) > 0
    )


def _statistics(blocks: list[Block], weights: Weights) -> list[Stretch]:
    """The boxes beside posts that open with "Joined" or "Posts: 710"."""
    found = []
    for block in blocks:
        if (
            len(block.text) < PARAGRAPH
            and _STATISTIC.fullmatch(block.text)
            and block.box.first == block.index
        ):
            box = block.box
            while box.parent and box.parent.first == block.index:
                box = box.parent
            if weights.size(box) < LONGEST_STATISTICS and not weights.prose_in(box) and weights.in_post(box):
                found.append((box.first, box.end))
    return found if len(found) >= FEWEST_POSTS else []


def _controls(page: Page, blocks: list[Block]) -> list[Block]:
    """Links such as "Share", and a button that every post has."""
    labels = [
        block for block in blocks if block.spans and len(block.text) < PARAGRAPH and not block.box.heading
    ]
    buttons = Counter(block.text for block in labels if _is_all(block, Mark.BUTTON))
    return [
        block
        for block in labels
        if (buttons.get(block.text, 0) > 1 and _is_all(block, Mark.BUTTON))
        or (_ACTION.fullmatch(block.text) and _is_all(block, Mark.LINK | Mark.BUTTON))
    ]


def _is_all(block: Block, wanted: int) -> bool:
    return sum(end - start + 1 for start, end, marks, _ in block.spans if marks & wanted) > len(block.text)


def _subjects(blocks: list[Block]) -> list[Block]:
    """The same "Re:" above every reply. In a list of threads they differ."""
    subjects = [block for block in blocks if block.box.heading and block.text.startswith("Re: ")]
    is_thread = len(subjects) >= FEWEST_POSTS and len({block.text for block in subjects}) == 1
    return subjects[1:] if is_thread else []


def _echoes(blocks: list[Block]) -> Iterator[Block]:
    """Quotes of earlier posts, but for their first line, which shows what is being answered."""
    said: set[str] = set()
    quoting: set[Box] = set()
    for block in blocks:
        if block.box.nesting and block.text in said:
            quote = next((box for box in block.box.nesting if box.kind == "quote"), None)
            if quote in quoting:
                yield block
            elif quote:
                quoting.add(quote)
        said.add(block.text)
