"""Approved clients, their kept policies, authorization codes and tokens."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _owner(table: str) -> sa.Column[str]:
    return sa.Column(
        f"{table}_id", sa.String, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True
    )


def upgrade() -> None:
    op.create_table(
        "client",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("record", sa.JSON, nullable=False),
    )
    op.create_table(
        "kept_policies",
        _owner("browser"),
        sa.Column("client_id", sa.String, primary_key=True),
        sa.Column("policies", sa.JSON, nullable=False),
    )
    op.create_table(
        "authorization_code",
        _owner("connection"),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("redirect_uri", sa.String),
        sa.Column("challenge", sa.String, nullable=False),
        sa.Column("issued_at", sa.Float, nullable=False),
    )
    op.create_table(
        "token",
        _owner("connection"),
        sa.Column("generation", sa.Integer, primary_key=True),
        sa.Column("family_digest", sa.String, nullable=False),
        sa.Column("access_digest", sa.String),
        sa.Column("issued_at", sa.Float, nullable=False),
    )
