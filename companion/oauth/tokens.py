"""Authorization codes, access tokens and rotating refresh tokens.

A connection's tokens form a family with a random name, which only its refresh tokens carry. Each
generation's pair is derived from that name and the companion's key. So a repeated refresh gets the
same successor, and a refresh token of any age is recognised, while the database holds only digests.
"""

import hashlib
import hmac
import re
import secrets
from dataclasses import dataclass
from typing import Any

from companion.access.connections import SCOPE
from companion.clock import Clock
from companion.store import tokens as stored
from companion.store import values
from companion.store.database import Database
from companion.store.tokens import Access, CodeRow, TokenRow

CODE_SECONDS = 300
ACCESS_SECONDS = 3600
GRACE_SECONDS = 120

_REFRESH_TOKEN = re.compile(r"tgr_(?P<family>[0-9a-f]{32})(?P<generation>[0-9a-f]{10})[0-9a-f]{64}")


def digest(secret: str) -> str:
    """Our secrets are random and long, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


@dataclass(frozen=True, repr=False)
class Refresh:
    """A refresh token that we issued, to a connection that still exists."""

    connection_id: str
    family: str
    generation: int
    successor_issued_at: float | None
    reused: bool
    """It was rotated, and longer ago than the grace."""


class Tokens:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def issue_code(self, code: str, connection_id: str, redirect_uri: str | None, challenge: str) -> None:
        row = CodeRow(
            connection_id=connection_id,
            digest=digest(code),
            redirect_uri=redirect_uri,
            challenge=challenge,
            issued_at=self._clock(),
        )
        stored.add_code(self._database, row)

    def find_code(self, code: str) -> CodeRow | None:
        row = stored.code(self._database, digest(code))
        return row if row and self._within(row.issued_at, CODE_SECONDS) else None

    def exchange(self, code: CodeRow) -> dict[str, Any] | None:
        family = secrets.token_hex(16)
        first = self._row(code.connection_id, family, 0)
        if not stored.exchange(self._database, code.digest, first):
            return None
        return self._pair(family, 0, ACCESS_SECONDS)

    def find_access(self, token: str) -> Access | None:
        """Expired or not."""
        return stored.access(self._database, digest(token))

    def has_expired(self, access: Access) -> bool:
        return not self._within(access.issued_at, ACCESS_SECONDS)

    def revoke_access(self, token: str) -> None:
        stored.revoke_access(self._database, digest(token))

    def find_refresh(self, token: str) -> Refresh | None:
        parts = _REFRESH_TOKEN.fullmatch(token)
        if parts is None:
            return None
        family, generation = parts["family"], int(parts["generation"], 16)
        rows = stored.family(self._database, digest(family))
        if not rows or not hmac.compare_digest(token, self._refresh_token(family, generation)):
            return None
        # A token newer than the newest row follows a database that was restored from a backup.
        if generation > rows[-1].generation:
            return None
        successor = next((row.issued_at for row in rows if row.generation == generation + 1), None)
        in_grace = successor is not None and self._within(successor, GRACE_SECONDS)
        reused = generation < rows[-1].generation and not in_grace
        return Refresh(rows[-1].connection_id, family, generation, successor, reused)

    def rotate(self, refresh: Refresh) -> dict[str, Any] | None:
        generation = refresh.generation + 1
        if refresh.successor_issued_at is not None:
            age = max(0, int(self._clock() - refresh.successor_issued_at))
            return self._pair(refresh.family, generation, ACCESS_SECONDS - age)
        row = self._row(refresh.connection_id, refresh.family, generation)
        if not stored.add_generation(self._database, row, forget_before=row.issued_at - ACCESS_SECONDS):
            return None
        return self._pair(refresh.family, generation, ACCESS_SECONDS)

    def _within(self, issued_at: float, seconds: int) -> bool:
        """A clock set back by more than a little ends a lifetime instead of stretching it."""
        return -GRACE_SECONDS <= self._clock() - issued_at <= seconds

    def _row(self, connection_id: str, family: str, generation: int) -> TokenRow:
        return TokenRow(
            connection_id=connection_id,
            generation=generation,
            family_digest=digest(family),
            access_digest=digest(self._access_token(family, generation)),
            issued_at=self._clock(),
        )

    def _pair(self, family: str, generation: int, expires_in: int) -> dict[str, Any]:
        return {
            "token_type": "Bearer",
            "access_token": self._access_token(family, generation),
            "expires_in": expires_in,
            "refresh_token": self._refresh_token(family, generation),
            "scope": SCOPE,
        }

    def _access_token(self, family: str, generation: int) -> str:
        return f"tga_{self._derive('access', family, generation)}"

    def _refresh_token(self, family: str, generation: int) -> str:
        return f"tgr_{family}{generation:010x}{self._derive('refresh', family, generation)}"

    def _derive(self, kind: str, family: str, generation: int) -> str:
        key = values.secret(self._database, "token_key")
        return hmac.digest(key, f"{kind} {family} {generation}".encode(), "sha256").hex()
