"""Brings a database up to this version's tables."""

from pathlib import Path

from sqlalchemy import Connection, Engine, inspect

from companion.errors import SetupError

MIGRATIONS = Path(__file__).parent / "migrations"


def known_revisions() -> list[str]:
    """Each migration's file name starts with its revision."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def upgrade(engine: Engine, path: Path) -> None:
    known = known_revisions()
    with engine.connect() as connection:
        revision = _revision(connection)
        if revision == known[-1]:
            return
        if revision is not None and revision not in known:
            raise SetupError(f"{path} was written by a newer Tabgrant. Upgrade Tabgrant to open it.")

        # Importing alembic costs start-up time and memory, so only a due migration pays for it.
        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        command.upgrade(config, "head")
        connection.commit()


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
