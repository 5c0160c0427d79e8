"""The pages hang together."""

import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.quick

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def links_of(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]

    assert broken == []


def test_the_readme_links_every_page():
    assert set(PAGES) - {target for target, _ in links_of(README)} == {README}


def test_every_path_of_the_project_that_a_page_names_exists():
    folders = "benchmarks|core|deploy|functions|loader|macros|models|osmleads|scripts|tests|writer"
    text = "".join(page.read_text() for page in PAGES)
    paths = re.findall(rf"`(?:python )?((?:{folders})/[\w./]*)`", text)

    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []
