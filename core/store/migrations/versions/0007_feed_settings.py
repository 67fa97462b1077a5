"""A monitor's plan holds one feed's own settings, and more is kept of what a feed did not read."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

# For each feed, its settings and what the plan used to call them.
_SETTINGS = {
    "inbox": {"folder": "folder"},
    "api": {},
    "langfuse": {
        "address": "langfuse_address",
        "environment": "langfuse_environment",
        "sends_scores": "sends_scores",
    },
}


def upgrade() -> None:
    op.add_column(
        "inbox_file", sa.Column("warnings", sa.String(), nullable=False, server_default="[]")
    )
    op.add_column(
        "pulled_trace",
        sa.Column("is_unreadable", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    monitor = sa.table("monitor", sa.column("id"), sa.column("plan"))
    for monitor_id, text in op.get_bind().execute(sa.select(monitor)).all():
        plan = json.loads(text)
        flat = {old: plan.pop(old) for names in _SETTINGS.values() for old in names.values()}
        kind = plan["feed"]
        plan["feed"] = {"kind": kind} | {new: flat[old] for new, old in _SETTINGS[kind].items()}
        op.execute(monitor.update().where(monitor.c.id == monitor_id).values(plan=json.dumps(plan)))
