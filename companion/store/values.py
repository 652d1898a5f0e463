"""Single named values: the companion's own keys and remembered choices."""

import secrets

from sqlmodel import col, delete

from companion.store.database import Database
from companion.store.tables import Value


def get(database: Database, name: str) -> str | None:
    row = database.cached(("value", name), lambda session: session.get(Value, name))
    return row.text if row else None


def put(database: Database, name: str, text: str) -> None:
    with database.write() as session:
        session.merge(Value(name=name, text=text))


def remove(database: Database, name: str) -> None:
    with database.write() as session:
        session.exec(delete(Value).where(col(Value.name) == name))


def secret(database: Database, name: str) -> bytes:
    """32 random bytes, made on first use and then kept."""
    text = get(database, name)
    if text is None:
        with database.write() as session:
            text = session.merge(
                session.get(Value, name) or Value(name=name, text=secrets.token_hex(32))
            ).text
    return bytes.fromhex(text)
