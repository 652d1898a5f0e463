"""Digests of authorization codes and tokens. Each goes when its connection does."""

from typing import NamedTuple

from sqlmodel import Field, Session, SQLModel, col, delete, select, update

from companion.store.database import Database
from companion.store.tables import ConnectionRow

MOST_GENERATIONS = 64


class CodeRow(SQLModel, table=True):
    __tablename__ = "authorization_code"

    connection_id: str = Field(foreign_key="connection.id", ondelete="CASCADE", primary_key=True)
    digest: str
    redirect_uri: str | None
    challenge: str
    issued_at: float


class TokenRow(SQLModel, table=True):
    """One generation of a connection's tokens. Each refresh adds the next."""

    __tablename__ = "token"

    connection_id: str = Field(foreign_key="connection.id", ondelete="CASCADE", primary_key=True)
    generation: int = Field(primary_key=True)
    family_digest: str
    access_digest: str | None  # None once the client has revoked it.
    issued_at: float


class Access(NamedTuple):
    connection_id: str
    origin: str
    issued_at: float


# Each table is cached whole, so that a stranger's guesses cost no query and displace nothing.


def access(database: Database, digest: str) -> Access | None:
    return database.cached("access_tokens", _load_access).get(digest)


def family(database: Database, digest: str) -> list[TokenRow]:
    """The generations still kept, oldest first."""
    return database.cached("token_families", _load_families).get(digest, [])


def code(database: Database, digest: str) -> CodeRow | None:
    codes = database.cached(
        "codes", lambda session: {row.digest: row for row in session.exec(select(CodeRow))}
    )
    return codes.get(digest)


def add_code(database: Database, row: CodeRow) -> None:
    with database.write() as session:
        session.add(row)


def exchange(database: Database, code_digest: str, first: TokenRow) -> bool:
    """Uses the code up and adds the first tokens in one step. False when the code has already gone."""
    with database.write() as session:
        if not session.exec(delete(CodeRow).filter_by(digest=code_digest)).rowcount:
            return False
        session.add(first)
    return True


def add_generation(database: Database, row: TokenRow, forget_before: float) -> bool:
    """False when the connection has gone."""
    with database.write() as session:
        if session.get(ConnectionRow, row.connection_id) is None:
            return False
        session.exec(
            delete(TokenRow)
            .filter_by(connection_id=row.connection_id)
            .where(
                (col(TokenRow.issued_at) < forget_before)
                | (col(TokenRow.generation) <= row.generation - MOST_GENERATIONS)
            )
        )
        session.add(row)
    return True


def revoke_access(database: Database, digest: str) -> None:
    with database.write() as session:
        session.exec(update(TokenRow).filter_by(access_digest=digest).values(access_digest=None))


def _load_access(session: Session) -> dict[str | None, Access]:
    columns = select(TokenRow.access_digest, TokenRow.connection_id, ConnectionRow.origin, TokenRow.issued_at)
    return {row[0]: Access(*row[1:]) for row in session.exec(columns.join_from(TokenRow, ConnectionRow))}


def _load_families(session: Session) -> dict[str, list[TokenRow]]:
    families: dict[str, list[TokenRow]] = {}
    for row in session.exec(select(TokenRow).order_by(col(TokenRow.generation))):
        families.setdefault(row.family_digest, []).append(row)
    return families
