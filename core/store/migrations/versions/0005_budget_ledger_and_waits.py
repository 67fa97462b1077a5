"""The ledger of a run's budget, and the waits that providers ask for."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for name in ("budget_used", "budget_used_on_earlier_days"):
        op.add_column("run", sa.Column(name, sa.Float(), nullable=False, server_default="0"))
    for name in ("budget_used_at", "waiting_until"):
        op.add_column("run", sa.Column(name, sa.DateTime(timezone=True), nullable=True))
    op.create_table(
        "budget_share",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("holder", sa.String(), nullable=False),
        sa.Column("taken", sa.Float(), nullable=False),
        sa.Column("reserved", sa.Float(), nullable=False),
        sa.Column("renewed_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"], ["run.id"], name=op.f("fk_budget_share_run_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", "holder", name=op.f("pk_budget_share")),
    )
    op.create_table(
        "provider_wait",
        sa.Column("account", sa.String(), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("account", name=op.f("pk_provider_wait")),
    )
