"""One block's text as Markdown. Only what could be read as markup is escaped, so ordinary prose is untouched."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from companion.reading.blocks import Mark
from companion.reading.page import Block

# Emphasis needs a closing mark, which cannot follow a space; escaping those alone is enough.
_MARKUP = re.compile(
    r"""[\\`*~_\]<&](?:
        (?<=\\)(?![^\W_]|[ ])
      | (?<=`)
      | (?<=[*~])(?<![ ].)
      | (?<=~)(?=~)
      | (?<=_)(?<![ ].)(?![^\W_])
      | (?<=\])(?=[(:])
      | (?<=<)(?![ ])
      | (?<=&)(?=\#?\w{1,32};)
    )""",
    re.VERBOSE,
)
_LINE_START = re.compile(
    r"^[ ]*(?:\d{1,9}(?=[.)](?:\s|$))|(?=\#{1,6}(?:\s|$)|[>|]|[-+*](?:\s|$)|[-=_*:][-=_*|: ]*$))",
    re.MULTILINE,
)
_MAY_START_MARKUP = frozenset("0123456789#>|-+*=_: ")
_BACKTICKS = re.compile("`+")
_ORDINAL_OR_SIGN = re.compile(r"st|nd|rd|th|er?|re|[ºª®™©°*†‡]+|TM|\[.*\]")
_SUBSCRIPTS = str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋")
_SAFE_IN_URL = "%/:?&=+,;@!$*'[]"
_WRITTEN = Mark.CODE | Mark.STRUCK | Mark.RAISED | Mark.LOWERED


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text) if _MARKUP.search(text) else text


def escape_line_starts(text: str) -> str:
    if text[:1] not in _MAY_START_MARKUP and "\n" not in text:
        return text
    return _LINE_START.sub(r"\g<0>\\", text)


def longest_backticks(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)


def link(label: str, url: str) -> str:
    """`label` is already Markdown, with its brackets escaped."""
    return f"[{label}]({quote(url, safe=_SAFE_IN_URL)})"


def escape_label(text: str) -> str:
    return re.sub(r"(\\.)|[][]", lambda match: match[1] or "\\" + match[0], escape(text))


def inline(block: Block) -> str:
    if not block.spans or not any(marks & _WRITTEN or url for _, _, marks, url in block.spans):
        return escape(block.text)
    text, written, position = block.text, [""], 0
    for start, end, marks, url in _runs(block):
        written.append(escape(text[position:start]))
        piece = _marked(text[start:end], marks, bool(url), following=text[end : end + 1])
        if url:
            if written[-1].endswith("!"):
                written[-1] = written[-1][:-1] + r"\!"
            piece = link(piece, url)
        written.append(piece)
        position = end
    return "".join(written) + escape(text[position:])


def _runs(block: Block) -> Iterator[tuple[int, int, int, str]]:
    """The spans that show in Markdown, with touching ones joined: `a``b` would read as one odd code span."""
    start = end = marks = 0
    url = ""
    for next_start, next_end, next_marks, next_url in block.spans:
        if next_start < end or not (next_marks & _WRITTEN or next_url):
            continue
        if next_start == end and next_marks & _WRITTEN == marks and not url and not next_url:
            end = next_end
            continue
        if end > start:
            yield start, end, marks, url
        start, end, marks, url = next_start, next_end, next_marks & _WRITTEN, next_url
    if end > start:
        yield start, end, marks, url


def _marked(text: str, marks: int, in_link: bool, following: str) -> str:
    if marks & Mark.CODE:
        ticks = "`" * (longest_backticks(text) + 1)
        padding = " " if "`" in (text[:1], text[-1:]) else ""
        piece = ticks + padding + text.replace("\n", " ") + padding + ticks
    else:
        piece = escape_label(text) if in_link else escape(text)
    if marks & Mark.LOWERED and not text.strip("0123456789+-"):
        piece = text.translate(_SUBSCRIPTS)
    elif marks & (Mark.RAISED | Mark.LOWERED) and not _ORDINAL_OR_SIGN.fullmatch(text):
        stands_alone = text.isalnum() and not following.isalnum()
        piece = ("^" if marks & Mark.RAISED else "_") + (piece if stands_alone else f"({piece})")
    return f"~~{piece}~~" if marks & Mark.STRUCK else piece
