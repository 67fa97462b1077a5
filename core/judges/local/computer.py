"""Whether this computer can run a language model, and how quickly it does."""

import json
import shutil
import time
from contextlib import suppress
from dataclasses import astuple, dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import psutil

from core.judges.builtin.download import models_folder
from core.judges.local.models import LocalModel
from core.judges.protocol import JudgeUnavailableError
from core.translations import _, formats

# Beside the weights: the chat in hand, and the engine's working space.
_WORKING_BYTES = 900_000_000
_CONTAINER = Path("/sys/fs/cgroup")
# For each byte of its weights and token read, the engine takes as long as this many of NumPy's
# floating-point operations. Writing a token takes about three times as long as reading one.
_OPERATIONS_PER_BYTE = 4.0
_WRITING_OVER_READING = 3
# The pace is that of about the last so many tokens.
_TOKENS_REMEMBERED = 2_000


@dataclass(frozen=True)
class Pace:
    """Seconds for a token."""

    reading: float
    writing: float


def has_engine() -> bool:
    return find_spec("xllamacpp") is not None


def check_engine() -> None:
    if not has_engine():
        raise JudgeUnavailableError(
            _(
                "The local judge's engine has no build for this computer; choose the built-in "
                "judge or a hosted one."
            )
        )


def check_memory(model_bytes: int) -> None:
    needed, free = model_bytes + _WORKING_BYTES, _free_memory()
    if free < needed:
        raise JudgeUnavailableError(
            _(
                "The local judge needs {needed} of free memory and this computer has {free}; "
                "close other programs and try again, or choose another judge."
            ).format(needed=gigabytes(needed), free=gigabytes(free))
        )


def check_disk(needed: int) -> None:
    if (free := shutil.disk_usage(models_folder()).free) < needed:
        raise JudgeUnavailableError(
            _(
                "Getting the local judge needs {needed} of free disk space and there is {free}; "
                "free some, or set HF_HOME to a folder on another disk."
            ).format(needed=gigabytes(needed), free=gigabytes(free))
        )


def gigabytes(size: int) -> str:
    return _("{size} GB").format(size=formats.number(round(size / 1e9, 1)))


def pace_of(model: LocalModel) -> Pace:
    """As the model last ran here. Until it has, from a moment's arithmetic on this computer."""
    try:
        return Pace(*map(float, json.loads(_pace_file(model).read_bytes())))
    except (OSError, ValueError, TypeError):
        reading = model.size * _OPERATIONS_PER_BYTE / _operations_a_second()
        return Pace(reading, reading * _WRITING_OVER_READING)


def record_pace(model: LocalModel, timings: dict[str, float]) -> None:
    """`timings` are the engine's own, for one request."""
    is_first, before = not _pace_file(model).exists(), pace_of(model)

    def followed(seconds: float, tokens: float, milliseconds: float, memory: int) -> float:
        weight = 1 if is_first else min(tokens / memory, 1)
        return seconds + weight * (milliseconds / 1000 / tokens - seconds) if tokens else seconds

    reading = followed(
        before.reading, timings["prompt_n"], timings["prompt_ms"], _TOKENS_REMEMBERED
    )
    # The first token comes with the reading.
    written = max(timings["predicted_n"] - 1, 0)
    writing = reading * _WRITING_OVER_READING if is_first else before.writing
    writing = followed(writing, written, timings["predicted_ms"], _TOKENS_REMEMBERED // 10)
    with suppress(OSError):
        models_folder().mkdir(parents=True, exist_ok=True)
        _pace_file(model).write_text(json.dumps(astuple(Pace(reading, writing))))


def _pace_file(model: LocalModel) -> Path:
    return models_folder() / f"{model.file.stem}.pace.json"


@cache
def _operations_a_second() -> float:
    side, quickest = 768, float("inf")
    matrix = np.ones((side, side), np.float32)
    for _attempt in range(5):
        began = time.perf_counter()
        np.matmul(matrix, matrix)
        quickest = min(quickest, time.perf_counter() - began)
    return 2 * side**3 / quickest


def _free_memory() -> int:
    free = psutil.virtual_memory().available
    # A container may be allowed far less than its host has.
    with suppress(OSError, ValueError, KeyError):
        used = dict(line.split() for line in (_CONTAINER / "memory.stat").read_text().splitlines())
        free = min(free, int((_CONTAINER / "memory.max").read_text()) - int(used["anon"]))
    return free
