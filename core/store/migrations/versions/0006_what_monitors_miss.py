"""What a monitor needs to report all that it left out, and to keep Langfuse up to date."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for name in ("traces_known_from", "langfuse_waits_until", "expired_until"):
        op.add_column("monitor", sa.Column(name, sa.DateTime(timezone=True), nullable=True))
    op.add_column("inbox_file", sa.Column("upload_id", sa.Integer(), nullable=True))
    op.add_column("inbox_file", sa.Column("open_end", sa.String(), nullable=True))
    op.add_column("sent_scores", sa.Column("by_people", sa.String(), nullable=True))
    op.add_column("sent_scores", sa.Column("stamped_at", sa.DateTime(timezone=True), nullable=True))
    op.create_table(
        "missed_dialog",
        sa.Column("monitor_id", sa.Integer(), nullable=False),
        sa.Column("dialog_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["dialog_id"],
            ["dialog.id"],
            name=op.f("fk_missed_dialog_dialog_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["monitor_id"],
            ["monitor.id"],
            name=op.f("fk_missed_dialog_monitor_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("monitor_id", "dialog_id", name=op.f("pk_missed_dialog")),
    )
    op.create_index(op.f("ix_missed_dialog_dialog_id"), "missed_dialog", ["dialog_id"])
