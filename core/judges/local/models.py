"""Which model a judge's name means, and where its file is kept."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from core.domain.base import RefusedError, fingerprint
from core.domain.local_judges import LOCAL
from core.judges.builtin.download import models_folder
from core.settings.environment import environment
from core.translations import _

REPOSITORY = "HuggingFaceTB/SmolLM3-3B"
# Pinned, because stored verdicts and fitted cut-offs hold for these weights only.
REVISION = "fcdab600285a1a9288ed2b08a38e2499bb9cca79"
DOWNLOAD_BYTES = 6_168_000_000
FILE_BYTES = 1_870_000_000

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
# Of several GGUF files, the first of these: the smallest that lose little.
_PREFERRED = ("q4_k_m", "q4_0", "q4", "q5", "q6", "q8")
_SAMPLED_BYTES = 65_536


@dataclass(frozen=True)
class LocalModel:
    """`file` is what the engine reads. It is made from `repository` or `folder`, if one is set."""

    judge: str
    file: Path
    repository: str = ""
    folder: Path | None = None
    # What tells these weights from others that come under the same name.
    version: str = ""

    @property
    def is_default(self) -> bool:
        return self.judge == LOCAL

    @property
    def is_ready(self) -> bool:
        return self.file.is_file()

    @property
    def size(self) -> int:
        """In bytes. One that is not here yet is taken to be like the default."""
        return self.file.stat().st_size if self.is_ready else FILE_BYTES

    @property
    def title(self) -> str:
        name = self.repository or (self.folder or self.file).name
        return f"{name}@{self.version[:7]}" if self.version else name


def find_model(judge: str) -> LocalModel:
    """For `local` or `local:MODEL`. It needs no network."""
    wanted = judge.partition(":")[2].strip().strip("\"'")
    if wanted.casefold() in ("", REPOSITORY.casefold()):
        return LocalModel(LOCAL, _default_file(), REPOSITORY, version=REVISION)
    try:
        path = Path(wanted).expanduser().absolute()
        if path.exists():
            return _on_disk(path.resolve() if ".." in path.parts else path)
    except (OSError, RuntimeError):
        raise no_model(wanted) from None
    if not _HUB_NAME.fullmatch(wanted) or wanted.casefold().endswith(".gguf"):
        raise no_model(wanted)
    file = models_folder() / f"{wanted.replace('/', '--')}.gguf"
    return LocalModel(f"{LOCAL}:{wanted}", file, wanted)


def best_gguf(names: list[str]) -> str | None:
    """A file that holds a whole language model, and not its eyes or one part of it."""
    whole = [
        name
        for name in sorted(names)
        if name.casefold().endswith(".gguf") and not re.search(r"mmproj|-of-\d+", name, re.I)
    ]
    preferred = (name for kind in _PREFERRED for name in whole if kind in name.casefold())
    return next(preferred, whole[0] if whole else None)


def no_model(name: object) -> RefusedError:
    return RefusedError(
        _(
            "There is no language model at “{name}”; give a GGUF file, a model's folder, or its "
            "name on Hugging Face, such as {example}."
        ).format(name=name, example=REPOSITORY)
    )


def _default_file() -> Path:
    name = f"SmolLM3-3B-{REVISION[:7]}.gguf"
    folder = environment().model_folder
    if folder and (copied := folder.expanduser() / name).is_file():
        return copied
    return models_folder() / name


def _on_disk(path: Path) -> LocalModel:
    judge = f"{LOCAL}:{path}"
    if path.is_dir():
        if name := best_gguf([file.name for file in path.iterdir()]):
            path /= name
        elif weights := sorted(path.glob("model*.safetensors")):
            version = fingerprint(*map(_sample_of, weights))
            file = models_folder() / f"{path.name}-{version[:12]}.gguf"
            return LocalModel(judge, file, folder=path, version=version)
    if not path.is_file():
        raise no_model(path)
    with path.open("rb") as opened:
        if opened.read(4) != b"GGUF":
            raise no_model(path)
    return LocalModel(judge, path, version=_sample_of(path))


def _sample_of(path: Path) -> str:
    """A digest of pieces from all over the file: reading gigabytes would hold up every screen."""
    size, digest = path.stat().st_size, hashlib.sha256()
    with path.open("rb") as file:
        for piece in range(16):
            file.seek(size * piece // 16)
            digest.update(file.read(_SAMPLED_BYTES))
    return digest.hexdigest()
