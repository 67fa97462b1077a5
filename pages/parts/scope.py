"""The checklist, judge and source that a screen of results shows. They follow between screens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.analysis.matrix import Matrix
from core.authoring.saved import list_checklists, load_version
from core.domain.checklists import ChecklistEntry, ChecklistVersion
from core.domain.dialogs import Source, SourceKind
from core.domain.filters import DialogFilter
from core.results.dialogs import default_sources, list_sources
from core.results.loader import judges_with_results, load_matrix
from core.translations import _
from core.translations.vocabulary import judge_name
from pages.parts.address import set_parameter, url_choice
from pages.parts.feedback import empty_state
from pages.parts.navigation import screen
from pages.parts.viewer import current_viewer

Option = TypeVar("Option")

_ALL_LIVE = "live"


@dataclass(frozen=True)
class Scope:
    entry: ChecklistEntry
    version: ChecklistVersion
    judge: str
    sources: list[Source]

    @property
    def filter(self) -> DialogFilter:
        return DialogFilter(source_ids=tuple(source.id for source in self.sources))

    @property
    def parameters(self) -> dict[str, str]:
        """For a link that opens another screen on the same view."""
        source = str(self.sources[0].id) if len(self.sources) == 1 else _ALL_LIVE
        return {"checklist": str(self.entry.id), "judge": self.judge, "source": source}

    def matrix(self, wanted: DialogFilter | None = None) -> Matrix:
        return load_matrix(current_viewer(), self.version, self.judge, wanted or self.filter)


def pick_scope() -> Scope | None:
    """Draws the pickers that offer a choice. None until some checklist has been run."""
    entries = {e.id: e for e in list_checklists(current_viewer()) if e.judge and e.source_ids}
    if not entries:
        return None
    own_first = sorted(entries, key=lambda number: entries[number].is_sample)
    entry = entries[
        _pick(_("Checklist"), "checklist", own_first, lambda n: entries[n].name, "checklist")
    ]
    judges = list(
        dict.fromkeys([str(entry.judge), *judges_with_results(current_viewer(), entry.id)])
    )
    judge = _pick(_("Judge"), "judge", judges, judge_name, "gavel") if judges[1:] else judges[0]
    sources = pick_sources(
        [source for source in list_sources(current_viewer()) if source.id in entry.source_ids]
    )
    return Scope(entry, load_version(current_viewer(), entry.id), judge, sources)


def scope_or_stop(place: DeltaGenerator) -> Scope:
    """Draws the pickers in `place`. With no results yet, it says what to do and ends the screen."""
    with place:
        scope = pick_scope()
    if scope is None:
        empty_state(
            _(
                "There are no results yet. Run a checklist on some dialogs, and they will "
                "appear here."
            ),
            screen("run"),
            _("Go to Run"),
        )
        st.stop()
    return scope


def pick_sources(among: list[Source], *, together: bool = True) -> list[Source]:
    """One source, or all the live ones together."""
    usual = default_sources(among)
    choices = {_ALL_LIVE: usual} if together and len(usual) > 1 else {}
    choices |= {str(source.id): [source] for source in [*usual, *among]}

    def name(choice: str) -> str:
        return _("All live sources") if choice == _ALL_LIVE else source_label(choices[choice][0])

    return choices[_pick(_("Source"), "source", list(choices), name, "forum")]


def source_label(source: Source) -> str:
    is_test = source.kind is SourceKind.TEST and not source.is_sample
    return _("{name} (test)").format(name=source.name) if is_test else source.name


def remember_scope(**chosen: object) -> None:
    """What `checklist`, `judge` and `source` the next screen opens on, such as after a run."""
    st.session_state.setdefault("scope", {}).update({n: str(v) for n, v in chosen.items()})


def _pick(
    label: str, name: str, options: Sequence[Option], show: Callable[[Any], str], icon: str
) -> Option:
    remembered = st.session_state.get("scope", {}).get(name)
    default = next((option for option in options if str(option) == remembered), options[0])
    chosen = url_choice(
        label,
        name,
        options,
        default=default,
        format_func=show,
        label_visibility="collapsed",
        icon=f":material/{icon}:",
        width=260,
    )
    assert chosen is not None
    set_parameter(name, chosen)
    remember_scope(**{name: chosen})
    return chosen
