"""Random checklists, with the texts that file formats find hardest."""

from hypothesis import strategies as st

from core.authoring.properties import tidy
from core.domain.checklists import About, Answer, Checklist, Criterion, EarlierReference

_AWKWARD = [
    *("No", "да", "null", "~", "010", "1e3", "0x1F", "1.0", "12:30", "2026-03-01", "95%", "TRUE"),
    *("=1+1", "#N/A", "'", '"', "- a", "a: b", "a #5", "_x000D_", "Question", "a\n\n  b\t c", "😀"),
]
_texts = st.one_of(st.sampled_from(_AWKWARD), st.text(max_size=40)).map(tidy)
_filled = _texts.filter(bool)
_targets = st.one_of(st.none(), st.floats(0, 1), st.integers(0, 100).map(lambda n: n / 100))

_criteria = st.builds(
    Criterion,
    key=_filled,
    question=_filled,
    guidance=_texts,
    applies_when=_texts,
    group=_texts,
    title=_texts,
    about=st.sampled_from(About),
    good_answer=st.sampled_from([Answer.YES, Answer.NO]),
    check_facts=st.booleans(),
    uses_reference=st.booleans(),
    critical=st.booleans(),
    weight=st.one_of(st.integers(1, 5), st.floats(0.001, 1000)),
    target=_targets,
)
checklists = st.builds(
    Checklist,
    name=_filled,
    description=_texts,
    target=_targets,
    reference=_texts,
    earlier_references=st.lists(
        st.builds(EarlierReference, until=st.dates(), text=_texts),
        max_size=2,
        unique_by=lambda earlier: earlier.until,
    ),
    criteria=st.lists(_criteria, min_size=1, max_size=4, unique_by=lambda one: one.key),
)
