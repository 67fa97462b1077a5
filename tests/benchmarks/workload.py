"""The chats, the checklist and the loopback provider that the run benchmarks share."""

import csv
import json
import random
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from itertools import cycle, islice

from core.settings.environment import PROJECT_FOLDER

QUESTIONS = [
    "Is the agent polite throughout?",
    "Does the agent answer the question that was asked?",
    "Is the customer's problem resolved or handed on?",
    "Are the replies easy to understand?",
    "Does the agent acknowledge the customer's frustration?",
    "Does the agent avoid asking for what the customer has already said?",
    "Does the agent say what happens next?",
    "Does the agent offer further help before closing?",
    "Does the agent avoid blaming the customer?",
]

_SENTENCES = {
    "customer": [
        "I ordered a lamp {n} days ago and it still has not come.",
        "The order number is 48{n}17, placed on the website.",
        "I was charged {n} euros twice for the same thing.",
        "I have already tried that and nothing changed.",
        "You can reach me at buyer{n}@example.com.",
        "How long is that going to take?",
    ],
    "agent": [
        "Thank you for waiting, and I am sorry for the trouble this has caused.",
        "I can see order 48{n}17 here, and it left our warehouse {n} days ago.",
        "Could you open the settings page, sign out and then sign in again for me?",
        "I have asked the payments team to return {n} euros to your card.",
        "You will get a confirmation by e-mail as soon as that has been done.",
        "Is there anything else that I can help you with today?",
    ],
}


def invented_chats(seed=0):
    """Endless chats of 6 to 30 messages, about as long as those of a real helpdesk."""
    chance = random.Random(seed)
    while True:
        roles = islice(cycle(_SENTENCES), chance.randint(6, 30))
        yield [
            (
                role,
                " ".join(chance.sample(_SENTENCES[role], chance.randint(1, 3))).format(
                    n=chance.randint(2, 99)
                ),
            )
            for role in roles
        ]


def chats_in(path):
    """The chats of a `dialog_id,role,text` file, over and over."""
    chats = {}
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            chats.setdefault(row["dialog_id"], []).append((row["role"], row["text"]))
    return cycle(chats.values())


def write_chats(path, chats, count):
    """A ticket number in each makes it unlike the others, so that no verdict is shared."""
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["dialog_id", "role", "text"])
        for number, ((role, opening), *rest) in enumerate(islice(chats, count)):
            messages = [(role, f"Ticket {number}. {opening}"), *rest]
            rows.writerows([f"chat-{number}", *message] for message in messages)
    return path


def write_checklist(path, criteria):
    entries = [{"key": f"c{n}", "question": text} for n, text in enumerate(QUESTIONS[:criteria])]
    path.write_text(json.dumps({"name": "Benchmark", "criteria": entries}), encoding="utf-8")
    return path


@contextmanager
def provider_process(latency, failing=0.0):
    """Yields its address. In a process of its own, it shares no interpreter with what is timed."""
    command = [sys.executable, "-m", "tests.support.provider", f"--latency={latency}"]
    with subprocess.Popen(
        [*command, f"--failing={failing}"], cwd=PROJECT_FOLDER, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def take_requests(address):
    """What the provider has received since it was last asked."""
    request = urllib.request.Request(f"{address}/requests", method="DELETE")
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def busy_seconds(requests):
    """From the first request to the last reply."""
    return max(r["ended"] or 0 for r in requests) - min(r["began"] for r in requests)
