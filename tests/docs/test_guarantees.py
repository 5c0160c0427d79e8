"""The table of guarantees names only tests, models and files that exist."""

import re
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.quick

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/reference/guarantees.md").read_text()
ROWS = re.findall(r"^\| [^|]+ \| `([^`]+)` \| `([^`]+)` \|$", PAGE, re.MULTILINE)


def test_every_row_of_the_table_names_a_place_and_a_test():
    assert len(ROWS) == sum(line.startswith("|") and "**" not in line for line in PAGE.splitlines()) - 2 > 0


def test_each_guarantee_has_a_pytest_test_or_a_dbt_unit_test():
    source = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    files = [yaml.load(path.read_text(), yaml.CSafeLoader) for path in (ROOT / "models").rglob("*.yml")]
    unit_tests = {test["name"] for file in files for test in file.get("unit_tests", [])}

    assert [test for _, test in ROWS if f"def {test}(" not in source and test not in unit_tests] == []


def test_each_guarantees_model_or_file_exists():
    nodes = {
        path.stem for folder in ("models", "functions", "seeds") for path in (ROOT / folder).rglob("*.*")
    }

    assert [place for place, _ in ROWS if place not in nodes and not (ROOT / place).is_file()] == []
