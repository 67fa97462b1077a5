"""Where the model's files are: in a chosen folder, or downloaded once from Hugging Face."""

import errno
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from core.judges.protocol import JudgeUnavailableError
from core.settings.environment import environment
from core.settings.network import prepare_hub, why_hub_blocked
from core.translations import _

REPOSITORY = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
# Pinned, because stored verdicts and fitted cut-offs hold for these weights only.
REVISION = "b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
DOWNLOAD_BYTES = 574_000_000
DOWNLOAD_MEGABYTES = DOWNLOAD_BYTES // 1_000_000

_NAMES = ("config.json", "tokenizer.json", "model.safetensors")
# One thread: a second tab waits for the same download, and closing a tab does not end it.
_downloader = ThreadPoolExecutor(1, "model-download")
_received: dict[str, int] = {}


class ModelFiles(NamedTuple):
    config: Path
    tokenizer: Path
    weights: Path


def models_folder() -> Path:
    """Beside the Hugging Face cache, so that backups stay small and data folders share it."""
    from huggingface_hub import constants

    return Path(constants.HF_HOME) / "chatcheck"


def is_downloaded() -> bool:
    return all(map(_find, _NAMES))


def download(on_progress: Callable[[int, int], object] | None = None) -> ModelFiles:
    """Fetches what is missing. `on_progress(bytes done, total)` is called in this thread."""
    if not is_downloaded():
        if folder := environment().model_folder:
            raise JudgeUnavailableError(
                _(
                    "The model folder {folder} has no {file}; copy the model's files there, or "
                    "unset CHATCHECK_MODEL_FOLDER to download them."
                ).format(folder=folder, file=next(name for name in _NAMES if not _find(name)))
            )
        _fetch_with_progress(on_progress or (lambda done, total: None))
    return ModelFiles(*filter(None, map(_find, _NAMES)))


def _find(name: str) -> Path | None:
    if folder := environment().model_folder:
        path = folder.expanduser() / name
        return path if path.is_file() else None
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(REPOSITORY, name, revision=REVISION)
    return Path(cached) if isinstance(cached, str) else None


def _fetch_with_progress(on_progress: Callable[[int, int], object]) -> None:
    fetching = _downloader.submit(_fetch)
    while not fetching.done():
        on_progress(min(sum(_received.values()), DOWNLOAD_BYTES), DOWNLOAD_BYTES)
        wait([fetching], timeout=0.2)
    if error := fetching.exception():
        raise JudgeUnavailableError(_explain(error)) from error
    on_progress(DOWNLOAD_BYTES, DOWNLOAD_BYTES)


def _fetch() -> None:
    from huggingface_hub import hf_hub_download

    prepare_hub()
    for name in _NAMES:
        counter = silent_counter(partial(_received.__setitem__, name))
        hf_hub_download(REPOSITORY, name, revision=REVISION, tqdm_class=counter)


def silent_counter(on_bytes: Callable[[int], object]) -> Any:
    """For the hub's client, in place of the bar that it would draw in the terminal."""
    from tqdm import tqdm  # type: ignore[import-untyped]

    class Counter(tqdm):  # type: ignore[misc]
        def __init__(self, initial: int = 0, **options: Any) -> None:
            super().__init__(initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            on_bytes(int(self.n))

    return Counter


def _explain(error: BaseException) -> str:
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return _(
            "The built-in judge's model could not be saved; free {size} MB of disk space, or set "
            "HF_HOME to a folder that you can write to."
        ).format(size=DOWNLOAD_MEGABYTES)
    return why_hub_blocked(error) or _(
        "The built-in judge's model could not be downloaded from huggingface.co; check the "
        "internet connection and try again, or set CHATCHECK_MODEL_FOLDER to a copy of it."
    )
