import re

import pytest

from core.authoring.files import from_yaml
from core.settings.environment import PROJECT_FOLDER

PAGES = [PROJECT_FOLDER / "README.md", *sorted((PROJECT_FOLDER / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_pictures_and_named_files_exist(page):
    text = page.read_text("utf-8")
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor
    for path in re.findall(r"`((?:core|pages|tests)/[\w/.]+)`", text):
        assert (PROJECT_FOLDER / path).exists(), path


def test_the_example_checklist_loads():
    guide = (PROJECT_FOLDER / "docs" / "criteria.md").read_text("utf-8")
    checklist = from_yaml(re.search(r"```yaml\n(.*?)```", guide, re.DOTALL)[1])
    assert (checklist.target, len(checklist.criteria)) == (0.9, 3)
