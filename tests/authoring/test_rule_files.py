import pytest

from core.authoring.files import from_yaml, parse_checklist, to_yaml
from core.domain.base import RefusedError
from core.domain.checklists import Answerer
from core.domain.rules import read_rule
from core.translations import using_language

HEAD = "name: Desk\ncriteria:\n  - question: Is it so?\n"
FIELDS = ["CSAT", "Tags", "Order total"]


def in_yaml(*lines, fields=None):
    return from_yaml(HEAD + "".join(f"    {line}\n" for line in lines), fields).criteria[0]


def in_sheet(fields=None, **cells):
    rows = (["Question", *cells], ["Is it so?", *cells.values()])
    quoted = (",".join('"' + cell.replace('"', '""') + '"' for cell in row) for row in rows)
    return parse_checklist("\n".join(quoted).encode(), "Desk.csv", fields).criteria[0]


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ("{first_reply_within: 2m}", {"first_reply_within": "2m"}),
        ("{First reply within: two minutes}", {"first_reply_within": "2m"}),
        ("{Каждый ответ за: полчаса}", {"every_reply_within": "30m"}),
        (
            "{every_reply_within: 1d, working_hours: Да}",
            {"every_reply_within": "24h", "working_hours": True},
        ),
        ('{says: [sorry, "apolog*", no, 010]}', {"says": ["sorry", "apolog*", "no", "010"]}),
        ("{says: 'sorry, really'}", {"says": ["sorry, really"]}),
        ("\n      never_says: calm down, (.*)+", {"never_says": ["calm down", "(.*)+"]}),
        ("{at_most_messages: 12}", {"at_most_messages": 12}),
        ("{field: CSAT, at_least: '4,5'}", {"field": "CSAT", "at_least": 4.5}),
        ("{field: Tags, one_of: [a, b]}", {"field": "Tags", "one_of": ["a", "b"]}),
        ("{field: '@length', at_most: 10m}", {"field": "@length", "at_most": 600}),
        ("\n      - first_reply_within: 2m", {"first_reply_within": "2m"}),
        (
            "{never_says: [“calm down”, «ждите», null]}",
            {"never_says": ["calm down", "ждите", "null"]},
        ),
        ("First reply within 45 sec", {"first_reply_within": "45s"}),
    ],
)
def test_a_rule_in_yaml_is_read_as_people_type_it(typed, rule):
    assert in_yaml(f"rule: {typed}").rule == read_rule(rule)


@pytest.mark.parametrize(
    ("kind", "value", "rule"),
    [
        ("First reply within", "1 hour 30 minutes", {"first_reply_within": "90m"}),
        ("ПЕРВЫЙ ОТВЕТ ЗА", "00:02:00", {"first_reply_within": "2m"}),
        ("Первый ответ за", "минуту", {"first_reply_within": "1m"}),
        ("каждый ответ за 4 рабочих часа", "", {"every_reply_within": "4h", "working_hours": True}),
        (
            "Every reply within",
            "1 working day",
            {"every_reply_within": "9h", "working_hours": True},
        ),
        ("says", "sorry, I don't know", {"says": ["sorry", "I don't know"]}),
        ("Says:", "well, no; oh\nreally", {"says": ["well, no", "oh", "really"]}),
        (
            "Не говорит",
            "«ждите, пожалуйста» или «нет»",
            {"never_says": ["ждите, пожалуйста", "нет"]},
        ),
        ("{never_says: [calm down, oops]}", "", {"never_says": ["calm down", "oops"]}),
        ("At most twelve messages", "", {"at_most_messages": 12}),
        ("Сообщений не больше", "12", {"at_most_messages": 12}),
        ("Field", "CSAT >= 4", {"field": "CSAT", "at_least": 4}),
        ("Field", "Order total is at most $1,200", {"field": "Order total", "at_most": 1200}),
        ("Поле", "Оценка: 4 и выше", {"field": "Оценка", "at_least": 4}),
        ("Поле", "Оценка от 2 до 4,5", {"field": "Оценка", "at_least": 2, "at_most": 4.5}),
        ("Field", "CSAT = 4,5", {"field": "CSAT", "one_of": ["4", "5"]}),
        (
            "Field",
            "Status is one of open, on hold",
            {"field": "Status", "one_of": ["open", "on hold"]},
        ),
        ("Первый ответ в течение", "2 мин", {"first_reply_within": "2m"}),
        ("CSAT >= 4", "", {"field": "CSAT", "at_least": 4}),
        ("Field", "CSAT: 4+", {"field": "CSAT", "at_least": 4}),
        ("Field", "CSAT: 4-5", {"field": "CSAT", "at_least": 4, "at_most": 5}),
        ("Field", 'Age: "18-24"', {"field": "Age", "one_of": ["18-24"]}),
        ("field: CSAT, at_least: 4", "", {"field": "CSAT", "at_least": 4}),
    ],
)
def test_a_rule_in_a_sheet_is_read_as_people_type_it(kind, value, rule):
    assert in_sheet(Rule=kind, **{"Значение правила": value}).rule == read_rule(rule)


