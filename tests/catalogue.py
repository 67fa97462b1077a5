"""Brings the Russian catalogue up to date with the sentences that the source marks.

It reads the syntax tree, because on Python 3.11 `pybabel extract` does not look inside f-strings.
"""

import ast

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from core.settings.environment import PROJECT_FOLDER
from core.translations import catalogue_file

SOURCES = [PROJECT_FOLDER / "app.py"] + [
    path for folder in ("core", "pages") for path in sorted((PROJECT_FOLDER / folder).rglob("*.py"))
]
MARKERS = {"_", "N_", "ngettext", "Plural", "pgettext"}


def marked_sentences():
    found = Catalog()
    for path in SOURCES:
        place = [(path.relative_to(PROJECT_FOLDER).as_posix(), None)]
        for call in _marking_calls(path):
            if texts := [one.value for one in call.args[:2] if isinstance(one, ast.Constant)]:
                context = texts.pop(0) if call.func.id == "pgettext" else None
                found.add(tuple(texts) if texts[1:] else texts[0], context=context, locations=place)
    return found


def _marking_calls(path):
    calls = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call))
    marking = (call for call in calls if getattr(call.func, "id", None) in MARKERS)
    return sorted(marking, key=lambda call: (call.lineno, call.col_offset))


def read_russian():
    with catalogue_file("ru").open("rb") as file:
        return read_po(file)


def main():
    russian = read_russian()
    russian.update(marked_sentences(), no_fuzzy_matching=True, update_creation_date=False)
    with catalogue_file("ru").open("wb") as file:
        write_po(file, russian, width=100, ignore_obsolete=True)


if __name__ == "__main__":
    main()
