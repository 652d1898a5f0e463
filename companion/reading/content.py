"""Chooses a page's main content."""

from dataclasses import dataclass

from companion.reading.blocks import Hint
from companion.reading.page import Box, Page

_KINDS = {"nav": "navigation", "aside": "sidebar", "log": "conversation"}


@dataclass(frozen=True)
class Region:
    kind: str
    box: Box
    first: int
    end: int

    @property
    def is_whole_box(self) -> bool:
        return (self.first, self.end) == (self.box.first, self.box.end)


@dataclass(frozen=True)
class Content:
    kept: bytearray
    left_out: list[Region]


def region_kind(box: Box) -> str:
    return _KINDS.get(box.kind, box.kind)


def choose_content(page: Page) -> Content:
    kept, left_out, end = bytearray(b"\1" * len(page.blocks)), [], 0
    for box in page.boxes:
        if box.kind in ("nav", "footer") and not box.hints & Hint.CHAT and box.end and box.first >= end:
            end = box.end
            kept[box.first : end] = bytes(end - box.first)
            left_out.append(Region(region_kind(box), box, box.first, end))
    return Content(kept, left_out)
