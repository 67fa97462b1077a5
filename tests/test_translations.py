import re
from string import Formatter

import pytest

from core.translations import formats, ngettext, using_language
from tests.catalogue import SOURCES, marked_sentences, read_russian


def singular(message):
    return message if isinstance(message, str) else message[0]


def placeholders(text):
    return {name for _text, name, _spec, _conversion in Formatter().parse(text) if name}


def entries(catalogue):
    return {(m.context, singular(m.id)): m for m in catalogue if m.id}


@pytest.fixture(scope="module")
def marked():
    return set(entries(marked_sentences()))


@pytest.fixture(scope="module")
def russian():
    return entries(read_russian())


def forms(entry):
    return entry.string if entry.pluralizable else [entry.string]


def test_every_sentence_has_a_russian_translation(marked, russian):
    done = {key for key, entry in russian.items() if all(forms(entry)) and not entry.fuzzy}
    assert marked - done == set()


def test_the_catalogue_holds_nothing_unused(marked, russian):
    assert russian.keys() - marked == set()


def test_translations_keep_their_placeholders_and_have_three_plural_forms(russian):
    for entry in russian.values():
        english = entry.id[1] if entry.pluralizable else entry.id
        assert len(forms(entry)) == (3 if entry.pluralizable else 1), english
        for form in forms(entry):
            assert placeholders(form) == placeholders(english), form


def test_no_screen_shows_an_unmarked_sentence():
    widget_with_bare_words = re.compile(
        r"""\bst\.(?!session_state|query_params|html)\w+\(\s*f?["'][A-Z][a-z]"""
    )
    assert [p.name for p in SOURCES if widget_with_bare_words.search(p.read_text("utf-8"))] == []


def test_russian_counts_take_the_right_plural():
    with using_language("ru"):
        counted = [
            ngettext("{count} chat", "{count} chats", n).format(count=n) for n in (21, 3, 11)
        ]
    assert counted == ["21 чат", "3 чата", "11 чатов"]


@pytest.mark.parametrize(
    ("share", "shown"),
    [(None, "–"), (0, "0%"), (0.0001, "0.1%"), (0.876, "88%"), (0.9999, "99.9%"), (1, "100%")],
)
def test_a_rare_failure_is_never_rounded_away(share, shown):
    assert formats.percent(share) == shown
