"""Sections: ids that find the same heading or region again in a later capture of the same document.

An id is a salted checksum of one block's text, then which of the blocks with that checksum is meant, then, for a
region, the depth of its box. It needs no stored state, and it survives changes elsewhere on the page.
"""

import re
import zlib
from bisect import bisect_right
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from companion.reading.page import HEADING_LEVELS, Block, Box, Page

LANDMARKS = frozenset({"main", "nav", "aside", "footer", "dialog", "log", "frame"})
LARGEST_PASSAGE = 6000
_ID = re.compile(r"([0-9a-f]{7})(?:\.(\d{1,7}))?(?:-(\d{1,5})|(\+))?")


class Headed(NamedTuple):
    first: int
    end: int
    level: int


class Sections:
    """Valid until the page is extended."""

    def __init__(self, page: Page, salt: int) -> None:
        self._page = page
        self._salt = salt
        self._checksums: list[int] = []
        self._occurrences: list[int] = []
        self._seen: Counter[int] = Counter()

    @property
    def leftovers_id(self) -> str:
        """Stands for everything that `main` left out."""
        return f"rest{self._salt & 0xFFFF:04x}"

    def _checksum(self, text: str) -> int:
        return zlib.crc32(text[:200].encode(errors="replace"), self._salt) >> 4

    def _anchor(self, index: int) -> str:
        for block in self._page.blocks[len(self._checksums) : index + 1]:
            checksum = self._checksum(block.text)
            self._checksums.append(checksum)
            self._occurrences.append(self._seen[checksum])
            self._seen[checksum] += 1
        occurrence = self._occurrences[index]
        return f"{self._checksums[index]:07x}" + (f".{occurrence}" if occurrence else "")

    def of_heading(self, section: Headed) -> str:
        return self._anchor(section.first)

    def of_region(self, box: Box) -> str:
        # The longest text is the least likely to be a counter or a clock.
        longest = max(
            self._page.blocks[box.first : min(box.end, box.first + 50)], key=lambda block: len(block.text)
        )
        return f"{self._anchor(longest.index)}-{box.depth}"

    def of_rest(self, index: int) -> str:
        """From a block to the end of the page."""
        return self._anchor(index) + "+"

    def around(self, block: Block) -> tuple[str, str]:
        """The heading that a block stands under, if any, and a section that holds the block."""
        place = bisect_right(self.headed, block.index, key=lambda section: section.first) - 1
        while place >= 0 and self.headed[place].end <= block.index:
            place -= 1
        if place >= 0:
            section = self.headed[place]
            return self._page.blocks[section.first].text, self.of_heading(section)
        region = block.box
        while region.parent and self._page.size(region.parent.first, region.parent.end) <= LARGEST_PASSAGE:
            if region.kind in LANDMARKS:
                break
            region = region.parent
        return "", f"{self._anchor(block.index)}-{region.depth}"

    def locate(self, section: str) -> tuple[int, int] | None:
        """The blocks that an id names, if they are on the page."""
        parsed = _ID.fullmatch(section)
        if not parsed:
            return None
        checksum, occurrence = int(parsed[1], 16), int(parsed[2] or 0)
        blocks = self._page.blocks
        alike = [block for block in blocks if self._checksum(block.text) == checksum]
        if occurrence >= len(alike):
            return None
        block = alike[occurrence]
        if parsed[4]:
            return block.index, len(blocks)
        if parsed[3]:
            return next(
                ((box.first, box.end) for box in block.box.lineage() if box.depth == int(parsed[3])), None
            )
        return next(((each.first, each.end) for each in self.headed if each.first == block.index), None)

    @cached_property
    def headed(self) -> list[Headed]:
        """Each runs to the next heading of its rank in the same landmark, or to that landmark's end."""
        page = self._page
        landmarks: list[Box] = []
        sections: list[Headed] = []
        open_in: dict[Box, list[int]] = {}
        for box in page.boxes:
            landmark = box if box.kind in LANDMARKS or not box.parent else landmarks[box.parent.index]
            landmarks.append(landmark)
            if box.heading is not box or not box.end or (sections and sections[-1].first >= box.first):
                continue
            level, stack = HEADING_LEVELS[box.kind], open_in.setdefault(landmark, [])
            while stack and sections[stack[-1]].level >= level:
                closed = stack.pop()
                sections[closed] = sections[closed]._replace(end=box.first)
            stack.append(len(sections))
            sections.append(Headed(box.first, landmark.end, level))
        return sections
