"""What the `CHATCHECK_*` variables set."""

import os
from functools import cache
from pathlib import Path

import platformdirs
from pydantic import BaseModel, Field, ValidationError

from core.domain.base import RefusedError
from core.domain.checklists import Language
from core.settings.privacy import OWNER_ONLY_FOLDER, make_private
from core.translations import _

# The checkout, or the installed package: it holds app.py, pages/ and checklists/.
PROJECT_FOLDER = Path(__file__).parents[2]


class Environment(BaseModel):
    model_config = {"alias_generator": lambda name: f"CHATCHECK_{name.upper()}"}

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("chatcheck", False))
    timezone: str | None = None
    language: str | None = None
    database_url: str | None = None
    model_folder: Path | None = None
    backup_passphrase: str | None = Field(default=None, repr=False)
    sign_in: bool = False
    oidc_issuer: str = ""
    oidc_client_id: str = ""
    oidc_client_secret: str = Field(default="", repr=False)
    certificate: Path | None = None
    certificate_key: Path | None = None
    server_names: str = ""


_current: Environment | None = None
_make_private_once = cache(make_private)


def environment() -> Environment:
    global _current
    if _current is None:
        given = {name.upper(): text for name, text in os.environ.items() if text}
        try:
            _current = Environment.model_validate(given)
        except ValidationError as error:
            name = error.errors()[0]["loc"][0]
            raise RefusedError(_("Set {name} to 1 or 0.").format(name=name)) from error
    return _current


def version() -> str:
    from importlib import metadata

    try:
        return metadata.version("chatcheck")
    except metadata.PackageNotFoundError:
        return _("not installed")


def command_language() -> Language:
    return "ru" if environment().language == "ru" else "en"


def reread_environment() -> None:
    global _current
    _current = None
    _make_private_once.cache_clear()


def data_folder() -> Path:
    folder = environment().home.expanduser().absolute()
    try:
        folder.mkdir(mode=OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
    except OSError as error:
        raise RefusedError(
            _("The data folder {folder} cannot be made; set CHATCHECK_HOME to another one.").format(
                folder=folder
            )
        ) from error
    _make_private_once(folder)
    return folder
