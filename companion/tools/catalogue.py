"""The four tools: their arguments, what a model is told of them, and the work that each asks for."""

import time
from functools import partial
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator, model_validator

from companion.access import listing, reads
from companion.access.document import ReadOptions
from companion.access.passage import Call, Work
from companion.access.policies import Tool
from companion.reading.blocks import View

Handle = Annotated[str, StringConstraints(to_lower=True, max_length=64)]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)

    tool: ClassVar[Tool]
    title: ClassVar[str]
    description: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, given: dict[str, Any]) -> dict[str, Any]:
        # Models often fill an argument that they do not need with null or "".
        return {name: value for name, value in given.items() if value is not None and str(value).strip()}

    def plan(self, connection_id: str) -> tuple[Call, Work]:
        raise NotImplementedError


class ListTabs(Arguments):
    tool = Tool.LIST_TABS
    title = "List shared tabs"
    description = "List the browser tabs that the person has shared. To read them, call read_page directly."

    def plan(self, connection_id: str) -> tuple[Call, Work]:
        return Call(self.tool), listing.list_tabs


class ReadPage(Arguments):
    tool = Tool.READ_PAGE
    title = "Read shared tabs"
    description = (
        "Read the browser tabs that the person has shared, as Markdown. Start here, with no arguments: one call "
        "reads every shared tab. Pass next_cursor as cursor for more, or a section from omitted for a part left out."
    )

    handle: Handle | None = Field(None, description="One tab. Omit for all.")
    view: View = Field(
        View.MAIN,
        description="main: content, dialogs and chats, without menus. full: all visible text. outline: headings with "
        "section ids. selection: what the person highlighted. controls: labels of links, buttons, fields. "
        "changes: what appeared since your last read.",
    )
    section: str | None = Field(None, max_length=64, description="An id from outline, omitted or a match.")
    cursor: str | None = Field(None, max_length=1000, description="next_cursor, to continue that read.")
    max_chars: int = Field(20_000, ge=500, le=reads.MOST_CHARS, description="Divided among the tabs.")
    links: bool = Field(False, description="Include link URLs.")
    wait_seconds: float = Field(0, ge=0, le=30, description="With changes: wait for something new.")

    @field_validator("view", mode="before")
    @classmethod
    def _any_case(cls, view: object) -> object:
        return view.strip().lower() if isinstance(view, str) else view

    def plan(self, connection_id: str) -> tuple[Call, Work]:
        if self.cursor:
            cursor = reads.Cursor.unsealed(self.cursor, connection_id)
            call = Call(self.tool, self.handle or (cursor.handle if cursor else None))
            return call, partial(reads.read_on, cursor=cursor, max_chars=self.max_chars)
        options = ReadOptions(
            view=self.view, section=self.section, links=self.links, wait_seconds=self.wait_seconds
        )
        # A section is page text whatever the view, and the approval card must say what will be returned.
        view = View.FULL if self.section else self.view
        waits = self.wait_seconds if view is View.CHANGES else 0
        work = partial(
            reads.read_pages, options=options, max_chars=self.max_chars, called_at=time.monotonic()
        )
        return Call(self.tool, self.handle, view=view, wait_seconds=waits), work


class FindInPage(Arguments):
    tool = Tool.FIND_IN_PAGE
    title = "Find in shared tabs"
    description = (
        "Find text in shared tabs, ignoring case, accents and spacing. Each match comes with the passages "
        "around it. With no exact match, returns the passages closest to the query's words."
    )

    query: str = Field(max_length=500, description="Literal text, not a pattern.")
    handle: Handle | None = Field(None, description="One tab. Omit for all.")
    max_results: int = Field(10, ge=1, le=50)

    def plan(self, connection_id: str) -> tuple[Call, Work]:
        work = partial(reads.find_in_pages, query=self.query, max_results=self.max_results)
        return Call(self.tool, self.handle, query=self.query), work


class BridgeStatus(Arguments):
    tool = Tool.BRIDGE_STATUS
    title = "Check the link to the browser"
    description = "Whether the browser is connected or paused, how many tabs are shared, and your policies."

    def plan(self, connection_id: str) -> tuple[Call, Work]:
        return Call(self.tool), listing.bridge_status


CATALOGUE: dict[str, type[Arguments]] = {
    each.tool: each for each in (ListTabs, ReadPage, FindInPage, BridgeStatus)
}


def input_schema(arguments: type[Arguments]) -> dict[str, Any]:
    """Pydantic's schema without titles, references and null branches, which cost a model tokens."""
    full = arguments.model_json_schema()
    properties = {}
    for name, field in full["properties"].items():
        target = full.get("$defs", {}).get(field.get("$ref", "").rpartition("/")[2], {})
        merged = target | field.get("anyOf", [{}])[0] | field
        kept = ("type", "enum", "minimum", "maximum", "default", "description")
        properties[name] = {key: merged[key] for key in kept if merged.get(key) is not None}
    required = {"required": full["required"]} if "required" in full else {}
    return {"type": "object", "properties": properties, **required}
