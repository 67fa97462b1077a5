"""The starter checklists that come with Chatcheck."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.authoring.files import read_checklist
from core.domain.checklists import Checklist, Language
from core.settings.environment import PROJECT_FOLDER

FOLDER = PROJECT_FOLDER / "checklists"
STARTERS = ("support-bot", "sales-bot", "human-agents", "knowledge-base", "tool-agent", "safety")


@dataclass(frozen=True)
class Starter:
    slug: str
    language: Language
    checklist: Checklist

    @property
    def sample_file(self) -> Path:
        """Invented dialogs that fit this checklist."""
        stem = "dialogs" if self.slug == "support-bot" else self.slug
        return FOLDER / "samples" / f"{stem}.{self.language}.csv"


def starters(language: Language) -> list[Starter]:
    return [starter(slug, language) for slug in STARTERS]


@cache
def starter(slug: str, language: Language) -> Starter:
    return Starter(slug, language, read_checklist(FOLDER / f"{slug}.{language}.yaml"))
