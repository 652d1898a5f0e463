"""Tables for browsers and what belongs to them. None holds page text, a title, a page's URL or a query."""

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel


class Value(SQLModel, table=True):
    name: str = Field(primary_key=True)
    text: str


class BrowserRow(SQLModel, table=True):
    __tablename__ = "browser"

    id: str = Field(primary_key=True)
    name: str
    public_key: str = Field(unique=True)
    trusted: bool
    paired_at: float


class ConnectionRow(SQLModel, table=True):
    """One approval of one client by one browser."""

    __tablename__ = "connection"

    id: str = Field(primary_key=True)
    browser_id: str = Field(foreign_key="browser.id", ondelete="CASCADE", index=True)
    client_id: str
    name: str
    callback: str  # The callback's origin.
    origin: str  # Our own origin, at which the client signed in.
    policies: dict[str, str] = Field(sa_type=JSON)
    approved_at: float


class ActivityRow(SQLModel, table=True):
    __tablename__ = "activity"

    id: int | None = Field(default=None, primary_key=True)
    browser_id: str = Field(foreign_key="browser.id", ondelete="CASCADE", index=True)
    at: float
    client: str
    tool: str
    outcome: str
    characters: int
    pages: int
