"""The card of a call that waits for "Allow once" or "Deny once"."""

import secrets

from pydantic import BaseModel, Field

from companion.access.policies import Tool


class HeldCall(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    connection: str
    tool: Tool
    handles: list[str]
    query: str | None
    view: str | None
    expires_at: float
    allowed: bool | None = Field(default=None, exclude=True)
