"""Who wrote in each dialog, audit answers that outlive being taken back, and tries at guidance."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_WITH_AGENTS = sa.text(
    "SELECT id, body FROM dialog JOIN dialog_text ON dialog_id = id "
    "WHERE id > :last AND (speakers & 4) > 0 ORDER BY id LIMIT 2000"
)
_ADD_WRITERS = sa.text(
    "INSERT INTO dialog_field (name, dialog_id, value) VALUES ('@writers', :number, :value)"
)


def upgrade() -> None:
    op.add_column(
        "label", sa.Column("withdrawn", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column(
        "guidance_round",
        sa.Column("retried", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_table(
        "guidance_try",
        sa.Column("criterion_id", sa.Integer(), nullable=False),
        sa.Column("lines_fingerprint", sa.String(), nullable=False),
        sa.Column("question", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["criterion_id"],
            ["criterion.id"],
            name=op.f("fk_guidance_try_criterion_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("criterion_id", "lines_fingerprint", name=op.f("pk_guidance_try")),
    )
    _store_writers(op.get_bind())


def _store_writers(connection: sa.Connection) -> None:
    connection.execute(sa.text("DELETE FROM dialog_field WHERE name = '@writers'"))
    last = 0
    while dialogs := connection.execute(_WITH_AGENTS, {"last": last}).all():
        rows = []
        for number, body in dialogs:
            messages = json.loads(body)["messages"]
            writers = sorted({m.get("author") or "" for m in messages if m["role"] == "agent"})
            if any(writers):
                rows.append({"number": number, "value": json.dumps(writers, ensure_ascii=False)})
        if rows:
            connection.execute(_ADD_WRITERS, rows)
        last = dialogs[-1].id
