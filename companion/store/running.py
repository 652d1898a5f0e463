"""How commands learn about a running companion: a lock that it holds, and a note that it keeps current."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel

from companion.errors import SetupError
from companion.store import values
from companion.store.database import Database

NOTE = "running"


class Running(BaseModel):
    port: int
    link_port: int
    public_url: str | None
    linked: list[str] = []  # Ids of the browsers whose link is up.


def _lock(database: Database) -> BaseFileLock:
    return FileLock(database.path.with_name("serve.lock"), mode=0o600)


@contextmanager
def claim(database: Database) -> Iterator[None]:
    """Makes this process the folder's only companion. The system frees the lock however it ends."""
    lock = _lock(database)
    try:
        lock.acquire(timeout=0.5)  # `current` holds it for an instant.
    except Timeout:
        raise SetupError(
            f"A companion is already running on {database.path.parent}. Stop it, or set TABGRANT_HOME."
        ) from None
    try:
        values.remove(database, NOTE)
        yield
    finally:
        lock.release()


def announce(database: Database, running: Running) -> None:
    values.put(database, NOTE, running.model_dump_json())


def current(database: Database) -> Running | None:
    """None when no companion runs on this folder."""
    try:
        with _lock(database).acquire(blocking=False):
            return None
    except Timeout:
        note = values.get(database, NOTE)
        return Running.model_validate_json(note) if note else None
