"""Text as search sees it: without case, accents, typographic variants or invisible characters."""

import re
import unicodedata
from itertools import pairwise

from companion.reading.blocks import Mark
from companion.reading.page import Block

# Accents, Hebrew and Arabic vowel points, the Arabic stretch, joiners and variation selectors. The marks of
# other scripts are letters in their own right.
_IGNORED = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\u00ad\u200b-\u200f\ufe00-\ufe0f]+"
)
_PLAIN = dict(zip("‘’‚ʼ“”„‐‑‒–—−øłđıħ", "''''\"\"\"------oldih", strict=True)) | {"æ": "ae", "œ": "oe"}
_VARIANT = re.compile(f"[{''.join(_PLAIN)}]")


def fold(text: str) -> str:
    """White space is kept, as single spaces."""
    if text.isascii():
        return " ".join(text.lower().split())
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold()))
    composed = unicodedata.normalize("NFC", _VARIANT.sub(lambda match: _PLAIN[match[0]], bare))
    return " ".join(composed.split())


def searchable(block: Block) -> str:
    """Ruby readings move to the end, so that they do not interrupt the sentence."""
    text = block.text
    readings = (
        [(start, end) for start, end, marks, _ in block.spans if marks & Mark.RUBY] if block.spans else None
    )
    if not readings:
        return fold(text)
    edges = [0, *(edge for reading in readings for edge in reading), len(text)]
    pieces = [text[start:end] for start, end in pairwise(edges)]
    return fold("".join(pieces[::2] + pieces[1::2]))
