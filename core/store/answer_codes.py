"""How the `result` table and the arrays read from it write an answer."""

from core.domain.checklists import Answer

NO, YES, NOT_APPLICABLE, ERROR = range(4)
MISSING = 4

CODES = {Answer.NO: NO, Answer.YES: YES, Answer.NOT_APPLICABLE: NOT_APPLICABLE}
