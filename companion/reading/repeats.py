"""Long passages that several tabs of one answer share, such as an employer's boilerplate or a site's docked chat."""

import re
from collections import Counter

from companion.reading.paging import cut

SHORTEST_REPEAT = 240
LONGEST_OPENING = 48

# A table holds the facts that are being compared, so it stays beside its own page.
_TABLE = re.compile(r"^[ >]*\|", re.MULTILINE)
_BEFORE_MARKUP = re.compile(r"[^\n\[`~\\]*")


def without_repeats(texts: dict[str, str]) -> dict[str, str]:
    """Each handle's Markdown, with a passage that an earlier tab holds word for word cut to its opening words."""
    holders: dict[str, str] = {}
    shortened = {}
    for handle, text in texts.items():
        # Code stays as it is, and from its first fence on, a blank line may be part of it.
        prose, fence, rest = text.partition("```")
        passages = prose.split("\n\n")
        whole = passages[:-1] if fence else passages
        openings = {passage: _opening(passage) for passage in whole if _may_be_shortened(passage)}
        uses = Counter(openings.values())
        written = [
            f"{openings[passage]}… [as in tab {holders[passage]}]" if passage in holders else passage
            for passage in whole
        ]
        shortened[handle] = "\n\n".join(written + passages[len(whole) :]) + fence + rest
        # The opening words must say which passage is meant.
        holders = {
            passage: handle
            for passage, opening in openings.items()
            if len(opening) > 8 and uses[opening] == 1
        } | holders
    return shortened


def _may_be_shortened(passage: str) -> bool:
    return len(passage) >= SHORTEST_REPEAT and not _TABLE.search(passage)


def _opening(passage: str) -> str:
    line = _BEFORE_MARKUP.findall(passage, 0, LONGEST_OPENING + 1)[0]
    return str(line[: cut(line, LONGEST_OPENING)].rstrip())
