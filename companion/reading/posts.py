"""The trappings of each post in a thread. Its sender, its time and its own words are none of them."""

import re
from collections.abc import Iterator

from companion.reading.blocks import Hint
from companion.reading.page import Block, Box, Page
from companion.reading.weights import PARAGRAPH, Stretch, Weights

FEWEST_POSTS = 3
# A name, and a rank or a time.
AUTHOR_BLOCKS = 2
LONGEST_AUTHOR_CARD = 30
LONGEST_STATISTICS = 300

_TIME = re.compile(r"\d:\d\d|\bago\b|\b20\d\d\b")
# One quick test that any statistic passes.
_ABOUT_MEMBER = re.compile(
    r"[\d.,]+k? posts|join|registered|member since|posts|messages|reputation", re.IGNORECASE
)
_STATISTIC = re.compile(r"(joined|registered|member since|join date|posts|messages)(:.*)?", re.IGNORECASE)
_COUNT = re.compile(
    r"[\d.,]+k? posts( \W joined .*)?|(posts|joined|join date|registered|reputation):.+", re.IGNORECASE
)


def trappings(page: Page, weights: Weights, kept: bytearray, blocks: list[Block]) -> list[Stretch]:
    labels = [block for block in blocks if len(block.text) < PARAGRAPH and _ABOUT_MEMBER.match(block.text)]
    spare = [*_counts(labels, weights), *_subjects(blocks), *_echoes(blocks)]
    cards = [
        box
        for box in weights.named
        if box.hints & Hint.AUTHOR and kept[box.first] and _is_author_card(box, weights)
    ]
    if len(cards) >= FEWEST_POSTS:
        details = (block for box in cards for block in page.blocks[box.first + AUTHOR_BLOCKS : box.end])
        spare += [block for block in details if not _TIME.search(block.text)]
    return _statistics(labels, weights) + [(block.index, block.index + 1) for block in spare]


def _is_author_card(box: Box, weights: Weights) -> bool:
    """Beside a post. In a list of people, the cards are the content."""
    post = next((above for above in box.lineage() if weights.size(above) > 1.3 * weights.size(box)), box)
    return (
        AUTHOR_BLOCKS < box.end - box.first <= LONGEST_AUTHOR_CARD
        and not box.table
        and not weights.prose_in(box)
        and not weights.holds_title(post)
        and post.kind != "list"
        and weights.prose_in(post) > 0
    )


def _statistics(labels: list[Block], weights: Weights) -> list[Stretch]:
    """The boxes beside posts that open with "Joined" or "Posts: 710"."""
    found = []
    for block in labels:
        if block.box.first == block.index and _STATISTIC.fullmatch(block.text):
            box = block.widest_box()
            if weights.size(box) < LONGEST_STATISTICS and not weights.prose_in(box) and weights.in_post(box):
                found.append((box.first, box.end))
    return found if len(found) >= FEWEST_POSTS else []


def _counts(labels: list[Block], weights: Weights) -> list[Block]:
    """The same statistics as lines among others."""
    found = [block for block in labels if _COUNT.fullmatch(block.text) and weights.in_post(block.box)]
    return found if len(found) >= FEWEST_POSTS else []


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
