"""Getting a model onto this computer: the checks, a download that resumes, and the conversion."""

import errno
import hashlib
import re
import shutil
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from threading import Lock, Thread
from typing import NamedTuple

from filelock import FileLock

from core.domain.base import RefusedError
from core.domain.checklists import Language
from core.domain.local_judges import LOCAL
from core.judges.builtin import download as builtin
from core.judges.builtin.download import models_folder
from core.judges.local.computer import check_disk, check_engine, check_memory
from core.judges.local.models import (
    DOWNLOAD_BYTES,
    FILE_BYTES,
    LocalModel,
    best_gguf,
    find_model,
    no_model,
)
from core.judges.protocol import JudgeUnavailableError
from core.settings.network import prepare_hub, why_hub_blocked
from core.translations import _, current_language, using_language

_DESCRIPTIONS = re.compile(r"(?:config|tokenizer|tokenizer_config)\.json|chat_template\.jinja")
_WEIGHTS = re.compile(r"model[\w-]*\.safetensors")
_SHA256 = re.compile(r"[0-9a-f]{64}")
_CONVERTED_SHARE = FILE_BYTES / DOWNLOAD_BYTES


class Step(StrEnum):
    DOWNLOADING = auto()
    PREPARING = auto()


class Progress(NamedTuple):
    """In bytes."""

    step: Step
    done: int
    total: int


class _HubFile(NamedTuple):
    path: Path
    address: str
    size: int
    checksum: str


@dataclass
class _Job:
    ended: Future[None] = field(default_factory=Future)
    progress: Callable[[], Progress] = lambda: Progress(Step.DOWNLOADING, 0, 0)


# A second tab follows the same download, and closing a tab does not end it.
_jobs: dict[Path, _Job] = {}
_starting = Lock()


def is_downloaded(judge: str) -> bool:
    return find_model(judge).is_ready and builtin.is_downloaded()


def is_downloading(judge: str) -> bool:
    job = _jobs.get(find_model(judge).file)
    return bool(job and not job.ended.done())


def bytes_to_download() -> int:
    """For the default model, with the built-in one that reads some of its questions."""
    model = find_model(LOCAL)
    own = 0 if model.is_ready else DOWNLOAD_BYTES - _size_of(_unfinished_folder(model))
    return own + (0 if builtin.is_downloaded() else builtin.DOWNLOAD_BYTES)


def download(judge: str, on_progress: Callable[[Progress], object] = lambda progress: None) -> None:
    """Gets what is missing, or raises RefusedError. `on_progress` is called in this thread."""
    check_engine()
    model = find_model(judge)
    if not model.is_ready:
        with _starting:
            if not is_downloading(judge):
                _jobs[model.file] = _Job()
                # It can be resumed, so it need not keep the program from ending.
                arguments = (model, _jobs[model.file], current_language())
                Thread(target=_run, args=arguments, name="model-download", daemon=True).start()
            job = _jobs[model.file]
        while not wait([job.ended], timeout=0.2).done:
            on_progress(job.progress())
        job.ended.result()
    builtin.download(lambda done, total: on_progress(Progress(Step.DOWNLOADING, done, total)))


def _run(model: LocalModel, job: _Job, language: Language) -> None:
    with using_language(language):
        try:
            models_folder().mkdir(parents=True, exist_ok=True)
            # A command may be getting the same model.
            with FileLock(model.file.with_suffix(".lock")):
                if not model.is_ready:
                    _get(model, job)
        except Exception as error:
            job.ended.set_exception(_explained(error, model))
        else:
            job.ended.set_result(None)


def _get(model: LocalModel, job: _Job) -> None:
    unfinished = _unfinished_folder(model)
    unfinished.mkdir(exist_ok=True)
    if model.folder:
        _check_convertible(model, model.folder)
        size = sum(path.stat().st_size for path in model.folder.glob("model*.safetensors"))
        _check_room(round(size * _CONVERTED_SHARE), round(size * _CONVERTED_SHARE))
        made = _converted(model, model.folder, size, job)
    else:
        made = _from_hub(model, unfinished, job)
    made.replace(model.file)
    shutil.rmtree(unfinished, ignore_errors=True)


def _from_hub(model: LocalModel, folder: Path, job: _Job) -> Path:
    descriptions, weights = _files_on_hub(model, folder)
    for file in descriptions:
        _fetch(file)
    if descriptions:
        _check_convertible(model, folder)
    total = sum(file.size for file in weights)
    converted = round(total * _CONVERTED_SHARE) if descriptions else 0

    def received() -> int:
        return sum(_size_of(file.path) for file in weights)

    _check_room(converted or total, total - received() + converted)
    job.progress = lambda: Progress(Step.DOWNLOADING, min(received(), total), total)
    for file in weights:
        _fetch(file)
    return _converted(model, folder, total, job) if descriptions else weights[0].path


