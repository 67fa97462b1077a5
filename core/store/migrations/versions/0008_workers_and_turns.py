"""The queue knows which worker has which dialogs; the store keeps heartbeats and turns."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.drop_index(op.f("ix_task_run_id_holder_position"), "task")
    op.drop_column("task", "holder")
    op.create_index(op.f("ix_task_run_id_position"), "task", ["run_id", "position"])
    op.create_table(
        "worker",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=True),
        sa.Column("seen_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_worker")),
    )
    # They are found dead in the usual way, which ends the run of a command that was killed.
    op.execute("INSERT INTO worker (id, run_id, seen_at) SELECT id, run_id, 0 FROM presence")
    op.drop_table("presence")
    # An option that was never set, which an erasure wrote out with the rest of a run's request.
    rewritten = sa.text("UPDATE run SET request = replace(request, :option, '')")
    op.execute(rewritten.bindparams(option='"only_errors":false,'))
    op.create_table(
        "turn",
        sa.Column("worker_id", sa.String(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("judge", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["worker_id"], ["worker.id"], name=op.f("fk_turn_worker_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("worker_id", "run_id", name=op.f("pk_turn")),
    )
