"""Taking the program, its data and its models off the computer."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from huggingface_hub import CacheNotFound, DeleteCacheStrategy, scan_cache_dir

from core.domain.base import RefusedError
from core.insights.meaning.models import MODELS
from core.judges.builtin.download import REVISION, models_folder
from core.settings.environment import data_folder
from core.settings.privacy import holds_only_own_files
from core.translations import _

# Windows deletes no program while it runs, so Python outside the install waits for this one to end.
_AFTERWARDS = (
    "import subprocess, sys, time; sys.stdin.read(); time.sleep(2); subprocess.run(sys.argv[1:])"
)
_waiting: list["subprocess.Popen[bytes]"] = []


def can_delete_data() -> bool:
    """CHATCHECK_HOME may name a folder that holds other things too, even the home folder."""
    return holds_only_own_files(data_folder())


def delete_data() -> None:
    folder = data_folder()
    if can_delete_data():
        shutil.rmtree(folder.resolve(), ignore_errors=True)
    if folder.exists():
        sentence = _("Some files in {folder} could not be deleted; delete them yourself.")
        raise RefusedError(sentence.format(folder=folder))


def bytes_of_models() -> int:
    own = sum(path.stat().st_size for path in models_folder().rglob("*") if path.is_file())
    return own + (cached.expected_freed_size if (cached := _cached_models()) else 0)


def delete_models() -> None:
    """Other programs' models in the same cache stay."""
    if cached := _cached_models():
        cached.execute()
    shutil.rmtree(models_folder(), ignore_errors=True)


def remove_program() -> bool:
    """False if uv did not install it, or cannot remove it."""
    usual = (Path.home() / ".local" / "bin", "/opt/homebrew/bin", "/usr/local/bin")
    uv = shutil.which("uv", path=os.pathsep.join([*os.get_exec_path(), *map(str, usual)]))
    if not (uv and Path(sys.prefix, "uv-receipt.toml").exists()):
        return False
    command = [uv, "tool", "uninstall", "--quiet", "--no-cache", "chatcheck"]
    variables = os.environ | {"UV_TOOL_DIR": str(Path(sys.prefix).parent)}
    if sys.platform == "win32":
        afterwards = subprocess.Popen(
            [Path(sys.base_prefix, "python.exe"), "-I", "-c", _AFTERWARDS, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=Path.home(),
            env=variables,
            creationflags=subprocess.CREATE_NO_WINDOW,
        )
        # Its input closes when this is let go of.
        _waiting.append(afterwards)
        return True
    return subprocess.run(command, env=variables, check=False).returncode == 0


def _cached_models() -> DeleteCacheStrategy | None:
    try:
        cache = scan_cache_dir()
    except CacheNotFound:
        return None
    ours = {REVISION, *(model.revision for model in MODELS)}
    here = {revision.commit_hash for model in cache.repos for revision in model.revisions}
    return cache.delete_revisions(*ours & here)
