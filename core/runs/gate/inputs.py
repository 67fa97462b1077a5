"""The gate's thresholds and baseline. Both are read before any verdict is paid for."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, NonNegativeInt

from core.analysis.figures import Tally
from core.domain.base import RefusedError
from core.domain.checklists import Checklist
from core.runs.gate.rules import Threshold
from core.translations import _

USUAL_THRESHOLD = 0.9


class _Counts(BaseModel):
    key: str
    passed: NonNegativeInt
    failed: NonNegativeInt


class _Baseline(BaseModel):
    criteria: list[_Counts]


def read_thresholds(options: Sequence[str], checklist: Checklist) -> dict[str, Threshold]:
    """Each option is RATE or KEY=RATE. A criterion that none covers is held to its target."""
    keys = [criterion.key for criterion in checklist.criteria]
    general, by_name = {}, {}
    for option in options:
        name, equals, rate = (part.strip() for part in option.rpartition("="))
        if not equals:
            general = dict.fromkeys(keys, Threshold(_rate(rate)))
            continue
        key = name if name in keys else {k.casefold(): k for k in keys}.get(name.casefold())
        if key is None:
            raise RefusedError(
                _("The checklist has no criterion “{name}”; use one of {keys}.").format(
                    name=name, keys=", ".join(keys)
                )
            )
        by_name[key] = Threshold(_rate(rate), by_name=True)
    targets = {
        c.key: Threshold(USUAL_THRESHOLD if c.target is None else c.target)
        for c in checklist.criteria
    }
    return targets | general | by_name


def read_baseline(path: Path, checklist: Checklist) -> dict[str, Tally]:
    try:
        saved = _Baseline.model_validate(json.loads(path.read_bytes()))
    except (OSError, ValueError, RecursionError):
        raise RefusedError(
            _("The baseline {path} cannot be read; give what “judge --json” printed.").format(
                path=path
            )
        ) from None
    tallies = {c.key: Tally(c.passed, c.failed) for c in saved.criteria if c.passed or c.failed}
    if not any(criterion.key in tallies for criterion in checklist.criteria):
        raise RefusedError(
            _("The baseline {path} has no results for this checklist; make a new one.").format(
                path=path
            )
        )
    return tallies


def _rate(typed: str) -> float:
    try:
        rate = float(typed.removesuffix("%").replace(",", ".")) / (100 if "%" in typed else 1)
    except ValueError:
        rate = math.nan
    if not 0 <= rate <= 1:
        raise RefusedError(
            _("“{typed}” is not a pass rate; write it like 0.9 or 90%.").format(typed=typed)
        )
    return round(rate, 9)
