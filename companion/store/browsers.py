"""Paired browsers, and the one open offer to pair."""

import json
from collections.abc import Collection

from sqlmodel import col, delete, select, update

from companion.store import values
from companion.store.database import Database
from companion.store.tables import BrowserRow, Value

OFFER = "pairing_offer"


def by_id(database: Database) -> dict[str, BrowserRow]:
    oldest_first = select(BrowserRow).order_by(col(BrowserRow.paired_at))
    return database.cached("browsers", lambda session: {row.id: row for row in session.exec(oldest_first)})


def with_key(database: Database, public_key: str) -> BrowserRow | None:
    return next((row for row in by_id(database).values() if row.public_key == public_key), None)


def offer_pairing(database: Database, proof_key: bytes, expires_at: float) -> None:
    values.put(database, OFFER, json.dumps([proof_key.hex(), expires_at]))


def offered_key(database: Database, now: float) -> bytes | None:
    offer = values.get(database, OFFER)
    if offer is None:
        return None
    proof_key, expires_at = json.loads(offer)
    return bytes.fromhex(proof_key) if now < expires_at else None


def accept_pairing(database: Database, proof_key: bytes, browser: BrowserRow) -> bool:
    """Adds the browser and uses the offer up, unless another browser or a newer offer came first."""
    with database.write() as session:
        if offered_key(database, browser.paired_at) != proof_key or with_key(database, browser.public_key):
            return False
        session.exec(delete(Value).where(col(Value.name) == OFFER))
        session.add(browser)
    return True


def replace_key(database: Database, browser_id: str, public_key: str) -> None:
    with database.write() as session:
        session.exec(update(BrowserRow).where(col(BrowserRow.id) == browser_id).values(public_key=public_key))


def remove(database: Database, browser_ids: Collection[str]) -> None:
    """Their connections, tokens and activity go with them."""
    with database.write() as session:
        session.exec(delete(BrowserRow).where(col(BrowserRow.id).in_(browser_ids)))
