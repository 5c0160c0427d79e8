"""The reference is what the code says, and the other pages name only commands and options that exist."""

import re

import click
import pytest

from osmleads.cli import all_commands
from scripts.generate_reference import REFERENCE, VARIABLES, reference

pytestmark = pytest.mark.quick

ROOT = REFERENCE.parents[2]


def test_the_reference_is_current():
    assert REFERENCE.read_text() == reference(), "Run `python scripts/generate_reference.py`."


def test_every_setting_has_a_meaning():
    assert re.findall(r"^\| `\w+` \|.*\|  \|$", reference(), re.MULTILINE) == []


def test_every_command_has_an_example():
    helps = reference().split("## Commands")[1].split("## Settings")[0].split("### ")[2:]

    assert len(helps) > 20
    assert [text.partition("\n")[0] for text in helps if "Example" not in text] == []


def test_it_lists_the_variables_that_the_code_names():
    sources = [
        path for folder in ("osmleads", "core", "loader", "writer") for path in (ROOT / folder).rglob("*.py")
    ]
    named = {name for path in sources for name in re.findall(r'"(OSMLEADS_\w+)"', path.read_text())}

    assert {re.sub(r"(?<=_DBT_).*", "*", name) for name in named} == set(VARIABLES)


def test_the_pages_name_only_real_commands_and_options():
    pages = {*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")} - {REFERENCE}
    code = "\n".join(map(_code_of, pages))
    calls = re.findall(r"(?:^|`|\$ |\$\(|&& )osmleads ([a-z-][^`#)\n&>]*)", code, re.MULTILINE)
    assert len(calls) > 50

    for call in calls:
        command = all_commands()
        words = re.sub(r"--(config|log-format) \S+", "", call).split()
        while isinstance(command, click.Group):
            assert words[0] in command.commands, call
            command = command.commands[words.pop(0)]
        options = {name for parameter in command.params for name in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= options, call


def _code_of(page):
    return "\n".join(re.findall(r"```sh\n.*?```|`[^`\n]+`", page.read_text(), re.DOTALL))
