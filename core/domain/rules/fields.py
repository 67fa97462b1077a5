"""The rule on a field's value."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from core.domain.fields import as_number, field_has_value
from core.domain.rules.base import Evidence, Finding, Rule, RuleInput, RuleWords, Texts, read_number
from core.domain.sentences import N_

Bound = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(read_number)]


class FieldRule(Rule):
    """Every condition that is set must hold."""

    kind = "field"
    words = RuleWords(
        label=N_("Field"),
        title=N_("A field, such as the rating, is …"),
        blanks=N_("The field {field} {condition}"),
        example="CSAT >= 4",
        asks=N_("Is {field} {condition}?"),
    )

    field: str = Field(min_length=1, coerce_numbers_to_str=True)
    at_least: Bound | None = None
    at_most: Bound | None = None
    one_of: Texts | None = None

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        least, most = self.at_least, self.at_most
        if least is None and most is None and not self.one_of:
            raise ValueError("no condition")
        if least is not None and most is not None and least > most:
            raise ValueError("nothing lies between its bounds")
        return self

    @property
    def field_read(self) -> str:
        return self.field

    def check(self, chat: RuleInput) -> Finding:
        value = chat.fields.get(self.field, "").strip()
        values = {"field": self.field, "value": value}
        if not value:
            return Finding(None, Evidence.EMPTY_FIELD, values)
        holds = not self.one_of or field_has_value(self.field, value, self.one_of)
        if holds and (self.at_least is not None or self.at_most is not None):
            if (number := as_number(value)) is None:
                return Finding(None, Evidence.NOT_A_NUMBER, values)
            holds = (self.at_least is None or number >= self.at_least) and (
                self.at_most is None or number <= self.at_most
            )
        return Finding(holds, Evidence.VALUE, values)