@pytest.mark.parametrize(
    "typed",
    [
        "Tags: refund, complaint\nHandled by: agent only",
        "Tags = refund; complaint; @handling: agent_only",
        "Tags: refund\nTags: complaint\nHandled by: Только оператор",
    ],
)
def test_only_for_is_typed_in_a_cell_in_many_ways(typed):
    wanted = {"Tags": ("refund", "complaint"), "@handling": ("agent_only",)}
    assert in_sheet(**{"Only for": typed}).only_for == wanted


def test_a_persons_question_and_a_signal_are_read_in_either_language():
    for found in (
        in_yaml("answered_by: person", "signal: yes"),
        in_sheet(**{"Кто отвечает": "Человек", "СИГНАЛ": "да"}),
    ):
        assert (found.answerer, found.signal) == (Answerer.PERSON, True)


def test_a_dash_leaves_a_cell_empty():
    found = in_sheet(Rule="-", **{"Only for": "—"})
    assert (found.rule, found.only_for) == (None, {})


def test_a_file_with_no_name_or_titles_gets_readable_ones():
    typed = """criteria:
      - {question: "Does a person answer in time?", rule: {first_reply_within: 2m}}
      - {question: "Does the customer threaten to leave?", signal: yes}
    """
    checklist = parse_checklist(typed.encode(), "Desk.yaml")
    assert checklist.name == "Desk"
    titles = [one.title for one in checklist.criteria]
    assert titles == ["Person answers in time", "Customer threatens to leave"]


def test_a_rule_is_written_on_one_line_and_a_plain_criterion_gains_nothing():
    lines = "    rule: {field: CSAT, at_least: 4}\n    only_for: {Tags: [a, b]}\n"
    assert lines in to_yaml(from_yaml(HEAD + lines))
    assert to_yaml(from_yaml(HEAD)).count("\n") == 5


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        (["rule: {first_reply_within: 2}"], 4, "not a length of time"),
        (["rule: {first_reply_within: '2:30'}"], 4, "not a length of time"),
        (["rule: {first_reply_within: -2m}"], 4, "not a length of time"),
        (["rule:", "  says: [a]", "  never_says: [b]"], 6, "exactly one"),
        (["rule: {frist_reply_within: 2m}"], 4, "did you mean “first_reply_within”"),
        (["rule: {working_hours: yes}"], 4, "exactly one"),
        (["rule: {says: [a], at_least: 4}"], 4, "no setting"),
        (["rule: {says: []}"], 4, "1 to 500"),
        (["rule: {says: [[a]]}"], 4, "one value"),
        (["rule:", "  says:", "    - order #5"], 6, "comment"),
        (["rule: {at_most_messages: 2.5}"], 4, "whole number"),
        (["rule: {field: CSAT}"], 4, "at_least, at_most or one_of"),
        (["rule:", "  field: CSAT", "  at_least: good"], 6, "not a number"),
        (["rule: fast replies"], 4, "no rule “fast replies”"),
        (["rule: Field CSAT > 3"], 4, "at least 4"),
        (["rule: {says: a}", "answered_by: person"], 5, "cannot both answer"),
        (["rule: {says: a}", "applies_when: It is late"], 5, "only_for"),
        (["rule: {says: a}", "check_facts: yes"], 5, "does not read the reference"),
        (["answered_by: rule"], 3, "names no rule"),
        (["answered_by: Ann"], 4, "judge or person"),
        (["rule: {first_reply_within: 2m}", "working_hours: yes"], 5, "belongs inside “rule”"),
        (["rule: {says: [How can I help?]}"], 4, "question mark must stand in quotes"),
        (["rule: {says: sorry, apologies}"], 4, "comma ends the value of “says”"),
        (["only_for: {'@handling': bot}"], 4, "is never “bot”; write one of: Bot only"),
        (["only_for: {Topic: Refunds}"], 4, "no topics"),
        (["only_for: [refund]"], 4, "a field and its values"),
        (["only_for:", "  Tags: []"], 5, "1 to 500"),
        (["rule:", "  at_least: 4", "  field: CSTA"], 6, "“CSTA”; did you mean “CSAT”"),
        (["only_for:", "  Tags: a", "  Order totl: 5"], 6, "did you mean “Order total”"),
    ],
)
def test_a_rule_that_cannot_be_used_is_refused_with_its_line(lines, line, cause):
    with pytest.raises(RefusedError, match=f"^Line {line} .*{cause}"):
        in_yaml(*lines, fields=FIELDS)


def test_a_fields_name_is_found_in_any_case_and_is_not_checked_before_there_are_dialogs():
    lines = ("rule: {field: csat, at_least: 4}", "only_for: {handled by: Bot only}")
    found = in_yaml(*lines, fields=FIELDS)
    assert (found.rule.field, found.only_for) == ("CSAT", {"@handling": ("bot_only",)})
    assert in_yaml(*lines).rule.field == "csat"


def test_a_sheets_unknown_field_is_refused_with_its_row_in_russian():
    with using_language("ru"), pytest.raises(RefusedError, match=r"Строка 2 .*«Tag».*«Tags»"):
        in_sheet(FIELDS, **{"Только для": "Tag: возврат"})
