"""Browsers, connections, activity and single values."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _browser_id() -> sa.Column[str]:
    return sa.Column(
        "browser_id", sa.String, sa.ForeignKey("browser.id", ondelete="CASCADE"), nullable=False, index=True
    )


def upgrade() -> None:
    op.create_table(
        "value",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("text", sa.String, nullable=False),
    )
    op.create_table(
        "browser",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("public_key", sa.String, nullable=False, unique=True),
        sa.Column("trusted", sa.Boolean, nullable=False),
        sa.Column("paired_at", sa.Float, nullable=False),
    )
    op.create_table(
        "connection",
        sa.Column("id", sa.String, primary_key=True),
        _browser_id(),
        sa.Column("client_id", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("callback", sa.String, nullable=False),
        sa.Column("origin", sa.String, nullable=False),
        sa.Column("policies", sa.JSON, nullable=False),
        sa.Column("approved_at", sa.Float, nullable=False),
    )
    op.create_table(
        "activity",
        sa.Column("id", sa.Integer, primary_key=True),
        _browser_id(),
        sa.Column("at", sa.Float, nullable=False),
        sa.Column("client", sa.String, nullable=False),
        sa.Column("tool", sa.String, nullable=False),
        sa.Column("outcome", sa.String, nullable=False),
        sa.Column("characters", sa.Integer, nullable=False),
        sa.Column("pages", sa.Integer, nullable=False),
    )
