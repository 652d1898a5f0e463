"""Recognises site furniture by what a box says it is, weighed against what it holds."""

import re
from enum import IntEnum

from companion.reading.blocks import Hint
from companion.reading.page import Box, Page
from companion.reading.sections import Headed
from companion.reading.weights import Weights

LANDMARK_KINDS = {
    "nav": "navigation",
    "aside": "sidebar",
    "header": "header",
    "footer": "footer",
    "form": "form",
}
# In order of precedence.
_HINTED = {
    Hint.CONSENT: "consent",
    Hint.BYLINE: "byline",
    Hint.COMMENTS: "comments",
    Hint.RELATED: "related",
    Hint.PROMOTION: "promotion",
    Hint.FOOTER: "footer",
    Hint.NAVIGATION: "navigation",
    Hint.SIDEBAR: "sidebar",
    Hint.POPUP: "popup",
    Hint.HEADER: "header",
    Hint.TOOLS: "tools",
}
_ANY_HINT = sum(_HINTED)
_ELSEWHERE = re.compile(
    r"^(related|similar|recommended|recently viewed|more (from|like)|read next|keep reading)\b"
    r"|\b(also (like|viewed|bought|enjoy|be interested)|(might|may) like|bought together)\b",
    re.IGNORECASE,
)
_REVIEWS = re.compile(
    r"^((customer |product |ratings (and|&) )?reviews|leave a (reply|comment))[\W\d]*$", re.IGNORECASE
)

# Shares of the page's text above which a box is the page, whatever it is called.
MOST_OF_PAGE = 0.6
LARGEST_EXTRA = 0.4
LARGEST_TOOL = 0.25
LARGEST_TITLED = 0.15
LARGEST_ADVERT = 0.05
# Characters of prose after the title that make what follows an appendix.
SOME_PROSE = 200
AN_ARTICLE = 1500


class Within(IntEnum):
    """Inside content, "header" and "footer" mean the article's or the message's own."""

    PAGE = 0
    CONTENT = 1
    ITEM = 2


def named_kind(box: Box) -> str | None:
    """What the box claims to be, if that is not content."""
    if box.kind in LANDMARK_KINDS and not box.hints & (Hint.BYLINE | Hint.CONSENT):
        return LANDMARK_KINDS[box.kind]
    if box.hints & _ANY_HINT:
        return next(kind for hint, kind in _HINTED.items() if box.hints & hint)
    return None


def is_furniture(box: Box, weights: Weights, within: Within) -> bool:
    kind = named_kind(box)
    if kind is None or box.heading or box.pre or box.row or weights.holds_main(box):
        return False
    share = weights.share(box)
    if weights.holds_title(box) and (within or share > LARGEST_TITLED):
        return False
    if kind == "comments":
        # Under an article they are an appendix; under a short post they are the page.
        return (
            within < Within.ITEM and not weights.is_repeated(box) and weights.prose_before(box) > AN_ARTICLE
        )
    if share > MOST_OF_PAGE and not (box.kind in ("nav", "footer") and weights.main):
        return False
    opens_page = not weights.main and weights.follows_title(box) and weights.prose_before(box) <= SOME_PROSE
    match kind:
        case "header":
            return not within and not weights.follows_title(box)
        case "footer":
            return not within or weights.link_density(box) > 0.5
        case "sidebar":
            return within < Within.ITEM and not (within and box.kind == "aside" and weights.is_a_note(box))
        case "popup":
            return not (within and box.hints & Hint.CONTENT)
        case "form":
            return share < LARGEST_TOOL and not (weights.follows_title(box) and (within or opens_page))
        case "tools":
            says_something = within or (opens_page and weights.prose_in(box) > SOME_PROSE)
            return share < LARGEST_TOOL and (not says_something or weights.link_density(box) > 0.3)
        case "navigation" if box.kind != "nav":
            return not weights.is_listing(box)
        case "byline" if weights.subject:
            # A mail's signature says how to reach its sender.
            return False
        case "byline":
            return share < LARGEST_TOOL and (within is Within.ITEM or weights.prose_before(box) > SOME_PROSE)
        case "related":
            return (
                share < LARGEST_EXTRA
                and not weights.is_repeated(box)
                and weights.prose_before(box) > SOME_PROSE
            )
        case "promotion":
            # After the title, a large "promoted" box is more often the listing itself than an advert.
            largest = LARGEST_ADVERT if weights.follows_title(box) else LARGEST_EXTRA
            return share < largest and not weights.is_repeated(box) and not weights.is_listing(box)
    return True


def is_appendix(page: Page, section: Headed, weights: Weights) -> bool:
    """Under a heading such as "Similar jobs", after the page has had its say."""
    heading = page.blocks[section.first]
    if section.level == 1 or len(heading.text) > 60 or weights.prose_before(heading.box) <= SOME_PROSE:
        return False
    if _REVIEWS.search(heading.text):
        return not (weights.title and "review" in page.blocks[weights.title.first].text.lower())
    # "Related experience" is part of a posting; what leads elsewhere has links.
    extent = section.first, section.end
    return bool(_ELSEWHERE.search(heading.text)) and page.linked(*extent) > 0.1 * page.size(*extent)
