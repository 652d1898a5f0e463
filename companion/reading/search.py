"""Literal search over a page's blocks, and a ranking by words for when that finds nothing."""

import heapq
import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from companion.reading.folding import fold, searchable
from companion.reading.page import Page

# A run of letters, or a pair of characters from a script that is written without spaces.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_TERM = re.compile(f"(?=([{_UNSPACED}]{{2}}))|([^\\W_{_UNSPACED}]+)")
_MARKDOWN = re.compile(r"\\(?=\W)|~~|[`^|]|<br>|^#+ |^[->] ")
_ENDING = re.compile(r"(?<=[a-z]{4})(ies|ing|ed|es|ly|s|y|e)$")
MOST_TERMS = 16
WINDOW = 8192


@dataclass(frozen=True, slots=True)
class Hit:
    block: int
    # In the block's folded text.
    offset: int
    score: float = 0


class Search:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._folded = [searchable(block) for block in page.blocks]
        gaps = ["" if block.continues and not block.text[0].isspace() else " " for block in page.blocks]
        pieces = [gap + text for gap, text in zip(gaps, self._folded, strict=True)]
        self._starts = [0, *accumulate(map(len, pieces))]
        self._text = "".join(pieces)

    def exact(self, query: str) -> Iterator[Hit]:
        """A query copied from a read may still have its Markdown on."""
        for form in dict.fromkeys((fold(query), fold(_MARKDOWN.sub("", query)))):
            found = False
            for hit in self._occurrences(form):
                found = True
                yield hit
            if found:
                return

    def _occurrences(self, query: str) -> Iterator[Hit]:
        letters = query.replace(" ", "")
        if not letters:
            return
        text, position = self._text, 0
        pattern = re.compile(" ?".join(map(re.escape, letters)))
        # In windows, because one long regex search would keep the interpreter from every other call.
        for edge in range(WINDOW, len(text) + WINDOW, WINDOW):
            end = edge + 2 * len(letters)
            may_match = letters in text[position:end].replace(" ", "")
            while may_match and (match := pattern.search(text, position, end)) and match.start() < edge:
                start, position = match.span()
                # Spacing may differ only between whole words: "java" is not in "Raj Avanti".
                if match[0] != query and (_splits_word(text, start) or _splits_word(text, position)):
                    position = start + 1
                    continue
                block = bisect_right(self._starts, start) - 1
                yield Hit(block, start - self._starts[block])
            position = max(position, edge)

    def ranked(self, query: str, count: int) -> list[Hit]:
        """BM25 over blocks, with each word matched as the start of a word, less its English ending."""
        words = dict.fromkeys(pair or word for pair, word in _TERM.findall(fold(query)))
        terms = list(dict.fromkeys(_ENDING.sub("", word) for word in words))[:MOST_TERMS]
        average = len(self._text) / max(len(self._folded), 1)
        scores: dict[int, float] = {}
        rarest: dict[int, tuple[float, int]] = {}
        for term in terms:
            tail = r"\b" if len(term) < 4 and term.isascii() else ""
            head = rf"(?<![a-z0-9].{{{len(term)}}})" if term.isascii() else ""
            pattern = re.compile(re.escape(term) + head + tail)
            holders = [
                (index, match.start())
                for index, text in enumerate(self._folded)
                if term in text and (match := pattern.search(text))
            ]
            rarity = math.log(1 + (len(self._folded) - len(holders) + 0.5) / (len(holders) + 0.5))
            for index, offset in holders:
                brevity = 2.2 / (1 + 1.2 * (0.75 + 0.25 * len(self._folded[index]) / average))
                scores[index] = scores.get(index, 0) + rarity * brevity * min(len(term), 5)
                rarest[index] = max(rarest.get(index, (0, 0)), (rarity, offset))
        best = heapq.nlargest(count, scores, key=lambda index: (scores[index], -index))
        return [Hit(index, rarest[index][1], scores[index]) for index in best]


def _splits_word(text: str, position: int) -> bool:
    pair = text[max(position - 1, 0) : position + 1]
    return len(pair) == 2 and pair.isalnum() and max(pair) < "\u0e00"
