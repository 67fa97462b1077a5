"""Rules on words that must, or must not, be said."""

from core.domain.phrases import phrases_of
from core.domain.rules.base import Evidence, Finding, Rule, RuleInput, RuleWords, Texts
from core.domain.sentences import N_
from core.domain.waits import REPLIERS


class PhraseRule(Rule):
    @property
    def phrases(self) -> tuple[str, ...]:
        return getattr(self, self.kind)  # type: ignore[no-any-return]

    def _look_in(self, chat: RuleInput, *, holds_if_found: bool) -> Finding:
        find, roles = phrases_of(self.phrases).find, (chat.speaker,) if chat.speaker else REPLIERS
        spans = [
            (place, *span)
            for place, message in enumerate(chat.messages)
            if message.role in roles and (span := find(message.text))
        ]
        if not spans:
            return Finding(not holds_if_found, Evidence.NO_PHRASE, {"phrases": self.phrases})
        place, start, end = spans[0]
        said = {"phrase": chat.messages[place].text[start:end]}
        return Finding(holds_if_found, Evidence.PHRASE, said, spans)


class Says(PhraseRule):
    kind = "says"
    words = RuleWords(
        label=N_("Says"),
        title=N_("Says …"),
        blanks=N_("{who} says {phrases}"),
        example=N_("thank you"),
        asks=N_("Does {who} say {phrases}?"),
    )

    says: Texts

    def check(self, chat: RuleInput) -> Finding:
        return self._look_in(chat, holds_if_found=True)


class NeverSays(PhraseRule):
    kind = "never_says"
    words = RuleWords(
        label=N_("Never says"),
        title=N_("Never says …"),
        blanks=N_("{who} never says {phrases}"),
        example=N_("calm down; not my problem"),
        asks=N_("Does {who} avoid saying {phrases}?"),
        other_names=("does not say", "не говорит"),
    )

    never_says: Texts

    def check(self, chat: RuleInput) -> Finding:
        return self._look_in(chat, holds_if_found=False)
