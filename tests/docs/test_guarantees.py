"""The docs name only tests, models and pages that exist."""

import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.quick

ROOT = Path(__file__).parents[2]
ROWS = re.findall(r"^\| [^|]+ \| `([^`]+)` \| `([^`]+)` \|$", (ROOT / "docs/guarantees.md").read_text(), re.M)


def test_every_row_of_the_table_names_a_place_and_a_test():
    lines = (ROOT / "docs/guarantees.md").read_text().splitlines()

    assert len(ROWS) == sum(line.startswith("|") and "**" not in line for line in lines) - 2 > 0


def test_each_guarantees_test_exists():
    source = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))

    assert [test for _, test in ROWS if f"def {test}(" not in source] == []


def test_each_guarantees_model_or_file_exists():
    nodes = {
        path.stem for folder in ("models", "functions", "seeds") for path in (ROOT / folder).rglob("*.*")
    }

    assert [place for place, _ in ROWS if place not in nodes and not (ROOT / place).is_file()] == []


def test_every_link_between_the_pages_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (page, link) for page in pages for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    ]

    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
    assert {link for page, link in links if page.name == "README.md"} >= {
        f"docs/{page.name}" for page in pages[1:]
    }
