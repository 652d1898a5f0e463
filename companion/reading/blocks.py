"""What the page script is asked for, and what it answers.

A capture is a tree of boxes (the page's block-level elements, reduced to fixed kinds) and a sequence of
blocks (runs of visible text, each in one box). Both travel as tuples, and a long capture in several parts.
"""

from enum import StrEnum
from typing import Annotated, Final, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, model_validator


class View(StrEnum):
    MAIN = "main"
    FULL = "full"
    OUTLINE = "outline"
    SELECTION = "selection"
    CONTROLS = "controls"
    CHANGES = "changes"


class Mark:
    """Bits of a span. Plain integers, because enum flags are slow in loops over every block."""

    LINK: Final = 1
    CODE: Final = 2
    STRUCK: Final = 4
    RAISED: Final = 8
    LOWERED: Final = 16
    BUTTON: Final = 32
    RUBY: Final = 64


class Hint:
    """Bits of a box: what its names suggest. The names themselves never leave the page."""

    NAVIGATION: Final = 1
    HEADER: Final = 2
    FOOTER: Final = 4
    SIDEBAR: Final = 8
    PROMOTION: Final = 16
    CONSENT: Final = 32
    COMMENTS: Final = 64
    RELATED: Final = 128
    TOOLS: Final = 256
    BYLINE: Final = 512
    POPUP: Final = 1024
    CONTENT: Final = 2048
    CHAT: Final = 4096
    FLOATING: Final = 8192
    AUTHOR: Final = 16384
    FILTERS: Final = 32768
    SMALL_PRINT: Final = 65536
    SPOKEN: Final = 131072


Kind = Literal[
    "box", "p", "h1", "h2", "h3", "h4", "h5", "h6", "list", "item", "numbered", "quote", "pre",
    "table", "row", "cell", "head", "main", "article", "nav", "aside", "header", "footer", "form",
    "dialog", "log", "frame",
]  # fmt: skip
NoteKind = Literal[
    "other_site_frame", "navigated_frame", "collapsed", "clipped", "covered", "canvas", "embedded", "not_yet_shown", "limit",
    "editable", "composer",
]  # fmt: skip
ControlKind = Literal["link", "button", "field", "password", "checkbox", "radio", "select", "file", "slider"]
Mode = Literal["text", "selection", "controls", "confirm"]

# Start and end in code points, marks, and the cleaned URL if links were asked for.
Span = tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt, str]
# Parent (-1 for the first box), kind, hints, an item's number or a cell's column span, a cell's row span.
WireBox = tuple[Annotated[int, Field(ge=-1)], Kind, NonNegativeInt, NonNegativeInt, NonNegativeInt]
# Box, text, spans, and whether the text carries on a block that was too long to send whole.
WireBlock = tuple[NonNegativeInt, Annotated[str, Field(min_length=1)], tuple[Span, ...], bool]
# Box, kind, and a visible label or a host.
WireNote = tuple[NonNegativeInt, NoteKind, str]
# Kind, visible label, URL.
Control = tuple[ControlKind, str, str]


class CaptureRequest(BaseModel):
    """Part 0 starts a capture. Asking for the latest part again repeats it, so a lost answer loses no text."""

    model_config = ConfigDict(frozen=True)

    mode: Mode = "text"
    id: str = ""
    part: int = 0
    characters: int = 0
    # The size of the next part, when this call is sure to ask for it. The page starts on it while we parse.
    ahead: int = 0
    links: bool = False


class CapturePart(BaseModel):
    # Pydantic would keep short strings in a cache of its own, past the end of the grant.
    model_config = ConfigDict(cache_strings=False)

    # "lost": the page changed under the capture, or no longer holds it.
    state: Literal["done", "more", "lost"]
    first_box: NonNegativeInt = 0
    boxes: list[WireBox] = []
    blocks: list[WireBlock] = []
    notes: list[WireNote] = []
    controls: list[Control] = []

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        for index, box in enumerate(self.boxes, self.first_box):
            if box[0] >= index or (box[0] < 0 < index):
                raise ValueError("a box must follow its parent")
        known = self.first_box + len(self.boxes)
        if any(block[0] >= known for block in self.blocks) or any(note[0] >= known for note in self.notes):
            raise ValueError("a block or note names an unknown box")
        return self
