"""Search hits as passages: each with its neighbours, so that a message comes with its sender and the reply."""

from bisect import bisect_left
from dataclasses import dataclass, field

from companion.reading.folding import fold
from companion.reading.listings import Omission, omitted_notes, shorten
from companion.reading.markdown import Markdown
from companion.reading.page import Block, Box, Page
from companion.reading.search import Hit, Search
from companion.reading.sections import LANDMARKS, Sections
from companion.reading.tables import Grid

WINDOW = 600
NEIGHBOUR = 240
ENOUGH_BEFORE, ENOUGH_AFTER = 60, 80
MOST_NEIGHBOURS = 4

INEXACT = "No exact match. These passages are the closest to the query's words."
NOTHING = "No match in the visible text. Try other words, or read_page with view outline."


@dataclass(frozen=True)
class Match:
    text: str
    heading: str
    section: str
    score: float


@dataclass(frozen=True)
class Findings:
    matches: list[Match]
    # Exact matches only. With none, `matches` are ranked passages.
    total: int
    more: bool = False
    omitted: list[Omission] = field(default_factory=list)


def find(page: Page, sections: Sections, query: str, max_results: int) -> Findings:
    search, passages = Search(page), _Passages(page, sections, len(query))
    total, more = 0, False
    for hit in search.exact(query):
        total += 1
        if not more and not passages.shows(hit):
            more = len(passages.matches) == max_results
            if not more:
                passages.add(hit)
    if not total:
        for hit in search.ranked(query, max_results * 3):
            if len(passages.matches) < max_results and not passages.shows(hit):
                passages.add(hit)
    return Findings(passages.matches, total, more, omitted_notes(page.notes))


def merge_findings(found: dict[str, Findings], max_results: int) -> dict[str, object]:
    """Tabs take turns, so that one with many matches cannot crowd out the rest."""
    total = sum(findings.total for findings in found.values())
    offered = [
        ((rank, 0.0) if total else (0, -match.score), handle, match)
        for handle, findings in found.items()
        if findings.total or not total
        for rank, match in enumerate(findings.matches)
    ]
    chosen = sorted(offered, key=lambda offer: offer[0])[:max_results]
    if total:
        order = list(found)
        chosen.sort(key=lambda offer: order.index(offer[1]))
    matches = [
        {"handle": handle, "text": match.text}
        | ({"heading": match.heading} if match.heading else {})
        | {"section": match.section}
        for _, handle, match in chosen
    ]
    result: dict[str, object] = {"matches": matches, "total": total}
    if not total:
        result["hint"] = INEXACT if matches else NOTHING
    elif len(offered) > max_results or any(findings.more for findings in found.values()):
        result["hint"] = "More matches exist. Raise max_results or use a longer query."
    # What could not be searched matters most when nothing was found; a limit always does.
    unsearched = [
        {"handle": handle} | omission
        for handle, findings in found.items()
        for omission in findings.omitted
        if not total or omission["kind"] == "limit"
    ]
    return result | ({"omitted": unsearched[:12]} if unsearched else {})


class _Passages:
    def __init__(self, page: Page, sections: Sections, query_length: int) -> None:
        self.matches: list[Match] = []
        self._page = page
        self._sections = sections
        self._query_length = query_length
        self._grids: dict[Box, Grid] = {}
        # The stretches of each block's folded text that are already the middle of a passage.
        self._shown: dict[int, list[tuple[int, float]]] = {}

    def shows(self, hit: Hit) -> bool:
        stretches = self._shown.get(hit.block, ())
        return any(start <= hit.offset and hit.offset + self._query_length <= end for start, end in stretches)

    def add(self, hit: Hit) -> None:
        blocks = self._page.blocks
        block = blocks[hit.block]
        start, end = self._window(block.text, hit.offset)
        before = self._neighbours(block, -1) if start == 0 else []
        after = self._neighbours(block, 1) if end == len(block.text) else []
        shown_end = len(fold(block.text[:end])) if end < len(block.text) else float("inf")
        self._shown.setdefault(block.index, []).append((len(fold(block.text[:start])), shown_end))
        text = Markdown(self._page, self._grids).write(
            [*reversed(before), _excerpt(block, start, end), *after]
        )
        heading, section = self._sections.around(block)
        self.matches.append(Match(text, shorten(heading, 120), section, hit.score))

    def _window(self, text: str, folded_offset: int) -> tuple[int, int]:
        if len(text) <= WINDOW:
            return 0, len(text)
        offset = bisect_left(range(len(text)), folded_offset, key=lambda end: len(fold(text[:end])))
        return _on_words(text, offset - WINDOW // 3, offset + self._query_length + WINDOW // 2)

    def _neighbours(self, block: Block, step: int) -> list[Block]:
        page, row = self._page, block.box.row
        region = next(box for box in block.box.lineage() if box.kind in LANDMARKS or not box.parent)
        found: list[Block] = []
        size, index = 0, block.index + step
        while region.first <= index < region.end and len(found) < 24:
            other = page.blocks[index]
            nearest = found[-1] if found else block
            # A row or a short list item is shown whole or not at all.
            same_unit = _unit(page, other) is not None and _unit(page, other) is _unit(page, nearest)
            enough = size >= (ENOUGH_AFTER if step > 0 else ENOUGH_BEFORE) or len(found) >= MOST_NEIGHBOURS
            left_own = (
                step < 0 and not row and found and _unit(page, nearest) is _unit(page, block) is not None
            )
            if not same_unit and (enough or left_own or (step > 0 and other.box.heading and found)):
                break
            length = len(other.text)
            start, end = _on_words(
                other.text, *((0, NEIGHBOUR) if step > 0 else (length - NEIGHBOUR, length))
            )
            found.append(_excerpt(other, start, end))
            # What shares the match's own item, such as a sender's name, comes on top of the neighbours.
            size += 0 if same_unit and _unit(page, other) is _unit(page, block) else length
            if step < 0 and other.box.heading and not same_unit:
                break
            index += step
        return found


def _unit(page: Page, block: Block) -> Box | None:
    box = block.box
    unit = box.row or (box.nesting[-1] if box.nesting else box.parent)
    most = 24 if box.row else 5
    return (
        unit
        if unit and unit.end - unit.first <= most and page.size(unit.first, unit.end) <= 2 * WINDOW
        else None
    )


def _on_words(text: str, start: int, end: int) -> tuple[int, int]:
    start, end = max(start, 0), min(end, len(text))
    if start and (space := text.find(" ", start, start + 30)) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", end - 30, end)) > start:
        end = space
    return start, end


def _excerpt(block: Block, start: int, end: int) -> Block:
    if end - start == len(block.text):
        return block
    lead, tail = "…" * (start > 0), "…" * (end < len(block.text))
    shift = len(lead) - start
    spans = tuple(
        (max(first, start) + shift, min(last, end) + shift, marks, url)
        for first, last, marks, url in block.spans
        if first < end and last > start
    )
    return Block(
        block.index, block.box, lead + block.text[start:end] + tail, spans, block.continues and not start
    )
