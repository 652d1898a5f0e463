"""The stored record of calls: who, which tool, when and with what result, but never of what."""

from collections.abc import Sequence
from typing import Any

from sqlmodel import col, delete, insert, select

from companion.store import browsers
from companion.store.database import Database
from companion.store.tables import ActivityRow

MOST_ROWS = 250  # For each browser: of reads, and again of other calls, which thus cannot push a read out.
READING_TOOLS = ("read_page", "find_in_page")


def append(database: Database, browser_id: str, rows: Sequence[dict[str, Any]]) -> None:
    own = col(ActivityRow.browser_id) == browser_id
    is_read = (
        col(ActivityRow.tool).in_(READING_TOOLS)
        & (col(ActivityRow.outcome) == "ok")
        & (col(ActivityRow.pages) > 0)
    )
    with database.write() as session:
        if browser_id in browsers.by_id(database):
            session.exec(insert(ActivityRow), params=[row | {"browser_id": browser_id} for row in rows])
            for kind in (is_read, ~is_read):
                newest = (
                    select(ActivityRow.id)
                    .where(own, kind)
                    .order_by(col(ActivityRow.id).desc())
                    .limit(MOST_ROWS)
                )
                session.exec(delete(ActivityRow).where(own, kind, col(ActivityRow.id).not_in(newest)))


def newest_first(database: Database, browser_id: str) -> list[dict[str, Any]]:
    query = select(ActivityRow).filter_by(browser_id=browser_id).order_by(col(ActivityRow.id).desc())
    with database.read() as session:
        return [row.model_dump(exclude={"id", "browser_id"}) for row in session.exec(query)]


def clear(database: Database, browser_id: str) -> None:
    with database.write() as session:
        session.exec(delete(ActivityRow).where(col(ActivityRow.browser_id) == browser_id))
