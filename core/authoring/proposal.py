"""A short first checklist, chosen by who speaks in some chats, how, and about what."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from core.authoring.files import read_checklist
from core.authoring.library import FOLDER, starter
from core.authoring.rule_edits import question_after
from core.domain.checklists import About, Checklist, Criterion, Language, language_of
from core.domain.connections import BUILTIN
from core.domain.declining import why_declined
from core.domain.dialogs import Dialog, Role
from core.domain.filters import DialogFilter
from core.domain.phrases import phrases_of
from core.domain.rules import read_rule
from core.domain.rules.phrases import Says
from core.domain.runs import Sample
from core.domain.waits import waits_in
from core.importing.upload import PendingUpload
from core.judges.builtin.excerpts import NAMES
from core.judges.connections import open_judge
from core.results.dialogs import find_dialogs, load_dialogs
from core.rights import Viewer
from core.runs.estimates import forecast
from core.runs.questions import Job
from core.store.preferences import time_zone
from core.translations import _, formats, ngettext
from core.translations.rules import exact_duration

_CHATS_READ = 200
# Below this share of the chats, a speaker or a subject is not worth a question.
_LEAST_SHARE = 0.05
_MOST_SUBJECTS = 2
_LIMITS = (60, 120, 300, 900, 1800, 3600, 4 * 3600, 86_400)
# A first look should be quick and cheap. The rest of the chats can be judged afterwards.
_MOST_SECONDS, _MOST_DOLLARS, _FEWEST_JUDGED = 300, 1.0, 50


@dataclass(frozen=True)
class Proposal:
    """`reasons` are by criterion key. The time and cost are for the `judged` chats."""

    checklist: Checklist
    reasons: dict[str, str]
    summary: str
    judge: str
    judged: int
    sample: Sample | None
    seconds: float
    cost: float | None


def proposal_for_source(viewer: Viewer, source_id: int, judge: str) -> Proposal | None:
    """None for a source with no chat to judge."""
    numbers = find_dialogs(viewer, DialogFilter(source_ids=(source_id,))).numbers
    spread = numbers[:: -(-len(numbers) // _CHATS_READ) or 1]
    chats = list(load_dialogs(viewer, spread))
    return propose(chats, len(numbers), judge) if chats else None


def proposal_for_upload(upload: PendingUpload, judge: str) -> Proposal:
    """Of a large upload only the beginning is read, since this is asked at every click."""
    total, zone = len(upload.dialogs), time_zone()
    step = min(-(-total // _CHATS_READ), 10)
    chats = islice(upload.dialogs, 0, step * _CHATS_READ, step)
    return propose([chat.in_utc(zone) for chat in chats], total, judge)


def propose(chats: Sequence[Dialog], total: int, judge: str) -> Proposal:
    """`chats` are some of the `total`, in UTC."""
    language = Counter(_language(chat) for chat in chats).most_common(1)[0][0]
    speakers = _speakers(chats)
    found = [
        *_basics(chats, speakers, language),
        *_subjects(chats, speakers, language, judge),
        *_reply_time(chats, speakers, language),
    ]
    found = [(one, why) for one, why in found if one.rule or not why_declined(judge, one)]
    checklist = _proposed("subjects", language).model_copy(
        update={"criteria": tuple(one for one, _why in found)}
    )
    asked = [one for one in checklist.criteria if one.needs_judge]
    jobs = [Job(place, chat, asked) for place, chat in enumerate(chats)]
    whole = forecast(open_judge(judge), checklist, jobs, factor=total / len(chats))
    cost = whole.usage.cost
    times_over = max(whole.seconds / _MOST_SECONDS, (cost or 0) / _MOST_DOLLARS, 1)
    judged = max(int(round(total / times_over, -1)), _FEWEST_JUDGED)
    # Leaving out a few saves little, and would make the results a sample.
    judged = total if judged > 0.7 * total else judged
    return Proposal(
        checklist,
        {one.key: why for one, why in found},
        _summary(total, speakers),
        judge,
        judged,
        Sample(count=judged) if judged < total else None,
        whole.seconds * judged / total,
        cost and cost * judged / total,
    )


def _language(chat: Dialog) -> Language:
    return language_of(" ".join(m.text[:200] for m in chat.messages if m.role is not Role.SYSTEM))


def _speakers(chats: Sequence[Dialog]) -> list[Role]:
    """The bot and the agents, whoever replies in more chats first."""
    counts = Counter(role for chat in chats for role in {m.role for m in chat.messages})
    often = [role for role in (Role.BOT, Role.AGENT) if counts[role] >= _LEAST_SHARE * len(chats)]
    return sorted(often, key=lambda role: -counts[role])


def _basics(
    chats: Sequence[Dialog], speakers: Sequence[Role], language: Language
) -> Iterator[tuple[Criterion, str]]:
    bot, agents = (starter(slug, language).checklist for slug in ("support-bot", "human-agents"))
    if Role.BOT in speakers and sum(bool(chat.context) for chat in chats) >= len(chats) / 2:
        yield bot.criterion("grounded"), _("The file has texts to check the facts against.")
    yield bot.criterion("resolved"), ""
    if Role.BOT in speakers:
        yield bot.criterion("answers_question"), ""
        yield bot.criterion("rude"), ""
    if Role.AGENT in speakers:
        yield agents.criterion("polite"), ""
    if speakers == [Role.AGENT]:
        yield agents.criterion("no_brush_offs"), ""


def _subjects(
    chats: Sequence[Dialog], speakers: Sequence[Role], language: Language, judge: str
) -> Iterator[tuple[Criterion, str]]:
    said = ["\n".join(m.text for m in chat.messages if m.role is Role.CUSTOMER) for chat in chats]
    mentions = {
        one.key.removesuffix("_mentioned"): one for one in _proposed("mentions", language).criteria
    }
    counts: Counter[str] = Counter()
    for key, mention in mentions.items():
        assert isinstance(mention.rule, Says)
        is_for_bots = _proposed("subjects", language).criterion(key).about is About.BOT
        if speakers and (Role.BOT in speakers or not is_for_bots):
            phrases = phrases_of(mention.rule.says)
            counts[key] = sum(phrases.find(text) is not None for text in said)
    for key, count in counts.most_common(_MOST_SUBJECTS):
        if count >= max(_LEAST_SHARE * len(chats), 2):
            why = _("It comes up in about {share} of the chats.")
            why = why.format(share=formats.percent(count / len(chats)))
            # In long chats the built-in judge sees a condition that is not there, and then fails
            # the reply for ignoring it. So for that judge a subject is only counted.
            if judge == BUILTIN:
                yield mentions[key], why
            else:
                yield _subject_criterion(key, speakers[0], language), why


def _subject_criterion(key: str, speaker: Role, language: Language) -> Criterion:
    criterion = _proposed("subjects", language).criterion(key)
    if criterion.about is About.BOT:
        return criterion
    question = criterion.question.format(who=NAMES[language][speaker].lower())
    return criterion.model_copy(update={"question": question, "about": About(speaker)})


def _reply_time(
    chats: Sequence[Dialog], speakers: Sequence[Role], language: Language
) -> Iterator[tuple[Criterion, str]]:
    """A bot replies at once, so only people's waits are worth a rule."""
    firsts = [waits[0].seconds() for c in chats if (waits := waits_in(c.messages, [Role.AGENT]))]
    known = [seconds for seconds in firsts if seconds is not None]
    if Role.AGENT not in speakers or len(known) < 0.8 * len(firsts) or not any(known):
        return
    usual = np.quantile(known, 0.75)
    limit = next((limit for limit in _LIMITS if limit >= usual), _LIMITS[-1])
    key = "agent_joins" if Role.BOT in speakers else "first_reply"
    old = starter("service-level", language).checklist.criterion(key)
    new = old.model_copy(update={"rule": read_rule({"first_reply_within": f"{limit}s"})})
    why = _("Half of the first replies come within {time}.").format(
        time=exact_duration(round(float(np.median(known)))).rstrip(".")
    )
    yield new.model_copy(update={"question": question_after(old, new)}), why


@cache
def _proposed(name: str, language: Language) -> Checklist:
    return read_checklist(FOLDER / "proposed" / f"{name}.{language}.yaml")


def _summary(total: int, speakers: Sequence[Role]) -> str:
    if len(speakers) == 2:
        sentence = ngettext(
            "{count} chat, answered by a bot and by people.",
            "{count} chats, answered by a bot and by people.",
            total,
        )
    elif speakers == [Role.BOT]:
        sentence = ngettext(
            "{count} chat, answered by a bot.", "{count} chats, answered by a bot.", total
        )
    elif speakers:
        sentence = ngettext(
            "{count} chat, answered by people.", "{count} chats, answered by people.", total
        )
    else:
        sentence = ngettext(
            "{count} chat, with almost no replies.", "{count} chats, with almost no replies.", total
        )
    return sentence.format(count=formats.number(total))
