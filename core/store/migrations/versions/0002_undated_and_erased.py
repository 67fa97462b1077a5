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
