"""Pairing tokens: `tg1-`, the link port, and 24 random bytes."""

import hashlib
import secrets

from companion.store import browsers
from companion.store.database import Database

TOKEN_SECONDS = 10 * 60


def new_token(database: Database, link_port: int, now: float) -> str:
    """Voids the previous token. Only a hash is stored, and that hash keys the proofs."""
    secret = secrets.token_bytes(24)
    browsers.offer_pairing(database, hashlib.sha256(secret).digest(), now + TOKEN_SECONDS)
    return f"tg1-{link_port}-{secret.hex()}"
