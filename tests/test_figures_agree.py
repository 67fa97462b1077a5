"""One set of known verdicts, read through `--json`, the workbook and the screens."""

import json

import pytest
from openpyxl import load_workbook

from core.translations import formats
from tests.support.command import chatcheck
from tests.support.grids import header_rates, texts
from tests.support.screens import open_screen

CHECKLIST = """
name: Desk
criteria:
  - {key: safe, question: "Is it safe?", critical: true}
  - {key: helpful, question: "Is it helpful?", weight: 3}
  - {key: rude, question: "Is it rude?", good_answer: no}
"""
KEYS = ("safe", "helpful", "rude")
ANSWERS = {
    "perfect": ("yes", "yes", "no"),
    "unhelpful": ("yes", "no", "no"),
    "unsafe": ("no", "yes", "no"),
    "unfinished": ("not_applicable", "refusal", "no"),
    "overruled": ("yes", "yes", "no"),
}
# Passed, failed, not applicable, not judged. A person finds the last dialog rude.
COUNTS = {"safe": (3, 1, 1, 0), "helpful": (3, 1, 0, 1), "rude": (4, 1, 0, 0)}
RATES = {"safe": 0.75, "helpful": 0.75, "rude": 0.8}
SCORES = {"unsafe": 0, "unhelpful": 0.4, "overruled": 0.8, "perfect": 1, "unfinished": 1}
SCORE = 0.64


def known(question, dialog):
    answers = next(answers for name, answers in ANSWERS.items() if f"chat {name}" in dialog)
    return next(
        answer for key, answer in zip(KEYS, answers, strict=True) if f"it {key}" in question
    )


def test_json_workbook_and_screens_give_the_same_figures(provider, tmp_path):
    provider.rule = known
    provider.fault_for = lambda r: (
        "refusal" if known(r.questions[0], r.dialog) == "refusal" else None
    )
    files = {
        "chats.csv": "dialog_id,role,text\n" + "".join(f"{n},bot,chat {n}\n" for n in ANSWERS),
        "desk.yaml": CHECKLIST,
        "labels.csv": "dialog_id,criterion,label\noverruled,rude,yes\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = chatcheck(
        *("judge", tmp_path / "chats.csv", "--checklist", tmp_path / "desk.yaml"),
        *("--judge", "openai:gpt-6-luna", "--labels", tmp_path / "labels.csv"),
        *("--report", tmp_path / "report.xlsx", "--json"),
    )
    assert done.returncode == 3, done.stderr

    printed = {one.pop("key"): tuple(one.values()) for one in json.loads(done.stdout)["criteria"]}
    assert printed == {key: (*COUNTS[key], RATES[key]) for key in KEYS}

    book = load_workbook(tmp_path / "report.xlsx")
    summary = {row[0]: row[2:5] for row in book["Summary"].values}
    assert summary["Overall score"][0] == pytest.approx(SCORE)
    assert [summary[key.title()] for key in KEYS] == [(RATES[k], *COUNTS[k][:2]) for k in KEYS]
    above, _heading, *rows = book["Matrix"].values
    assert above[2:6] == pytest.approx((SCORE, *RATES.values()))
    assert {row[0]: row[2] for row in rows} == pytest.approx(SCORES)
    for key in KEYS:
        outcomes = [row[4] for row in book["Data"].values if row[2] == key.title()]
        assert (
            tuple(map(outcomes.count, ("Pass", "Fail", "Not applicable", "Not judged")))
            == COUNTS[key]
        )

    matrix = open_screen("results")
    shown = dict(zip(("Score", "! Safe", "Helpful", "Rude"), (SCORE, *RATES.values()), strict=True))
    assert header_rates(matrix) == {name: formats.percent(rate) for name, rate in shown.items()}
    for row in texts(matrix, "Matrix"):
        assert formats.percent(SCORES[row[0]]) in row
    for row in texts(open_screen("results", view="criteria"), "Criteria"):
        assert tuple(map(int, row[-4:])) == COUNTS[row[0].split()[0].lower()]
