"""The invented dialogs that a first visit can try, with their policy and checklist."""

from core.authoring.files import read_checklist
from core.domain.checklists import ChecklistVersion, Language
from core.domain.dialogs import Source, SourceKind
from core.importing.files import read_dialogs
from core.settings.environment import PROJECT_FOLDER
from core.store.checklists import delete_checklist, list_checklists, save_checklist
from core.store.sources import delete_source, list_sources
from core.store.uploads import save_upload
from core.translations import _, using_language

_STARTERS = PROJECT_FOLDER / "checklists"


def add_samples(language: Language) -> tuple[Source, ChecklistVersion]:
    """Adding them again changes nothing."""
    dialogs = _STARTERS / "samples" / f"dialogs.{language}.csv"
    policy = (_STARTERS / "samples" / f"policy.{language}.txt").read_text(encoding="utf-8")
    starter = read_checklist(_STARTERS / f"support-bot.{language}.yaml")
    with using_language(language):
        source_name = _("Invented samples")
        name = _("{name} (sample)").format(name=starter.name)
    files = [(dialogs.name, read_dialogs(dialogs).dialogs)]
    upload = save_upload(source_name, files, kind=SourceKind.TEST, is_sample=True)
    checklist = starter.model_copy(update={"name": name, "reference": policy.strip()})
    return upload.source, save_checklist(checklist, is_sample=True)


def has_samples() -> bool:
    return any(source.is_sample for source in list_sources())


def remove_samples() -> None:
    """The sample checklist stays if someone has made it their own, by editing or by using it."""
    for source in list_sources():
        if source.is_sample:
            delete_source(source.id)
    for entry in list_checklists(with_archived=True):
        if entry.is_sample and entry.version == 1 and not entry.source_ids:
            delete_checklist(entry.id)