def _files_on_hub(model: LocalModel, folder: Path) -> tuple[list[_HubFile], list[_HubFile]]:
    """The files that describe the model, which a GGUF file does without, and its weights."""
    from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url

    prepare_hub()
    info = HfApi().model_info(model.repository, revision=model.version or None, timeout=30)
    names = [file.rfilename for file in info.siblings or ()]
    # Pieces of another revision must not be continued.
    revision = folder / "revision"
    if not revision.exists() or revision.read_text() != info.sha:
        shutil.rmtree(folder)
        folder.mkdir()
        revision.write_text(str(info.sha))

    def described(name: str) -> _HubFile:
        address = hf_hub_url(model.repository, name, revision=info.sha)
        found = get_hf_file_metadata(address)
        return _HubFile(folder / Path(name).name, address, found.size or 0, found.etag or "")

    if name := best_gguf(names):
        return [], [described(name)]
    descriptions, weights = (
        [described(name) for name in names if kind.fullmatch(name)]
        for kind in (_DESCRIPTIONS, _WEIGHTS)
    )
    if not (descriptions and weights):
        raise no_model(model.repository)
    return descriptions, weights


def _fetch(file: _HubFile) -> None:
    """The hub's own `hf_hub_download` starts a broken download again from its first byte."""
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    with file.path.open("ab+") as opened:
        received = opened.tell()
        if not received or received < file.size:
            http_get(
                file.address,
                opened,
                resume_size=received,
                headers=build_hf_headers(),
                expected_size=file.size or None,
                tqdm_class=builtin.silent_counter(lambda received: None),
            )
        opened.seek(0)
        is_whole = not _SHA256.fullmatch(file.checksum) or (
            hashlib.file_digest(opened, "sha256").hexdigest() == file.checksum
        )
    if not is_whole:
        file.path.unlink()
        raise ConnectionError("The file arrived damaged")


def _check_room(model_bytes: int, disk_bytes: int) -> None:
    check_memory(model_bytes)
    check_disk(disk_bytes + (0 if builtin.is_downloaded() else builtin.DOWNLOAD_BYTES))


def _check_convertible(model: LocalModel, folder: Path) -> None:
    from core.judges.local.conversion import is_convertible

    if not is_convertible(folder):
        raise JudgeUnavailableError(
            _(
                "Chatcheck cannot convert {name}; give a GGUF file of this model, or the name of "
                "a page on Hugging Face that has one."
            ).format(name=model.folder or model.repository)
        )


def _converted(model: LocalModel, folder: Path, size: int, job: _Job) -> Path:
    from core.judges.local.conversion import convert

    def show(share: float) -> None:
        job.progress = lambda: Progress(Step.PREPARING, round(share * size), size)

    show(0)
    made = _unfinished_folder(model) / "converted"
    try:
        convert(folder, made, show)
    except (ValueError, KeyError, IndexError, AssertionError) as error:
        shutil.rmtree(made.parent, ignore_errors=True)
        raise no_model(model.folder or model.repository) from error
    return made


def _explained(error: Exception, model: LocalModel) -> RefusedError:
    if isinstance(error, RefusedError):
        return error
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EACCES, errno.EROFS, errno.ENOTDIR):
        sentence = _(
            "The local judge's model could not be saved in {folder}; free some disk space, or "
            "set HF_HOME to a folder that you can write to."
        ).format(folder=models_folder())
    elif model.folder:
        return no_model(model.folder)
    elif not model.is_default and _status_of(error) in (401, 403, 404):
        sentence = _(
            "Hugging Face has no open model named {name}; check the name, or set HF_TOKEN if the "
            "model asks you to sign in."
        ).format(name=model.repository)
    else:
        sentence = why_hub_blocked(error) or _(
            "The local judge could not be downloaded from huggingface.co; check the internet "
            "connection and try again, and it will go on from where it stopped."
        )
    refusal = JudgeUnavailableError(sentence)
    refusal.__cause__ = error
    return refusal


def _status_of(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _unfinished_folder(model: LocalModel) -> Path:
    return models_folder() / f"{model.file.stem}.unfinished"


def _size_of(path: Path) -> int:
    try:
        return sum(map(_size_of, path.glob("model*"))) if path.is_dir() else path.stat().st_size
    except OSError:
        return 0
