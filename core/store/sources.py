"""Sources: the named streams that dialogs arrive in."""

from sqlmodel import Session, select

from core.domain.base import RefusedError
from core.domain.dialogs import Source, SourceKind
from core.store.database import reading, writing
from core.store.erasure import erase_source
from core.store.tables.dialogs import SourceRow
from core.translations import _


def list_sources() -> list[Source]:
    with reading() as session:
        return [as_source(row) for row in session.exec(select(SourceRow).order_by("id"))]


def find_source(name: str) -> Source | None:
    with reading() as session:
        row = _named(session, name)
        return as_source(row) if row else None


def default_sources(among: list[Source]) -> list[Source]:
    """Test sources never enter live figures: one is shown only when it is all there is."""
    return [source for source in among if source.kind is SourceKind.LIVE] or among[-1:]


def update_source(source_id: int, *, name: str, kind: SourceKind) -> None:
    with writing() as session:
        namesake = _named(session, name)
        if namesake and namesake.id != source_id:
            raise RefusedError(
                _("A source named “{name}” already exists; choose another name.").format(name=name)
            )
        row = session.get_one(SourceRow, source_id)
        row.name, row.kind = _tidy(name), kind


def delete_source(source_id: int) -> None:
    """Its dialogs are erased, with their results, verdicts and labels."""
    erase_source(source_id)


def ensure_source(session: Session, name: str, kind: SourceKind, is_sample: bool) -> SourceRow:
    row = _named(session, name) or SourceRow(name=_tidy(name), kind=kind, is_sample=is_sample)
    if row.is_sample and not is_sample:
        raise RefusedError(
            _("“{name}” holds the invented samples; choose another source.").format(name=row.name)
        )
    session.add(row)
    session.flush()
    # On PostgreSQL this makes uploads into one source take turns, as they do on SQLite.
    session.refresh(row, with_for_update={"key_share": True})
    return row


def as_source(row: SourceRow) -> Source:
    return Source(id=row.id, name=row.name, kind=SourceKind(row.kind), is_sample=row.is_sample)


def _named(session: Session, name: str) -> SourceRow | None:
    wanted = _tidy(name).casefold()
    return next((r for r in session.exec(select(SourceRow)) if r.name.casefold() == wanted), None)


def _tidy(name: str) -> str:
    if not name.strip():
        raise RefusedError(_("Give the source a name, such as “Support bot”."))
    return " ".join(name.split())
