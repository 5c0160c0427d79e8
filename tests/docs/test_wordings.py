"""Every code that the models, the functions or the writer can give has words, and none of these is jargon.

The codes are read from the source, so a new one fails here until the seed `wordings` has a row for it.
"""

import csv
import re
from pathlib import Path

import pytest

from osmleads.words import wordings
from tests.support.browsing import jargon_in

pytestmark = pytest.mark.quick

ROOT = Path(__file__).parents[2]
TOKEN = re.compile(r"'(?:[^']|'')*'|\w+|\S")


def source(*patterns):
    files = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    assert files, patterns
    return re.sub(r"(?m)^\s*--.*", "", "\n".join(path.read_text() for path in files))


def found(pattern, *files):
    codes = set(re.findall(pattern, source(*files)))
    assert codes, f"{pattern} finds nothing in {files}"
    return codes


def results(sql):
    """The texts that an expression can give, as opposed to those that it compares."""
    tokens, texts, brackets = TOKEN.findall(re.sub(r"> array \[.*?\]", "", sql)), set(), []
    for before, token in zip(["then", *tokens], tokens, strict=False):
        is_listed = brackets[-1:] == ["["] and before in ("[", ",")
        if token[0] == "'" and (before in ("then", "else", "return") or is_listed):
            texts.add(token.strip("'{}"))
        if token in ("(", "["):
            brackets.append(token)
        elif token in (")", "]"):
            brackets = brackets[:-1]
    return texts - {""}


def values_of(columns, *files):
    """What the expressions named so can give."""
    sql, texts = source(*files), set()
    for alias in re.finditer(rf"\bas (?:{columns})\b", sql):
        tokens, depth = [], 0
        for token in reversed(TOKEN.findall(sql[sql.rfind("\n\n", 0, alias.start()) + 1 : alias.start()])):
            depth += (token in ")]") - (token in "([")
            if depth < 0 or (depth == 0 and token in (",", "select")):
                break
            tokens.append(token)
        texts |= results(" ".join(reversed(tokens)))
    assert texts, f"No {columns} in {files}"
    return texts


MATCHING = "models/matching/**/*.sql"
ALL_SQL = ("models/**/*.sql", "functions/**/*.sql", "macros/*.sql", "osmleads/planning/sql/*.sql")


def candidates_reasons():
    unmatched = re.search(r"'reasons', (array\[.*?\])", source("models/matching/candidates.sql"), re.DOTALL)
    return (
        values_of("reasons?|collisions|caution|address_verdict|name_used|objections", MATCHING)
        | results(unmatched[1])
        | values_of("problems", "models/caches/normalized_leads.sql")
        | values_of("doubt", "models/provenance/object_fates.sql")
        | results(source("functions/identity/same_business.sql", "functions/writing/rival_reason.sql"))
    )


def safety_reasons():
    files = ("models/safety/lead_objections.sql", "functions/safety/lead_safety.sql")
    claims = "models/provenance/field_claims.sql"
    listed = found(r"'(?:protected|unknown|manual_owned)', '(\w+[a-z])'", *files, claims)
    given = values_of("reason", claims, "models/provenance/lead_fields.sql", files[0])
    given |= found(r"noco_record_id, '(\w+)', null, null", claims)
    endings = {text for text in given if text[0] == "_"}
    return (
        listed
        | given - endings
        | {writer + ending for writer in ("person", "workflow", "unknown") for ending in endings}
        | {"other_scraper_edited"}
        | {
            f"downstream_{state}"
            for state in found(r"(?:then|else) '(not_\w+|unread\w+)'", "macros/evidence.sql")
        }
        | results(re.search(r"case when state is null.*", source(files[0]))[0])
        | results(re.search(r"case when \{\{ waives_staleness.*", source("macros/evidence.sql"))[0])
    )


def subjects():
    kinds = values_of("kind", "models/matching/*_doubts.sql") | {"match"}
    states = values_of("source_presence_state", "models/source/source_presence.sql") - {"stale_confirmed"}
    holds = found(r"\(\s*'(\w+)',\s+(?:is_|not )", "models/source/absent_objects.sql")
    holds |= values_of("placement", "models/source/asked_regions.sql") - {"inside"}
    named = {"kind": kinds, "presence": states, "hold": holds}
    return {f"{prefix}_{code}" for prefix, codes in named.items() for code in codes}


def setbacks():
    steps = ("functions/writing/*_obstacle.sql", "functions/undoing/undo_step.sql")
    in_sql = found(r"""['"]reason['"][:,] ['"](\w+)""", *steps) | values_of("reason", *steps)
    in_sql |= results(re.search(r"'reason', (case .* end)", source(*steps))[1])
    troubles = found(r"(?:NotTaken|Unanswered|Rejected|Denied)\(\"(\w+)\"", "writer/*/api.py")
    return (
        in_sql
        | troubles
        | found(r"'(\w+)', keys, index_keys", "writer/*/sql/add_late_*.sql")
        | found(r'(?m)^[A-Z_]+ = "(\w+)"$', "writer/*/journal.py")
        | found(r'Finding\(\s*found\.action, [\w.]+, "(\w+)"', "writer/*/*.py")
    )


CODES = {
    "reason": lambda: (
        candidates_reasons()
        | safety_reasons()
        | subjects()
        | found(r"\b(?:in_)?words\('(\w+)'[,)]", *ALL_SQL)
    ),
    "suggestion": lambda: (
        values_of("suggested_because|advantage", MATCHING)
        | found(r"'suggested_because', case .* then '(\w+)'", MATCHING)
    ),
    "setback": setbacks,
    "check": lambda: set(
        re.findall(r"'(\w+)'", re.search(r"macro safety_checks.*?endmacro", source(*ALL_SQL), re.DOTALL)[0])
    ),
}


@pytest.mark.parametrize("topic", CODES)
def test_each_code_has_words_and_all_words_have_a_code(topic):
    assert set(wordings(topic)) == CODES[topic]()


def seed(name, *columns):
    with (ROOT / "seeds" / name).open(encoding="utf-8", newline="") as file:
        return [[row[column] for column in columns] for row in csv.DictReader(file)]


def test_a_code_is_worded_once():
    codes = [tuple(row) for row in seed("wording/wordings.csv", "topic", "code")]

    assert len(codes) == len(set(codes))


def test_no_words_are_jargon():
    rows = [
        *seed("wording/wordings.csv", "wording", "label"),
        *seed("pairs/score_weights.csv", "says"),
        *seed("coverage/coverage_limits.csv", "reason", "remedy"),
        *seed("suspicion/junk_signs.csv", "sign"),
    ]

    assert jargon_in(text for row in rows for text in row) == []


def test_the_reason_that_names_a_pattern_begins_as_action_pattern_expects():
    [beginning] = found(r"starts_with\(reasons\[2\], '(.*?)'\)", "functions/deciding/action_pattern.sql")

    assert wordings("reason")["once_followed"].text.startswith(beginning)
