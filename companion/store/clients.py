"""Clients that the person has approved at least once. They are never expired."""

from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel, select

from companion.store.database import Database


class ClientRow(SQLModel, table=True):
    __tablename__ = "client"

    id: str = Field(primary_key=True)
    record: dict[str, Any] = Field(sa_type=JSON)


class KeptPoliciesRow(SQLModel, table=True):
    """The policies of a client that signed itself out, until it signs in again."""

    __tablename__ = "kept_policies"

    browser_id: str = Field(foreign_key="browser.id", ondelete="CASCADE", primary_key=True)
    client_id: str = Field(primary_key=True)
    policies: dict[str, str] = Field(sa_type=JSON)


def get(database: Database, client_id: str) -> dict[str, Any] | None:
    # All under one cache key, so that a stranger's ids cost no query and displace nothing.
    records = database.cached(
        "clients", lambda session: {row.id: row.record for row in session.exec(select(ClientRow))}
    )
    return records.get(client_id)


def put(database: Database, client_id: str, record: dict[str, Any]) -> None:
    if get(database, client_id) != record:
        with database.write() as session:
            session.merge(ClientRow(id=client_id, record=record))


def kept_policies(database: Database, browser_id: str, client_id: str) -> dict[str, str]:
    with database.read() as session:
        row = session.get(KeptPoliciesRow, (browser_id, client_id))
    return row.policies if row else {}


def keep_policies(database: Database, browser_id: str, client_id: str, policies: dict[str, str]) -> None:
    with database.write() as session:
        session.merge(KeptPoliciesRow(browser_id=browser_id, client_id=client_id, policies=policies))


def drop_policies(database: Database, browser_id: str, client_id: str) -> None:
    with database.write() as session:
        if row := session.get(KeptPoliciesRow, (browser_id, client_id)):
            session.delete(row)
