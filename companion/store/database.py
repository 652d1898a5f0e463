"""The SQLite database in the data folder, which the companion and the commands share."""

import os
import sqlite3
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

from sqlalchemy import URL, event
from sqlalchemy.exc import DatabaseError, IntegrityError
from sqlmodel import Session, create_engine

from companion.errors import SetupError
from companion.store.schema import upgrade

T = TypeVar("T")

MOST_CACHED = 4096
PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",  # An acknowledged Revoke must survive a power cut.
    "foreign_keys=ON",
    "secure_delete=ON",
)


class StoreError(SetupError):
    """The database could not be read or written. Nothing was changed."""


class Database:
    def __init__(self, home: Path) -> None:
        self.path = home / "tabgrant.sqlite3"
        self._cache: dict[Hashable, object] = {}
        self._cached_version = -1
        with self._explained():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite gives its journal files the mode of the database file.
            os.close(os.open(self.path, os.O_CREAT | os.O_RDWR, 0o600))
            self._engine = create_engine(URL.create("sqlite", database=str(self.path)), hide_parameters=True)
            event.listen(self._engine, "connect", _configure)
            upgrade(self._engine, self.path)
            self._watcher = sqlite3.connect(self.path, check_same_thread=False)

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self._explained(), Session(self._engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, which no other writer can interleave with. Durable on return."""
        with self.read() as session:
            session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session
            session.commit()

    def version(self) -> int:
        """Changes whenever any process commits."""
        with self._explained():
            return cast(int, self._watcher.execute("PRAGMA data_version").fetchone()[0])

    def cached(self, key: Hashable, load: Callable[[Session], T]) -> T:
        """What `load` returns, reused until the next commit. Callers must not change it."""
        version = self.version()
        if version != self._cached_version or len(self._cache) >= MOST_CACHED:
            self._cache, self._cached_version = {}, version
        cache = self._cache
        if key not in cache:
            with self.read() as session:
                cache[key] = load(session)
        return cast(T, cache[key])

    def close(self) -> None:
        self._watcher.close()
        self._engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except (DatabaseError, sqlite3.DatabaseError) as error:
            cause = error.orig if isinstance(error, DatabaseError) else error
            raise StoreError(f"Cannot use {self.path}: {cause}. It was left as it is.") from None
        except OSError as error:
            raise StoreError(f"Cannot use the data folder {self.path.parent}: {error.strerror}.") from None


def _configure(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # Transactions start only where we write BEGIN.
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
