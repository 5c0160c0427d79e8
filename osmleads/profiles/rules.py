"""Checks the rows of the profile seeds and hashes each profile's rules. The models apply them."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from osmleads_core.sidecar.errors import WrongCall

SeedRow = Mapping[str, str | None]
Rule = dict[str, Any]

TAXONOMY = ("query_name", "query_display_name", "selector_id", "industry_slug")
DEFAULT_PRIORITY = 100
CHAIN_KEY = "osmleads:chain"
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
_VERSION = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,29}")
_KEY = re.compile(r"[a-z0-9_][A-Za-z0-9_:.-]*")
_EFFECTS = ("include", "exclude", "review")
_YES, _NO = ("yes", "true", "1"), ("", "no", "false", "0")


@dataclass(frozen=True)
class Profile:
    id: str
    version: str
    description: str
    is_retired: bool
    rules: list[Rule]

    @property
    def rules_hash(self) -> str:
        """The same for the same rules, however their rows and lists are ordered or spaced."""
        return hashlib.sha256(json.dumps(self.rules, sort_keys=True).encode()).hexdigest()

    @property
    def needed_keys(self) -> set[str]:
        """The keys by which it takes objects. Its other rules only read objects that are kept anyway."""
        return set() if self.is_retired else {rule["tag_key"] for rule in self.rules if rule["taxonomy"]}


class _BadRow(Exception):
    pass


def parse_profiles(profile_rows: Iterable[SeedRow], rule_rows: Iterable[SeedRow]) -> dict[str, Profile]:
    profiles: dict[str, Profile] = {}
    for seed, rows, add in (
        ("profiles", profile_rows, _add_profile),
        ("profile_rules", rule_rows, _add_rule),
    ):
        for number, row in enumerate(rows, 2):
            cells = {name: _cell(value) for name, value in row.items()}
            try:
                add(profiles, cells)
            except _BadRow as cause:
                name = "/".join(filter(None, (cells["profile_id"], cells.get("rule_id"))))
                raise WrongCall(f"Row {number} of the seed {seed}.csv ({name[:80]!r}) {cause}.") from None
    for profile in profiles.values():
        profile.rules.sort(key=lambda rule: rule["rule_id"])
        if not profile.is_retired and not profile.needed_keys:
            raise WrongCall(
                f"The profile {profile.id} takes no object; give it an include rule in profile_rules.csv, "
                "or set retired to yes in profiles.csv."
            )
    return profiles


def _cell(value: str | None) -> str:
    # dbt loads the word null as an empty cell.
    text = (value or "").strip(" ")
    return "" if text.lower() == "null" else text


def _add_profile(profiles: dict[str, Profile], cells: dict[str, str]) -> None:
    profile_id, retired = _name(cells, "profile_id"), cells["retired"].lower()
    if profile_id in profiles:
        raise _BadRow("repeats a profile; keep one row, with the version that its rules have now")
    if not _VERSION.fullmatch(cells["version"]):
        raise _BadRow("has no usable version; write up to 30 letters, digits, dots or dashes, such as 2")
    if retired not in _YES + _NO:
        raise _BadRow(f"has {retired[:40]!r} under retired; write yes or no")
    profiles[profile_id] = Profile(profile_id, cells["version"], cells["description"], retired in _YES, [])


def _add_rule(profiles: dict[str, Profile], cells: dict[str, str]) -> None:
    profile, rule_id = profiles.get(cells["profile_id"]), _name(cells, "rule_id")
    effect = cells["effect"].lower()
    if profile is None:
        raise _BadRow("names a profile that profiles.csv lacks; add it there, or remove the row")
    if any(rule["rule_id"] == rule_id for rule in profile.rules):
        raise _BadRow("repeats a rule_id; give each of a profile's rules its own")
    if effect not in _EFFECTS:
        raise _BadRow(f"has the effect {effect[:40]!r}; write include, exclude or review")
    if not re.fullmatch(r"[0-9]{0,6}", cells["priority"]):
        raise _BadRow("has a priority that is no whole number from 0 to 999999; correct it or leave it empty")
    if CHAIN_KEY in cells["requires"] or (
        cells["tag_key"] == CHAIN_KEY
        and (cells["tag_values"].lower() != "yes" or cells["requires"] or cells["query_name"])
    ):
        raise _BadRow(
            f"misuses {CHAIN_KEY}; write it as tag_key, with the value yes and the later cells empty"
        )
    conditions = cells["requires"].split("&") if cells["requires"] else []
    profile.rules.append(
        {
            "rule_id": rule_id,
            "effect": effect,
            "tag_key": _key(cells["tag_key"], "tag_key"),
            "tag_values": _values(cells["tag_values"], "tag_values"),
            "requires": sorted({_condition(condition) for condition in conditions}),
            "priority": int(cells["priority"] or DEFAULT_PRIORITY),
            "taxonomy": _taxonomy(cells, effect),
        }
    )


def _name(cells: dict[str, str], column: str) -> str:
    if not NAME.fullmatch(cells[column]):
        raise _BadRow(f"has no usable {column}; write up to 60 lower-case letters, digits, _ or -")
    return cells[column]


def _key(text: str, column: str) -> str:
    if not _KEY.fullmatch(text):
        raise _BadRow(
            f"has {text[:40]!r} as a key under {column}; spell it as OSM does, such as contact:website"
        )
    return text


def _values(text: str, column: str) -> list[str]:
    # bytes.lower() folds A to Z only, as the models do.
    values = {value.strip(" ").encode().lower().decode() for value in text.split("|")}
    if "" in values or re.search(r"[;=\x00-\x1f]", text) or re.fullmatch(r"[a-z_]+(, ?[a-z_]+)+", text):
        raise _BadRow(f"has {text[:40]!r} as values under {column}; write them as cafe|bar, or * for any")
    if "*" in text and values != {"*"}:
        raise _BadRow(f"has * beside other text under {column}; write * alone, or list the values")
    return sorted(values)


def _condition(text: str) -> str:
    keys, has_values, values = text.partition("=")
    sorted_keys = sorted({_key(key.strip(" "), "requires") for key in keys.split("|")})
    return f"{'|'.join(sorted_keys)}={'|'.join(_values(values if has_values else '*', 'requires'))}"


def _taxonomy(cells: dict[str, str], effect: str) -> dict[str, str]:
    taxonomy = {column: cells[column] for column in TAXONOMY if cells[column]}
    if effect == "exclude" and taxonomy:
        raise _BadRow(f"excludes, yet has a {next(iter(taxonomy))}; empty the cell or change the effect")
    if (effect == "include" or taxonomy) and (lacking := [name for name in TAXONOMY if name not in taxonomy]):
        raise _BadRow(f"has no {lacking[0]}; a rule that makes leads needs all of {', '.join(TAXONOMY)}")
    return taxonomy
