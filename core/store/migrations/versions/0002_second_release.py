"""All that release 2 stores besides what release 1 did, or stores differently."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_WITH_AGENTS = sa.text(
    "SELECT id, body FROM dialog JOIN dialog_text ON dialog_id = id "
    "WHERE id > :last AND (speakers & 4) > 0 ORDER BY id LIMIT 2000"
)
_ADD_WRITERS = sa.text(
    "INSERT INTO dialog_field (name, dialog_id, value) VALUES ('@writers', :number, :value)"
)
# For each feed, its settings and what the plan used to call them.
_FEED_SETTINGS = {
    "inbox": {"folder": "folder"},
    "api": {},
    "langfuse": {
        "address": "langfuse_address",
        "environment": "langfuse_environment",
        "sends_scores": "sends_scores",
    },
}


def upgrade() -> None:
    _add_undated_joined_and_erased_dialogs()
    _add_blind_answers_and_guidance_tries()
    _add_wrong_passwords()
    _add_budget_ledger_and_waits()
    _add_what_monitors_miss()
    _add_workers_and_turns()
    _store_writers(op.get_bind())
    _nest_feed_settings()
    # An option that was never set, which an erasure wrote out with the rest of a run's request.
    rewritten = sa.text("UPDATE run SET request = replace(request, :option, '')")
    op.execute(rewritten.bindparams(option='"only_errors":false,'))


def _add_undated_joined_and_erased_dialogs() -> None:
    # A date that a person picked cannot be told from the day of the upload, so all are kept.
    op.add_column("dialog", _flag("dated", sa.true()))
    op.add_column("upload_dialog", _flag("gave_date", sa.false()))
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
        _deleted_with("dialog", "joined_dialog", "dialog_id"),
        _deleted_with("dialog", "joined_dialog", "whole_id"),
        _deleted_with("upload", "joined_dialog", "upload_id"),
        sa.PrimaryKeyConstraint("dialog_id", name="pk_joined_dialog"),
    )
    op.create_index("ix_joined_dialog_whole_id", "joined_dialog", ["whole_id"])
    op.create_index("ix_joined_dialog_upload_id", "joined_dialog", ["upload_id"])


def _add_blind_answers_and_guidance_tries() -> None:
    op.add_column("label", _flag("withdrawn", sa.false()))
    op.add_column("guidance_round", _flag("retried", sa.false()))
    op.create_table(
        "guidance_try",
        sa.Column("criterion_id", sa.Integer(), nullable=False),
        sa.Column("lines_fingerprint", sa.String(), nullable=False),
        sa.Column("question", sa.String(), nullable=False),
        _deleted_with("criterion", "guidance_try", "criterion_id"),
        sa.PrimaryKeyConstraint("criterion_id", "lines_fingerprint", name="pk_guidance_try"),
    )


def _add_wrong_passwords() -> None:
    op.create_table(
        "wrong_password",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=True),
        sa.Column("name_digest", sa.String(), nullable=True),
        sa.Column("address_digest", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_wrong_password"),
    )
    for column in ("account_id", "name_digest", "address_digest", "at"):
        op.create_index(f"ix_wrong_password_{column}", "wrong_password", [column])


def _add_budget_ledger_and_waits() -> None:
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
        _deleted_with("run", "budget_share", "run_id"),
        sa.PrimaryKeyConstraint("run_id", "holder", name="pk_budget_share"),
    )
    op.create_table(
        "provider_wait",
        sa.Column("account", sa.String(), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("account", name="pk_provider_wait"),
    )


def _add_what_monitors_miss() -> None:
    op.add_column(
        "inbox_file", sa.Column("warnings", sa.String(), nullable=False, server_default="[]")
    )
    op.add_column("pulled_trace", _flag("is_unreadable", sa.false()))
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
        _deleted_with("dialog", "missed_dialog", "dialog_id"),
        _deleted_with("monitor", "missed_dialog", "monitor_id"),
        sa.PrimaryKeyConstraint("monitor_id", "dialog_id", name="pk_missed_dialog"),
    )
    op.create_index("ix_missed_dialog_dialog_id", "missed_dialog", ["dialog_id"])


def _add_workers_and_turns() -> None:
    op.drop_index("ix_task_run_id_holder_position", "task")
    op.drop_column("task", "holder")
    op.create_index("ix_task_run_id_position", "task", ["run_id", "position"])
    op.create_table(
        "worker",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=True),
        sa.Column("seen_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_worker"),
    )
    # They are found dead in the usual way, which ends the run of a command that was killed.
    op.execute("INSERT INTO worker (id, run_id, seen_at) SELECT id, run_id, 0 FROM presence")
    op.drop_table("presence")
    op.create_table(
        "turn",
        sa.Column("worker_id", sa.String(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("judge", sa.String(), nullable=False),
        _deleted_with("worker", "turn", "worker_id"),
        sa.PrimaryKeyConstraint("worker_id", "run_id", name="pk_turn"),
    )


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


def _nest_feed_settings() -> None:
    monitor = sa.table("monitor", sa.column("id"), sa.column("plan"))
    for monitor_id, text in op.get_bind().execute(sa.select(monitor)).all():
        plan = json.loads(text)
        flat = {old: plan.pop(old) for names in _FEED_SETTINGS.values() for old in names.values()}
        kind = plan["feed"]
        plan["feed"] = {"kind": kind} | {
            new: flat[old] for new, old in _FEED_SETTINGS[kind].items()
        }
        op.execute(monitor.update().where(monitor.c.id == monitor_id).values(plan=json.dumps(plan)))


def _flag(name: str, default: sa.ColumnElement[bool]) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=default)


def _deleted_with(parent: str, table: str, column: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=name, ondelete="CASCADE")
