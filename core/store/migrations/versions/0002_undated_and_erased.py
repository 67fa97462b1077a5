"""Dialogs may have no date, and erased ones are remembered by their fingerprints."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # A date that a person picked cannot be told from the day of the upload, so all are kept.
    op.add_column(
        "dialog", sa.Column("dated", sa.Boolean(), nullable=False, server_default=sa.true())
    )
    op.add_column(
        "upload_dialog",
        sa.Column("gave_date", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.add_column("upload", sa.Column("kept_out", sa.Integer(), nullable=False, server_default="0"))
    op.create_table(
        "erasure",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("way", sa.String(), nullable=False),
        sa.Column("author", sa.String(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_erasure"),
    )
    op.create_table(
        "erased_dialog",
        sa.Column("erasure_id", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("id_key", sa.String(), nullable=True),
        sa.Column("opening_key", sa.String(), nullable=False),
        sa.Column("started_at", sa.BigInteger(), nullable=True),
        sa.Column("messages", sa.String(), nullable=False),
        sa.Column("own_words", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["erasure_id"], ["erasure.id"], name="fk_erased_dialog_erasure_id"),
        sa.PrimaryKeyConstraint("erasure_id", "position", name="pk_erased_dialog"),
    )
    op.create_index("ix_erased_dialog_id_key", "erased_dialog", ["id_key"])
    op.create_index("ix_erased_dialog_opening_key", "erased_dialog", ["opening_key"])
    op.create_table(
        "joined_dialog",
        sa.Column("dialog_id", sa.Integer(), nullable=False),
        sa.Column("whole_id", sa.Integer(), nullable=False),
        sa.Column("upload_id", sa.Integer(), nullable=False),
        *(
            sa.ForeignKeyConstraint(
                [column], [f"{table}.id"], name=f"fk_joined_dialog_{column}", ondelete="CASCADE"
            )
            for column, table in [
                ("dialog_id", "dialog"),
                ("whole_id", "dialog"),
                ("upload_id", "upload"),
            ]
        ),
        sa.PrimaryKeyConstraint("dialog_id", name="pk_joined_dialog"),
    )
    op.create_index("ix_joined_dialog_whole_id", "joined_dialog", ["whole_id"])
    op.create_index("ix_joined_dialog_upload_id", "joined_dialog", ["upload_id"])
