"""A model's edits to the bot's prompt, applied by code so that nothing else in it can change."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import unified_diff

from pydantic import BaseModel, Field


class Edit(BaseModel):
    why: str = Field(description="One sentence on the cause that this addresses.")
    old: str = Field(description="Words copied exactly from the prompt; empty to add at its end.")
    new: str = Field(description="What replaces them, or what is added.")


@dataclass(frozen=True)
class PromptChange:
    """`dropped` counts the edits that named no single place in the prompt."""

    before: str
    after: str
    reasons: list[str]
    dropped: int

    @property
    def diff(self) -> str:
        old, new = self.before.splitlines(), self.after.splitlines()
        return "\n".join(unified_diff(old, new, "prompt", "prompt", lineterm=""))


def apply_edits(prompt: str, edits: Sequence[Edit]) -> PromptChange:
    text, reasons = prompt, []
    for edit in edits:
        if (edited := _edited(text, edit)) != text:
            text = edited
            reasons.append(edit.why.strip())
    return PromptChange(prompt, text, reasons, len(edits) - len(reasons))


def _edited(text: str, edit: Edit) -> str:
    new = edit.new.strip()
    if not edit.old.strip():
        return text if new in text else f"{text}\n{new}"
    # A model copies the words faithfully, but not the line breaks between them.
    places = list(re.finditer(r"\s+".join(map(re.escape, edit.old.split())), text))
    if len(places) != 1:
        return text
    return text[: places[0].start()] + new + text[places[0].end() :]
