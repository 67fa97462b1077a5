"""Balanced accuracy of any judge on six labelled tasks, with no labels and with 40.

    python -m tests.benchmarks.accuracy FOLDER [--judge NAME] [--tasks polite-en resolved]

A task's figure is the mean over its wordings. With 40 labels, each item is answered by cut-offs
fitted on 40 other items. Every second item was held out while the built-in method was developed.
"""

import argparse
import asyncio
from pathlib import Path

import numpy as np

from core.domain.checklists import Answer
from core.judges.connections import open_judge
from core.judges.protocol import NotJudgedError
from core.trust.fitting import fit_cutoff
from tests.benchmarks.labelled_sets import TASKS, read_task

LABELS = 40
FITS_PER_ITEM = 10
RESAMPLES = 2000


async def judge_items(judge, items, wording):
    """A verdict for each item, or None where the judge gave none."""
    verdicts = [None] * len(items)
    places = iter(range(len(items)))

    async def work():
        for place in places:
            try:
                [verdicts[place]] = (await judge.answer(items[place].case, [wording])).verdicts
            except NotJudgedError as error:
                print(f"  not judged, counted as wrong: {items[place].id}: {error}")

    await asyncio.gather(*(work() for _worker in range(judge.capacity)))
    return verdicts


def right_without_labels(verdicts, said_yes):
    wanted = [Answer.YES if yes else Answer.NO for yes in said_yes]
    return np.array([bool(v) and v.answer is w for v, w in zip(verdicts, wanted, strict=True)])


def right_with_labels(verdicts, said_yes, random):
    """How often each item is answered rightly. A verdict with no probability stays as it is."""
    right = right_without_labels(verdicts, said_yes).astype(float)
    chances = np.array([v and v.probability for v in verdicts], dtype=float)
    known = np.flatnonzero(~np.isnan(chances))
    for place in known:
        draws = [random.permutation(known[known != place])[:LABELS] for _ in range(FITS_PER_ITEM)]
        cutoffs = np.array([fit_cutoff(chances[seen], said_yes[seen]) for seen in draws])
        right[place] = np.mean((chances[place] >= cutoffs) == said_yes[place])
    return right


def balanced_accuracy(right, labels, random):
    """The figure, followed by its bootstrap resamples. Each class is resampled on its own."""
    by_class = [
        np.append(side.mean(), random.choice(side, (RESAMPLES, len(side))).mean(axis=1))
        for side in (right[labels], right[~labels])
    ]
    return np.mean(by_class, axis=0)


def print_row(name, count, figures):
    cells = [
        "{:.2f} ({:.2f}-{:.2f})".format(f[0], *np.quantile(f[1:], [0.025, 0.975])) for f in figures
    ]
    print(f"{name:12} {count:>5}  " + "  ".join(cells), flush=True)


async def measure_task(judge, folder, task, random):
    items = read_task(folder, task)
    labels = np.array([item.label for item in items])
    by_wording = []
    for asking in TASKS[task]:
        verdicts = await judge_items(judge, items, asking.wording)
        said_yes = labels != asking.opposite
        by_wording.append(
            [
                right_without_labels(verdicts, said_yes),
                right_with_labels(verdicts, said_yes, random),
            ]
        )
    figures = [
        balanced_accuracy(right[part], labels[part], random)
        for part in (slice(None), slice(1, None, 2))
        for right in np.mean(by_wording, axis=0)
    ]
    print_row(task, len(items), figures)
    for asking, rights in zip(TASKS[task], by_wording, strict=True):
        plain, fitted = (balanced_accuracy(right, labels, random)[0] for right in rights)
        print(f"{'':20}{plain:.2f}{'':14}{fitted:.2f}  {asking.wording.question}")
    return figures


async def measure(folder, judge_name, tasks):
    random = np.random.default_rng(0)
    judge = open_judge(judge_name)
    print(f"{judge.name}: balanced accuracy with 95% intervals")
    print(f"{'':20}{'All items':36}Held-out half")
    print(f"{'Task':12} {'Items':>5}  " + f"{'no labels':18}{f'{LABELS} labels':18}" * 2)
    try:
        figures = [await measure_task(judge, folder, task, random) for task in tasks]
    finally:
        await judge.aclose()
    print_row("mean", "", np.mean(figures, axis=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--judge", default="builtin")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    arguments = parser.parse_args()
    asyncio.run(measure(arguments.folder, arguments.judge, arguments.tasks))
