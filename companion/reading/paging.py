"""Where to end one page of a long text."""

import regex

_GRAPHEME = regex.compile(r"\X")


def cut(text: str, limit: int) -> int:
    """At most `limit`: after a paragraph, line or word when one ends nearby, else between graphemes.

    `text` must start at a grapheme's start. Only a grapheme longer than `limit` is ever split.
    """
    if len(text) <= limit:
        return len(text)
    near = limit - limit // 5
    for ending in ("\n\n", "\n"):
        if (found := text.rfind(ending, near, limit)) >= 0:
            return found + len(ending)
    # A line's start is always a grapheme's start; a space can carry a combining mark.
    start = text.rfind("\n", 0, limit) + 1
    space = text.rfind(" ", near, limit)
    if space >= 0 and text[space + 1].isascii():
        return space + 1
    boundary = start
    for grapheme in _GRAPHEME.finditer(text, start, limit + 1):
        if grapheme.end() <= limit:
            boundary = grapheme.end()
    return boundary or limit
