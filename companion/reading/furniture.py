"""Recognises site furniture by what a box says it is, weighed against what it holds."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache

from companion.reading.blocks import Hint
from companion.reading.page import PAGE_DEPTH, Box, Page
from companion.reading.weights import AN_ARTICLE, SOME_PROSE, Stretch, Weights

LANDMARK_KINDS = {
    "nav": "navigation",
    "aside": "sidebar",
    "header": "header",
    "footer": "footer",
    "form": "form",
}
_CONTENT_KINDS = frozenset({"main", "article", "item", "log"})
# In order of precedence.
_HINTED = {
    Hint.CONSENT: "consent",
    Hint.BYLINE: "byline",
    Hint.COMMENTS: "comments",
    Hint.RELATED: "related",
    Hint.PROMOTION: "promotion",
    Hint.FOOTER | Hint.SMALL_PRINT: "footer",
    Hint.NAVIGATION: "navigation",
    Hint.SIDEBAR: "sidebar",
    Hint.POPUP: "popup",
    Hint.HEADER: "header",
    Hint.TOOLS | Hint.FILTERS | Hint.SPOKEN: "tools",
}
_ANY_HINT = sum(_HINTED)
_NEVER_THE_TEXT = ("consent", "popup", "byline")
_PAY = re.compile(r"[$€£] ?\d{1,3}([.,]?\d{3}|k|[.,]\d\d)", re.IGNORECASE)

# Shares of the page's text above which a box is the page, whatever it is called.
MOST_OF_PAGE = 0.6
LARGEST_EXTRA = 0.4
LARGEST_TOOL = 0.25
LARGEST_TITLED = 0.15
LARGEST_ADVERT = 0.05
# Blocks.
LONGEST_BANNER = 3
SHORTEST_SITE_FOOTER = 6


class Within(IntEnum):
    """Inside content, "header" and "footer" mean the article's or the message's own."""

    PAGE = 0
    CONTENT = 1
    ITEM = 2


def named_kind(box: Box) -> str | None:
    """What the box claims to be, if that is not content."""
    if box.kind in LANDMARK_KINDS and not box.hints & (Hint.BYLINE | Hint.CONSENT):
        return LANDMARK_KINDS[box.kind]
    return _hinted_kind(box.hints & _ANY_HINT)


@cache
def _hinted_kind(hints: int) -> str | None:
    return next((kind for hint, kind in _HINTED.items() if hints & hint), None)


def find_furniture(page: Page, weights: Weights) -> list[Box]:
    """The outermost boxes, in page order."""
    found: list[Box] = []
    dropped_until = 0
    # Where each box around this one ends, and what it puts its children within.
    around = [(len(page.blocks), Within.PAGE)]
    for box in weights.named:
        if box.end <= dropped_until:
            continue
        while box.first >= around[-1][0]:
            around.pop()
        within = around[-1][1]
        kind = named_kind(box)
        if kind and box.depth > PAGE_DEPTH and _is_furniture(box, kind, weights, within):
            found.append(box)
            dropped_until = box.end
        elif box.children and within < Within.ITEM and box.kind in _CONTENT_KINDS:
            around.append((box.end, Within.ITEM if weights.is_repeated(box) else Within.CONTENT))
    return found


def _is_furniture(box: Box, kind: str, weights: Weights, within: Within) -> bool:
    if box.heading or box.pre or box.row or weights.holds_main(box):
        return False
    share = weights.share(box)
    if weights.holds_title(box) and (within or share > LARGEST_TITLED):
        return False
    if kind == "comments":
        # Under an article they are an appendix; under a short post they are the page.
        return (
            within < Within.ITEM and not weights.is_repeated(box) and weights.prose_before(box) > AN_ARTICLE
        )
    prose_before = weights.prose_before(box)
    is_outside = box.kind in ("nav", "footer") if weights.main else box.kind == "footer" and prose_before > 0
    if share > MOST_OF_PAGE and not is_outside:
        return False
    is_early = prose_before <= SOME_PROSE
    # The first text after the title is what the page is for, whatever its class names say.
    if is_early and box.kind not in LANDMARK_KINDS and kind not in _NEVER_THE_TEXT and weights.is_text(box):
        return False
    opens_page = is_early and not weights.main and weights.follows_title(box)
    match kind:
        case "header":
            return not within and not weights.follows_title(box)
        case "footer" if within is Within.CONTENT and not is_early and _is_small_print(box, weights):
            return True
        case "footer":
            return not within or weights.link_density(box) > 0.75
        case "sidebar" if within and any(block.box.pre for block in weights.opening(box)):
            # A reference sets its examples beside the text.
            return False
        case "sidebar":
            return within < Within.ITEM and not (within and box.kind == "aside" and weights.is_a_note(box))
        case "popup":
            return not (within and box.hints & Hint.CONTENT)
        case "form":
            return share < LARGEST_TOOL and not (opens_page or (within and weights.follows_title(box)))
        case "tools" if box.hints & Hint.SPOKEN:
            # It shows only where the style that hides it is missing.
            return share < LARGEST_ADVERT
        case "tools":
            return share < LARGEST_TOOL and (
                not within or weights.link_density(box) > 0.3 or _is_filters(box, weights, within)
            )
        case "navigation" if box.kind != "nav":
            return not weights.is_listing(box) and not weights.is_text(box)
        case "byline" if weights.subject:
            # A mail's signature says how to reach its sender.
            return False
        case "byline":
            return share < LARGEST_TOOL and (within is Within.ITEM or not is_early)
        case "related":
            return share < LARGEST_EXTRA and not weights.is_repeated(box) and not is_early
        case "promotion":
            # After the title, a large "promoted" box is more often the listing itself than an advert.
            largest = LARGEST_ADVERT if weights.follows_title(box) else LARGEST_EXTRA
            return share < largest and not weights.is_repeated(box) and not weights.is_listing(box)
    return True


def _is_small_print(box: Box, weights: Weights) -> bool:
    """Not in a mail, and not the notice that gives a job's pay."""
    return (
        bool(box.hints & Hint.SMALL_PRINT)
        and not weights.subject
        and not any(_PAY.search(block.text) for block in weights.opening(box))
    )


def _is_filters(box: Box, weights: Weights, within: Within) -> bool:
    """The rows of a list are often named after the filters that select them."""
    return (
        bool(box.hints & Hint.FILTERS)
        and within < Within.ITEM
        and not weights.prose_in(box)
        and not weights.is_repeated(box)
    )


def outskirts(furniture: list[Box], weights: Weights, blocks: int) -> Iterator[Stretch]:
    """A banner above the site's header, and closed pop-ups below its footer, where no `main` shuts them out."""
    if weights.main or not weights.title or not furniture:
        return
    top = furniture[0]
    is_header = named_kind(top) in ("header", "navigation") and top.end <= weights.title.first
    if is_header and top.first <= LONGEST_BANNER and not weights.has_time(0, top.first):
        yield 0, top.first
    footer = next((box for box in reversed(furniture) if box.kind == "footer"), None)
    if (
        footer
        and footer.end - footer.first >= SHORTEST_SITE_FOOTER
        and weights.share_of(footer.end, blocks) < LARGEST_EXTRA
        and weights.prose_before(footer) > SOME_PROSE
        and not weights.has_time(footer.end, blocks)
    ):
        yield footer.end, blocks
