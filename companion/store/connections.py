"""Approved connections. Deleting one deletes its tokens."""

from collections.abc import Collection

from sqlmodel import col, delete, select, update

from companion.store.database import Database
from companion.store.tables import ConnectionRow


def get(database: Database, connection_id: str) -> ConnectionRow | None:
    with database.read() as session:
        return session.get(ConnectionRow, connection_id)


def of_browser(database: Database, browser_id: str) -> list[ConnectionRow]:
    query = select(ConnectionRow).filter_by(browser_id=browser_id).order_by(col(ConnectionRow.approved_at))
    return database.cached(("connections", browser_id), lambda session: list(session.exec(query)))


def add(database: Database, connection: ConnectionRow, replacing: Collection[str]) -> None:
    with database.write() as session:
        # Added first, so that the client is never without a connection inside the transaction.
        session.add(connection)
        session.flush()
        session.exec(delete(ConnectionRow).where(col(ConnectionRow.id).in_(replacing)))


def set_policies(database: Database, connection_id: str, policies: dict[str, str]) -> None:
    with database.write() as session:
        session.exec(
            update(ConnectionRow).where(col(ConnectionRow.id) == connection_id).values(policies=policies)
        )


def remove(database: Database, connection_ids: Collection[str]) -> None:
    with database.write() as session:
        session.exec(delete(ConnectionRow).where(col(ConnectionRow.id).in_(connection_ids)))
