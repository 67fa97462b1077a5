"""Counts of wrong passwords, which outlast a restart."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "wrong_password",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=True),
        sa.Column("name_digest", sa.String(), nullable=True),
        sa.Column("address_digest", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_wrong_password")),
    )
    for column in ("account_id", "name_digest", "address_digest", "at"):
        op.create_index(op.f(f"ix_wrong_password_{column}"), "wrong_password", [column])
