"""Sections under a heading such as "Similar jobs", which follow once the page has had its say."""

import re

from companion.reading.page import Page
from companion.reading.sections import Headed, Sections
from companion.reading.weights import OPENING, SOME_PROSE, Stretch, Weights

LONGEST_HEADING = 60
LONGEST_INVITATION = 1000
LARGEST_OTHER_GOODS = 0.6

_ELSEWHERE = re.compile(
    r"^(related|similar|recommended|recently viewed|more (from|like|to explore)|read next|keep reading)\b"
    r"|\b(also (like|viewed|bought|enjoy|be interested)|(might|may) like|bought together|related to)\b",
    re.IGNORECASE,
)
_OTHER_GOODS = re.compile(r"\b((related|similar) (items|products)|also (viewed|bought))\b", re.IGNORECASE)
_REVIEWS = re.compile(r"(customer |product |ratings (and|&) )?reviews[\W\d]*", re.IGNORECASE)
_INVITATION = re.compile(
    r"(leave a (reply|comment)|join the (conversation|discussion)|about the authors?|share this.*"
    r"|.*(sign|log) in to (comment|reply)|(subscribe|sign up|join).*(newsletter|mailing list))[\W\d]*",
    re.IGNORECASE,
)


def appendices(page: Page, weights: Weights) -> list[Stretch]:
    # Finding where sections end takes a pass over every box, which most pages can be spared.
    headings = [page.blocks[box.first] for box in weights.headings if box.kind != "h1"]
    named = {each.index for each in headings if len(each.text) <= LONGEST_HEADING and _is_named(each.text)}
    sections = [each for each in Sections(page, 0).headed if each.first in named] if named else []
    extents = [_extent(page, section) for section in sections]
    return [extent for extent in extents if _is_appendix(page, extent, weights)]


def _extent(page: Page, section: Headed) -> Stretch:
    """A section that has a box of its own ends with it, though no heading may follow."""
    box = page.blocks[section.first].widest_box()
    return section.first, min(section.end, box.end) if box.end - box.first >= OPENING else section.end


def _is_named(heading: str) -> bool:
    return bool(
        _ELSEWHERE.search(heading)
        or _OTHER_GOODS.search(heading)
        or _REVIEWS.fullmatch(heading)
        or _INVITATION.fullmatch(heading)
    )


def _is_appendix(page: Page, extent: Stretch, weights: Weights) -> bool:
    heading = page.blocks[extent[0]]
    if _OTHER_GOODS.search(heading.text) and weights.has_figures(*extent):
        # A product may have no prose to wait for.
        return weights.share_of(*extent) < LARGEST_OTHER_GOODS
    if weights.prose_before(heading.box) <= SOME_PROSE:
        return False
    if _INVITATION.fullmatch(heading.text):
        return page.size(*extent) < LONGEST_INVITATION and not weights.has_time(*extent)
    if _REVIEWS.fullmatch(heading.text):
        return not (weights.title and "review" in page.blocks[weights.title.first].text.lower())
    # "Related experience" is part of a posting; what leads elsewhere has links.
    return bool(_ELSEWHERE.search(heading.text)) and page.linked(*extent) > 0.25 * page.size(*extent)
