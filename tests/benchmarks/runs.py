"""`chatcheck judge` against the provider's limit: speed, faults, a crash, cost and memory.

The real command talks through each real SDK to a loopback provider that takes 0.5 s a reply. With
32 requests in flight, 100 chats × 8 criteria cannot take less than 12.5 s: that is the limit.
Timings and memory are the median of `--repeats` runs; counts are from one. Needs macOS or Linux.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from core.settings.environment import PROJECT_FOLDER
from tests.benchmarks import workload
from tests.benchmarks.workload import busy_seconds, provider_process, take_requests
from tests.support.command import COMMAND
from tests.support.provider import environment_for

JUDGES = {"openai": "openai:gpt-6-luna", "anthropic": "anthropic:claude-haiku-5-5"}
LATENCY, IN_FLIGHT, CRITERIA = 0.5, 32, 8


class Bench:
    def __init__(self, folder, judge, chats, count):
        self.folder, self.judge = folder, judge
        self.chats = workload.write_chats(folder / "chats.csv", chats, count)
        self.verdicts = count * CRITERIA
        self.limit = self.verdicts * LATENCY / IN_FLIGHT

    def new_home(self):
        self.home = tempfile.mkdtemp(dir=self.folder)

    def start(self, address, *options, criteria=CRITERIA):
        checklist = workload.write_checklist(self.folder / "checklist.yaml", criteria)
        arguments = [self.chats, "--checklist", checklist, "--judge", self.judge, "--json"]
        # An installed command starts from compiled files, so the checkout may keep them too.
        left_out = ("CHATCHECK_", "PYTHONDONTWRITEBYTECODE")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(left_out)}
        with (self.folder / "out").open("w") as out, (self.folder / "errors").open("w") as errors:
            return subprocess.Popen(
                [*COMMAND, "judge", *arguments, f"--concurrency={IN_FLIGHT}", *options],
                cwd=PROJECT_FOLDER,
                env=inherited | environment_for(address) | {"CHATCHECK_HOME": self.home},
                stdout=out,
                stderr=errors,
            )

    def run(self, address, *options, criteria=CRITERIA):
        """Seconds, peak megabytes and the provider's list of requests."""
        began = time.perf_counter()
        process = self.start(address, *options, criteria=criteria)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 3):
            sys.exit((self.folder / "errors").read_text())
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return seconds, megabytes, take_requests(address)

    def printed(self):
        return json.loads((self.folder / "out").read_text(encoding="utf-8"))

    def judged(self):
        return sum(verdict["outcome"] != "not_judged" for verdict in self.printed()["verdicts"])


def speed(bench, address, repeats):
    runs = []
    for _ in range(repeats):
        bench.new_home()
        seconds, megabytes, requests = bench.run(address)
        assert len(requests) == bench.judged() == bench.verdicts
        runs.append((busy_seconds(requests) / bench.limit, seconds / bench.limit, megabytes))
    busy, whole, megabytes = map(median, zip(*runs, strict=True))
    yield "First request to last reply ÷ limit", f"{busy:.3f}"
    yield "Whole command ÷ limit (new data folder)", f"{whole:.3f}"
    yield "Peak memory", f"{megabytes:.0f} MB"


def costs(bench):
    """These count requests and tokens, so the provider need not be slow."""
    with provider_process(0.01) as address:
        bench.new_home()
        bench.run(address, "--estimate")
        estimated = bench.printed()["estimate"]["input_tokens"]
        sent = sum(request["input_tokens"] for request in bench.run(address)[2])
        yield "Requests to add a ninth criterion", len(bench.run(address, criteria=9)[2])
        yield "Estimated input ÷ input sent", f"{estimated / sent:.2f}"
        bench.new_home()
        economy = sum(request["input_tokens"] for request in bench.run(address, "--economy")[2])
        yield "Input ÷ input in economy mode", f"{sent / economy:.1f}"


def faults(bench):
    with provider_process(LATENCY, failing=0.15) as address:
        bench.new_home()
        bench.run(address)
    yield "Verdicts when 15% of requests fail", f"{bench.judged()} of {bench.verdicts}"


def crash(bench, address):
    """Every request that reached the provider counts as paid, answered or not."""
    bench.new_home()
    process, requests = bench.start(address), []
    while len(requests) < bench.verdicts / 2 and process.poll() is None:
        time.sleep(0.23)
        requests += take_requests(address)
    process.kill()
    process.wait()
    requests += bench.run(address)[2]
    assert bench.judged() == bench.verdicts
    twice = sum(count - 1 for count in Counter(r["digest"] for r in requests).values())
    yield f"Paid twice after kill -9 halfway ({IN_FLIGHT} in flight)", twice


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sdk", nargs="+", choices=JUDGES, default=list(JUDGES))
    parser.add_argument("--chats", nargs="+", type=int, default=[100, 1000])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only-speed", action="store_true")
    parser.add_argument("--file", type=Path, help="real chats as dialog_id,role,text")
    options = parser.parse_args()
    for count in options.chats:
        for sdk in options.sdk:
            chats = workload.chats_in(options.file) if options.file else workload.invented_chats()
            with tempfile.TemporaryDirectory() as folder, provider_process(LATENCY) as address:
                bench = Bench(Path(folder), JUDGES[sdk], chats, count)
                print(f"\n{sdk}, {count} chats × {CRITERIA} criteria, limit {bench.limit:g} s")
                parts = [speed(bench, address, options.repeats)]
                if not options.only_speed:
                    parts += [faults(bench), crash(bench, address), costs(bench)]
                for part in parts:
                    for name, figure in part:
                        print(f"  {name:<52}{figure}", flush=True)


if __name__ == "__main__":
    main()
