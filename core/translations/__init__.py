"""English and Russian. Mark each sentence with `_`, `ngettext` or, in a constant, `N_`."""

import gettext
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path

from core.domain.checklists import Language
from core.domain.sentences import N_ as N_
from core.domain.sentences import Cause, Sentence, worded

LANGUAGES: dict[Language, str] = {"en": "English", "ru": "Русский"}

_chosen: ContextVar[Language | None] = ContextVar("language", default=None)
_ask_default: Callable[[], Language] = lambda: "en"  # noqa: E731


def current_language() -> Language:
    return _chosen.get() or _ask_default()


def set_default_language(ask: Callable[[], Language]) -> None:
    """A function, because in the app each browser tab has a language of its own."""
    global _ask_default
    _ask_default = ask


@contextmanager
def using_language(language: Language) -> Iterator[None]:
    previous = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(previous)


def _(text: str) -> str:
    return Sentence.of(_catalogue(current_language()).gettext(text), {"code": text})


def ngettext(singular: str, plural: str, count: int) -> str:
    text = _catalogue(current_language()).ngettext(singular, plural, count)
    return Sentence.of(text, {"code": singular, "plural": plural, "count": int(count)})


def translated(text: str) -> str:
    """A sentence that was made or stored in any language, in the reader's."""
    return worded(text.cause, _template_of) if isinstance(text, Sentence) else text


def pgettext(context: str, text: str) -> str:
    """For an English word that Russian splits in two, such as the noun and the verb "Run"."""
    return _catalogue(current_language()).pgettext(context, text)


def catalogue_file(language: Language) -> Path:
    return Path(__file__).with_name(f"{language}.po")


def _template_of(cause: Cause) -> str:
    catalogue = _catalogue(current_language())
    if "plural" in cause:
        return catalogue.ngettext(cause["code"], cause["plural"], cause["count"])
    # The empty key holds the catalogue's own header.
    return cause["code"] and catalogue.gettext(cause["code"])


@cache
def _catalogue(language: Language) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    # Compiled on first use, so there is no binary copy to fall out of date.
    compiled = BytesIO()
    mofile.write_mo(compiled, pofile.read_po(BytesIO(catalogue_file(language).read_bytes())))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))
