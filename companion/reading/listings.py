"""What is said about a page instead of its text: the outline, the controls, and what a read left out."""

from collections.abc import Iterable

from companion.reading.content import Content, Region, region_kind
from companion.reading.inline import escape, escape_label, link
from companion.reading.page import Box, Note, Page
from companion.reading.sections import LANDMARKS, Sections

Omission = dict[str, str]

LONGEST_NAME = 60
MOST_REGIONS = 5
MOST_OF_A_KIND = 6


def shorten(text: str, longest: int = LONGEST_NAME) -> str:
    line = " ".join(text[: longest * 2].split())
    return line if len(line) <= longest else line[: longest - 1].rstrip() + "…"


def outline(page: Page, content: Content, sections: Sections) -> str:
    regions = {box: region_kind(box) for box in page.boxes if box.kind in LANDMARKS and box.end}
    regions |= {region.box: region.kind for region in _largest(page, content.left_out(), 20)}
    entries = []
    for box, kind in regions.items():
        opening = "" if page.blocks[box.first].box.heading else " " + escape(shorten(_opening(page, box), 40))
        entries.append((box.first, box.depth, f"({kind}){opening}", sections.of_region(box), box.end))
    for section in sections.headed:
        block = page.blocks[section.first]
        title = f"{'#' * section.level} {escape(shorten(block.text, 120))}"
        entries.append((section.first, block.box.depth + 1, title, sections.of_heading(section), section.end))
    if not entries and page.blocks:
        entries.append((0, 0, "(page)", sections.of_rest(0), len(page.blocks)))
    return "\n".join(
        f"{title} [section {name}, {page.size(first, end)} chars]"
        for first, _, title, name, end in sorted(entries)
    )


def _opening(page: Page, box: Box) -> str:
    return " ".join(block.text[:80] for block in page.blocks[box.first : min(box.end, box.first + 6)])


def controls(page: Page) -> str:
    lines = []
    for kind, label, url in page.controls:
        name = link(escape_label(shorten(label, 100)), url) if url else escape(shorten(label, 100))
        lines.append(f"- {kind}: {name}" if name else f"- {kind} (no visible label)")
    return "\n".join(lines)


def omitted_regions(page: Page, regions: list[Region], dropped: int, sections: Sections) -> list[Omission]:
    """The largest by name, and one section that fetches them all when they are not all `dropped` blocks."""
    named = _largest(page, regions, MOST_REGIONS)
    omitted = []
    for region in named:
        leading = page.blocks[region.box.first : min(region.box.end, region.box.first + 2)]
        name = next(({"name": shorten(block.text)} for block in leading if block.box.heading), {})
        omitted.append({"kind": region.kind, **name, "section": sections.of_region(region.box)})
    if sum(region.box.end - region.box.first for region in named) < dropped:
        omitted.append({"kind": "other", "section": sections.leftovers_id})
    return omitted


def _largest(page: Page, regions: list[Region], count: int) -> list[Region]:
    largest = sorted(regions, key=lambda region: -page.size(region.box.first, region.box.end))[:count]
    return sorted(largest, key=lambda region: region.box.first)


def omitted_notes(notes: Iterable[Note]) -> list[Omission]:
    names: dict[str, dict[str, None]] = {}
    for note in notes:
        if note.kind != "composer":
            names.setdefault(note.kind, {})[shorten(note.name)] = None
    omitted = []
    for kind, found in names.items():
        listed = list(found)
        if len(listed) > MOST_OF_A_KIND:
            listed[MOST_OF_A_KIND - 1 :] = [f"and {len(listed) - MOST_OF_A_KIND + 1} more"]
        omitted += [{"kind": kind, "name": name} if name else {"kind": kind} for name in listed]
    return omitted
