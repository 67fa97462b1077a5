"""The starter checklists that come with Chatcheck."""

from dataclasses import dataclass
from functools import cache, cached_property

from core.authoring.files import read_checklist
from core.domain.checklists import Checklist, Language
from core.domain.dialogs import Dialog
from core.importing.files import read_dialogs
from core.settings.environment import PROJECT_FOLDER

FOLDER = PROJECT_FOLDER / "checklists"
STARTERS = ("support-bot", "sales-bot", "human-agents", "knowledge-base", "tool-agent", "safety")


@dataclass(frozen=True)
class Starter:
    slug: str
    language: Language
    checklist: Checklist

    @cached_property
    def sample_dialogs(self) -> list[Dialog]:
        """Invented dialogs that fit this checklist."""
        stem = "dialogs" if self.slug == "support-bot" else self.slug
        return list(read_dialogs(FOLDER / "samples" / f"{stem}.{self.language}.csv").dialogs)

    def for_samples(self, checklist: Checklist) -> Checklist:
        """The invented dialogs are judged by their invented shop's policy, or by their context."""
        policy = (FOLDER / "samples" / f"policy.{self.language}.txt").read_text(encoding="utf-8")
        if any(dialog.context for dialog in self.sample_dialogs):
            policy = ""
        return checklist.model_copy(update={"reference": policy.strip(), "earlier_references": ()})


def starters(language: Language) -> list[Starter]:
    return [starter(slug, language) for slug in STARTERS]


def closest_starter(checklist: Checklist, language: Language) -> Starter:
    """The one that shares the most criteria with the checklist."""
    keys = {criterion.key for criterion in checklist.criteria}
    return max(starters(language), key=lambda s: sum(c.key in keys for c in s.checklist.criteria))


@cache
def starter(slug: str, language: Language) -> Starter:
    return Starter(slug, language, read_checklist(FOLDER / f"{slug}.{language}.yaml"))
