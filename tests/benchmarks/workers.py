"""One run on PostgreSQL with one worker, with two, and with one of two killed halfway.

Each worker is a real `chatcheck worker` with a data folder of its own, as on a machine of its own,
and a fixed number of requests in flight. A run is timed from its start until it is done.
"""

import argparse
import os
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from core.domain.runs import RunState
from core.importing.upload import import_files
from core.rights import OWNER
from core.runs.control import start_run
from core.settings.environment import reread_environment
from core.store.database import close_database
from core.store.runs import load_run
from tests.benchmarks import workload
from tests.support.postgres import running_postgres
from tests.support.provider import environment_for
from tests.support.runs import request_for, running_worker, stored_verdicts
from tests.support.stored import criterion, store_checklist

LATENCY, IN_FLIGHT, CRITERIA = 0.5, 16, 8


def timed_run(folder, database, workers, *, kill=False):
    os.environ.update(CHATCHECK_HOME=str(folder / "app"), CHATCHECK_DATABASE_URL=database)
    close_database()
    reread_environment()
    import_files(OWNER, [folder / "chats.csv"], "Benchmark")
    questions = enumerate(workload.QUESTIONS[:CRITERIA])
    version = store_checklist(*(criterion(f"c{n}", question=text) for n, text in questions))
    with ExitStack() as stack:
        started = [stack.enter_context(running_worker(folder / str(n))) for n in range(workers)]
        # A worker that has served before has its SDK loaded, so a short run comes first.
        warm_up = store_checklist(criterion("ready"), name="Warm-up")
        follow(start_run(OWNER, request_for(warm_up, concurrency=IN_FLIGHT)))
        before, began = stored_verdicts().total(), time.perf_counter()
        run = start_run(OWNER, request_for(version, concurrency=IN_FLIGHT))
        if kill:
            follow(run, until=0.5)
            started[0].kill()
        run = follow(run)
        seconds = time.perf_counter() - began
    stored = stored_verdicts()
    assert run.state is RunState.DONE and set(stored.values()) == {1}
    return seconds, stored.total() - before, stored.total()


def follow(run, until=2):
    while (run := load_run(run.id)).is_active and run.share_done < until:
        time.sleep(0.05)
    return run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chats", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as name,
        running_postgres() as new_database,
        workload.provider_process(LATENCY) as address,
    ):
        folder = Path(name)
        os.environ.update(environment_for(address))
        workload.write_chats(folder / "chats.csv", workload.invented_chats(), options.chats)
        print(f"{options.chats} chats × {CRITERIA} criteria, {IN_FLIGHT} in flight per worker")
        one, two = (
            median(timed_run(folder, new_database(), workers)[0] for _ in range(options.repeats))
            for workers in (1, 2)
        )
        print(f"One worker {one:.1f} s, two {two:.1f} s: {one / two:.2f}× as fast", flush=True)
        workload.take_requests(address)
        seconds, verdicts, ever = timed_run(folder, new_database(), 2, kill=True)
        twice = len(workload.take_requests(address)) - ever
        print(
            f"One of two killed halfway: {verdicts} of {options.chats * CRITERIA} verdicts "
            f"in {seconds:.1f} s, {twice} paid twice"
        )
        close_database()


if __name__ == "__main__":
    main()
