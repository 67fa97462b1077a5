"""Showing a refusal that was stored in English, with its values filled in, in another language."""

import re
from functools import cache
from io import BytesIO

from babel.messages import pofile

from core.domain.checklists import Language
from core.translations import _, catalogue_file, current_language

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def retranslated(sentence: str) -> str:
    """Finds the catalogue's sentence that it was made from. Any other text stays as it is."""
    for template in _templates(current_language()):
        words = _PLACEHOLDER.split(template)
        if all(fixed in sentence for fixed in words[::2]):
            pattern = "(.*?)".join(map(re.escape, words[::2]))
            if found := re.fullmatch(pattern, sentence, re.DOTALL):
                return _(template).format(**dict(zip(words[1::2], found.groups(), strict=True)))
    return sentence


@cache
def _templates(language: Language) -> list[str]:
    """The longest first, since a short one such as "{name}: {cause}" fits almost anything."""
    if language == "en":
        return []
    messages = pofile.read_po(BytesIO(catalogue_file(language).read_bytes()))
    templates = [message.id for message in messages if message.id and isinstance(message.id, str)]
    return sorted(templates, key=lambda text: len(_PLACEHOLDER.sub("", text)), reverse=True)
