"""Checklists as YAML.

It is read as nodes, not values: nodes know their line, and `name: No` or `key: 010` stays text.
"""

import re
from typing import Any

import yaml

from core.authoring.assembly import FileEntry, WrittenValue, assemble, identify, refusal
from core.authoring.properties import CHECKLIST_PROPERTIES, CRITERION_PROPERTIES
from core.domain.base import RefusedError
from core.domain.checklists import Checklist, Criterion
from core.translations import _

_LISTS = ("criteria", "earlier_references")
_PROSE = ("name", "description", "reference", "text", "question", "guidance", "applies_when")
_SWALLOWED_BY_COMMENT = re.compile(r" #[^\s#]")


def from_yaml(text: str) -> Checklist:
    root = _compose(text)
    if not isinstance(root, yaml.MappingNode):
        cause = _("a checklist begins with “name:”, then “criteria:” and a list of questions.")
        raise refusal(_line(root.start_mark.line if root else 0), cause)
    pairs = _pairs(root, (*CHECKLIST_PROPERTIES, *_LISTS))
    criteria, earlier = (_items(pairs.pop(name, None)) for name in _LISTS)
    return assemble(
        _entry(root, pairs, text),
        [_item(node, CRITERION_PROPERTIES, text) for node in criteria],
        [_item(node, ("until", "text"), text) for node in earlier],
    )


def to_yaml(checklist: Checklist) -> str:
    """Properties left at their defaults are not written."""
    document = checklist.model_dump(mode="json", exclude_defaults=True)
    document["criteria"] = [_criterion_document(criterion) for criterion in checklist.criteria]
    return yaml.dump(document, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100)


def _compose(text: str) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    except yaml.reader.ReaderError as error:
        cause = _("there is an unprintable character; retype the line.")
        raise refusal(_line(text.count("\n", 0, error.position)), cause) from None
    except yaml.MarkedYAMLError as error:
        raise _syntax_refusal(error, text) from None
    except (RecursionError, ValueError, OverflowError):
        raise RefusedError(_("This is not a checklist file; choose a YAML or Excel one.")) from None
    return root


def _syntax_refusal(error: yaml.MarkedYAMLError, text: str) -> RefusedError:
    context, mark = error.context or "", error.problem_mark
    if re.search("quoted scalar|flow|simple key", context):
        mark = error.context_mark or mark
    number = mark.line if mark else 0
    line = "".join(text.split("\n")[number : number + 1])
    if re.match(r"[ -]*\t", line) or "'\\t'" in (error.problem or ""):
        cause = _("there is a tab; use spaces instead.")
    elif "escape" in (error.problem or ""):
        cause = _("a backslash cannot stand in double quotes; use single quotes.")
    elif re.search("quoted scalar|flow", context):
        cause = _("a quotation mark or bracket is never closed; close it.")
    elif "single document" in context:
        cause = _("a second checklist begins here; keep one in a file.")
    elif "simple key" in context:
        cause = _("a colon and a space must follow the property's name.")
    elif re.search(r": .*:(\s|$)|: +([*&!%@`]|[\"'].*[\"'] *[^\s#])", line):
        cause = _("the text holds a colon or another special sign; put all of it in quotes.")
    else:
        cause = _("the line does not fit here; check its indentation, dash and colon.")
    return refusal(_line(number), cause)


def _line(index: int) -> str:
    return _("Line {number} of the checklist").format(number=index + 1)


def _place(node: yaml.Node) -> str:
    return _line(node.start_mark.line)


_Pair = tuple[yaml.Node, yaml.Node]


def _pairs(node: yaml.Node, among: tuple[str, ...]) -> dict[str, _Pair]:
    pairs: dict[str, _Pair] = {}
    inherited: dict[str, _Pair] = {}
    for label, value in node.value:
        written = label.value if isinstance(label, yaml.ScalarNode) else "?"
        stands_above = value.end_mark.index <= label.start_mark.index
        if (
            written == "<<"
            and isinstance(value, yaml.MappingNode)
            and stands_above
            and not inherited
        ):
            inherited = _pairs(value, among)
        else:
            pairs[identify(written, _place(label), among, pairs)] = (label, value)
    return inherited | pairs


def _items(pair: _Pair | None) -> list[yaml.Node]:
    if pair is None or pair[1].value == "":
        return []
    label, value = pair
    if not isinstance(value, yaml.SequenceNode):
        cause = _("“{property}” must be a list; begin each item with a dash and a space.")
        raise refusal(_place(label), cause.format(property=label.value))
    return [item for item in value.value if item.value != ""]


def _item(node: yaml.Node, among: tuple[str, ...], text: str) -> FileEntry:
    """An item that is plain text is the first property alone: a bare question."""
    if isinstance(node, yaml.MappingNode):
        return _entry(node, _pairs(node, among), text)
    label = yaml.ScalarNode("", among[0], node.start_mark)
    return _entry(node, {among[0]: (label, node)}, text)


def _entry(node: yaml.Node, pairs: dict[str, _Pair], text: str) -> FileEntry:
    properties = {}
    for name, (label, value) in pairs.items():
        if not isinstance(value, yaml.ScalarNode):
            cause = _("“{property}” must be one value, not a list; put the text in quotes.")
            raise refusal(_place(label), cause.format(property=label.value))
        bare = value.style is None
        if bare and name in _PROSE and _SWALLOWED_BY_COMMENT.match(text, value.end_mark.index):
            cause = _("the text after # would be lost as a comment; put all of it in quotes.")
            raise refusal(_line(value.end_mark.line), cause)
        absent = bare and value.value in ("null", "~") and name not in ("name", "key")
        properties[name] = WrittenValue(_place(label), label.value, "" if absent else value.value)
    return FileEntry(_place(node), properties)


def _criterion_document(criterion: Criterion) -> dict[str, Any]:
    given = criterion.model_dump(mode="json", exclude_defaults=True)
    if criterion.weight != 1 and criterion.weight % 1 == 0:
        given["weight"] = int(criterion.weight)
    return {name: given[name] for name in ("key", *CRITERION_PROPERTIES) if name in given}


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _represent_text)
