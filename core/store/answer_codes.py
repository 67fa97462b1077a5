"""How the `result` table and the arrays read from it write an answer."""

from core.domain.checklists import Answer

NO, YES, NOT_APPLICABLE, ERROR = range(4)
# Never stored: the cell has no result, or one that does not count as the judge declines it.
MISSING, DECLINED = 4, 5

CODES = {Answer.NO: NO, Answer.YES: YES, Answer.NOT_APPLICABLE: NOT_APPLICABLE}
