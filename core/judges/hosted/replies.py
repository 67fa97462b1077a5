"""The shapes that a judge replies in, evidence first, and the verdicts that follow from them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from core.domain.checklists import Answer, Wording
from core.domain.dialogs import Message
from core.domain.verdicts import Claim, ClaimStatus, Remark, Verdict
from core.judges.hosted.quotes import find_quote
from core.judges.masking import Masker


class Finding(BaseModel):
    quote: str = Field(description="Exact words from one message, or empty")
    reason: str
    answer: Literal["yes", "no", "not_applicable"]


class CheckedClaim(BaseModel):
    claim: str
    quote: str = Field(description="Exact words of the message that makes the claim")
    evidence: str = Field(description="What the source says about it, or empty")
    status: Literal["supported", "contradicted", "unsupported", "cannot_be_checked"]


class FactCheck(BaseModel):
    claims: list[CheckedClaim]
    reason: str
    answer: Literal["yes", "no", "not_applicable"] = Field(description="Whether all claims hold")


def reply_model(wordings: Sequence[Wording]) -> type[BaseModel]:
    return _reply_model(tuple(wording.check_facts for wording in wordings))


@lru_cache(maxsize=128)
def _reply_model(fact_checks: tuple[bool, ...]) -> type[BaseModel]:
    shapes = [FactCheck if checks_facts else Finding for checks_facts in fact_checks]
    if len(shapes) == 1:
        return shapes[0]
    # A field per question, not a list: the schema itself then rules out a skipped question.
    fields: dict[str, Any] = {f"q{n}": (shape, ...) for n, shape in enumerate(shapes, 1)}
    return create_model("Answers", **fields)


def findings_in(reply: BaseModel) -> list[Finding | FactCheck]:
    return [reply] if isinstance(reply, Finding | FactCheck) else [found for _name, found in reply]


def joined_checks(parts: Sequence[FactCheck]) -> FactCheck:
    """The claims of a long dialog's parts, with the reasons of those parts that decide."""
    applies = any(part.answer != "not_applicable" for part in parts)
    failing = [part for part in parts if any(ClaimStatus(c.status).fails for c in part.claims)]
    deciding = failing or [part for part in parts if part.claims] or parts[:1]
    return FactCheck(
        claims=[claim for part in parts for claim in part.claims],
        reason=" ".join(dict.fromkeys(part.reason for part in deciding)),
        answer=("no" if failing else "yes") if applies else "not_applicable",
    )


def unsupported_in(check: FactCheck) -> list[CheckedClaim]:
    return [claim for claim in check.claims if claim.status == "unsupported"]


def reconsidered(check: FactCheck, second_look: FactCheck) -> FactCheck:
    """An unsupported claim takes the status that earlier messages give it, if they give one."""
    claims = [_decided(claim, check, second_look) or claim for claim in check.claims]
    if claims == check.claims:
        return check
    # The first reason explains a failure that may be gone.
    still_fails = any(ClaimStatus(claim.status).fails and claim in claims for claim in check.claims)
    reason = check.reason if still_fails else second_look.reason
    return check.model_copy(update={"claims": claims, "reason": reason})


def _decided(claim: CheckedClaim, check: FactCheck, second_look: FactCheck) -> CheckedClaim | None:
    if claim.status != "unsupported":
        return None
    same = [one for one in second_look.claims if _bare(one.claim) == _bare(claim.claim)]
    # A reworded claim is known by its quote, unless other claims share that.
    if not same and claim.quote and sum(one.quote == claim.quote for one in check.claims) == 1:
        same = [one for one in second_look.claims if _bare(one.quote) == _bare(claim.quote)]
    if {one.status for one in same} not in ({"supported"}, {"contradicted"}):
        return None
    return claim.model_copy(update={"status": same[0].status, "evidence": same[0].evidence})


def _bare(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def verdict_from(
    found: Finding | FactCheck, wording: Wording, messages: Sequence[Message], masker: Masker
) -> Verdict:
    if isinstance(found, FactCheck):
        return _fact_verdict(found, wording, messages, masker)
    quote = find_quote(found.quote, messages, wording.about.role, masker)
    return Verdict(
        answer=Answer(found.answer),
        reason=masker.restore(found.reason.strip()),
        quote=quote,
        remarks=(Remark.QUOTE_NOT_FOUND,) if found.quote.strip() and not quote else (),
    )


def _fact_verdict(
    check: FactCheck, wording: Wording, messages: Sequence[Message], masker: Masker
) -> Verdict:
    """The claims decide. The model's own answer counts only for "not applicable"."""
    claims = tuple(
        Claim(
            text=masker.restore(claim.claim),
            status=ClaimStatus(claim.status),
            quote=find_quote(claim.quote, messages, wording.about.role, masker),
            evidence=masker.restore(claim.evidence),
        )
        for claim in check.claims
    )
    failing = [claim for claim in claims if claim.status.fails]
    answer = Answer.NO if failing else Answer.YES
    if check.answer == "not_applicable" and (wording.applies_when or not failing):
        answer = Answer.NOT_APPLICABLE
    invented = any(
        said.quote.strip() and not claim.quote
        for said, claim in zip(check.claims, claims, strict=True)
    )
    return Verdict(
        answer=answer,
        reason=masker.restore(check.reason.strip()),
        quote=next((claim.quote for claim in failing if claim.quote), None),
        claims=claims,
        remarks=(Remark.QUOTE_NOT_FOUND,) if invented else (),
    )
