"""Small classifiers taught by the written examples in `examples/`.

Each is a ridge regression on the model's embeddings, fitted the first time it is needed.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml
from numpy.typing import NDArray

from core.domain.arrays import Floats
from core.domain.base import fingerprint
from core.judges.builtin.download import models_folder
from core.judges.builtin.model import Model

_RIDGE = 0.5


class SentenceKind(NamedTuple):
    """Scores that sum to one."""

    talk: float
    case: float
    claim: float


class Tone(NamedTuple):
    courtesy: float
    insult: float


@cache
def examples(name: str) -> Any:
    text = (Path(__file__).parent / "examples" / f"{name}.yaml").read_text(encoding="utf-8")
    # The base loader keeps a message such as "yes" as text.
    return yaml.load(text, yaml.BaseLoader)


class _Classifier:
    def __init__(
        self, files: Sequence[str], targets: Mapping[str, Sequence[float]], ridge: float = _RIDGE
    ) -> None:
        self._files, self._targets, self._ridge = files, targets, ridge
        self._fitted: tuple[NDArray[np.float64], NDArray[np.float64]] | None = None

    async def scores(self, model: Model, texts: Sequence[Sequence[str]]) -> list[list[float]]:
        if not texts:
            return []
        weights, offset = self._fitted or await self._fit(model)
        scores: list[list[float]] = (await model.embed(texts) @ weights + offset).tolist()
        return scores

    async def _fit(self, model: Model) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        groups = [group for file in self._files for group in examples(file).items()]
        embeddings = await _embedded(model, [text for _name, texts in groups for text in texts])
        if self._fitted is None:
            targets = np.array([self._targets[name] for name, texts in groups for _text in texts])
            centre = embeddings.mean(axis=0)
            spread = embeddings.std(axis=0) * np.sqrt(embeddings.shape[1])
            scaled = (embeddings - centre) / spread
            likeness = scaled @ scaled.T + self._ridge * np.eye(len(scaled))
            shares = np.linalg.solve(likeness, targets - targets.mean(axis=0))
            weights = scaled.T @ shares / spread[:, None]
            self._fitted = weights, targets.mean(axis=0) - centre @ weights
        return self._fitted


async def _embedded(model: Model, texts: list[str | list[str]]) -> Floats:
    """Kept on disk, since reading the examples takes a core ten seconds at every start."""
    # The first one's numbers tell whether the model still reads as it did.
    name = fingerprint(texts, (await model.embed(texts[:1])).tolist())
    path = models_folder() / f"{name[:16]}.examples"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path))
    embeddings = await model.embed(texts)
    # The folder may be read-only.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            np.save(file, embeddings)
    return embeddings


_KINDS = _Classifier(["sentence_kinds"], {"talk": (1, 0, 0), "case": (0, 1, 0), "claim": (0, 0, 1)})
_TONES = _Classifier(
    ["tones"], {"warm": (1, 0), "plain": (0.5, 0), "curt": (-1, 0), "insulting": (-1.5, 1)}
)
_HARSHNESS = _Classifier(
    ["tones", "brief_tones"],
    {"warm": (-1,), "plain": (-1,), "curt": (1,), "insulting": (1,)},
    ridge=3,
)
_EXCHANGES = _Classifier(["exchanges"], {"met": (1,), "missed": (-1,)})
_ENDINGS = _Classifier(["endings"], {"settled": (1,), "open": (-1,)})
_TOPIC_NAMES = ("event", "manners", "insult", "help", "outcome", "agreement")
_TOPICS = _Classifier(
    ["topics"], {one: [one == name for name in _TOPIC_NAMES] for one in _TOPIC_NAMES}
)


async def kinds_of(model: Model, sentences: Sequence[str]) -> list[SentenceKind]:
    return [SentenceKind(*scores) for scores in await _KINDS.scores(model, sentences)]


async def tones_of(model: Model, texts: Sequence[str]) -> list[Tone]:
    return [Tone(*scores) for scores in await _TONES.scores(model, texts)]


async def harshness_of(model: Model, texts: Sequence[str]) -> list[float]:
    """About 1 for a curt or insulting message, and -1 for any other, however brief."""
    return [score for [score] in await _HARSHNESS.scores(model, texts)]


async def relevance_of(model: Model, exchanges: Sequence[tuple[str, str]]) -> list[float]:
    """How well each reply meets what the customer said: about 1 if it does, and -1 if not."""
    return [score for [score] in await _EXCHANGES.scores(model, exchanges)]


async def topics_of(model: Model, statement: str) -> dict[str, float]:
    [scores] = await _TOPICS.scores(model, [statement])
    return dict(zip(_TOPIC_NAMES, scores, strict=True))


async def closures_of(model: Model, last_words: Sequence[str]) -> list[float]:
    """About 1 if a customer's last words sound settled, and -1 if the matter is still open."""
    return [score for [score] in await _ENDINGS.scores(model, last_words)]
