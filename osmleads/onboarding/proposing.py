"""Proposes [columns] for a table of one's own, and describes the table that `init --create-table` makes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from osmleads_core.noco.contract import BY_NAME
from osmleads_core.noco.shape import CONTRACT_MAPPING, SYSTEM_FIELDS, ShapeColumn

NEW_TABLE = {
    "name": "Name",
    "category": "Category",
    "subcategory": "Cuisine or brand",
    "website": "Website",
    "phone": "Phone",
    "email": "Email",
    "address": "Address",
    "postcode": "Postcode",
    "city": "City",
    "area": "District",
    "state_region": "State",
    "country_name": "Country",
    "business_status": "Business status",
    "osm_url": "OSM link",
    "lead_updated_at": "Updated from OSM",
}
# A "Status" or a "Source" is more often the sales team's than ours, so neither is here.
_TITLES = {
    "osm_url": r"(link (to|in) )?(osm|open ?street ?map)( (link|url|page))?",
    "name": r"((company|business|place|venue|lead)( name)?|name|firm|organi[sz]ation)",
    "website": r"(company )?(web ?site|web|site|home ?page|url)",
    "phone": r"(phone|tel|telephone)( (number|no))?",
    "email": r"e ?mail( address)?|mail",
    "address": r"(street )?address",
    "postcode": r"post(al)? ?code|zip( code)?",
    "city": r"city|town",
    "area": r"district|suburb|neighbou?rhood",
    "state_region": r"province",
    "country_name": r"country",
    "category": r"category|industry|trade|business type",
}
_TYPES = {"phone": "PhoneNumber", "email": "Email"}


def new_columns() -> list[dict[str, str]]:
    """As NocoDB's API takes them."""
    ours = [{"title": title, "uidt": BY_NAME[field].ui_type} for field, title in NEW_TABLE.items()]
    return [*ours, {"title": "Notes", "uidt": "LongText"}]


def propose(columns: Sequence[ShapeColumn]) -> tuple[dict[str, str], list[str]]:
    """The mapping, and what a person should know of it. It always names the two columns that osmleads needs."""
    if set(NEW_TABLE.values()) <= {column.title for column in columns}:
        return dict(NEW_TABLE), []
    free = [column for column in columns if column.name not in SYSTEM_FIELDS]
    mapping: dict[str, str] = {}
    notes = []

    def take(field: str, found: list[ShapeColumn]) -> None:
        if field in mapping or len(found) != 1:
            return
        [column] = found
        free.remove(column)
        if not column.can_hold(field):
            notes.append(f'{field} is left out, as "{column.label}" is no {BY_NAME[field].ui_type}.')
        elif why := replace(column, key=field).why_unwritable():
            notes.append(f"{field} is left out, as {why}.")
        else:
            mapping[field] = column.title or column.name

    for field, pattern in _TITLES.items():
        take(field, [column for column in free if re.fullmatch(pattern, _words(column.label))])
    for field, title in CONTRACT_MAPPING.items():
        take(field, [column for column in free if column.label in (field, title)])
    for field, ui_type in _TYPES.items():
        take(field, [column for column in free if column.ui_type == ui_type])
    if "name" not in mapping:
        take("name", [column for column in free if column.ui_type == "SingleLineText"][:1])
        if guess := mapping.get("name"):
            notes.append(f'name = "{guess}" is a guess: it is the first column with a line of text.')
    for field in ("name", "osm_url"):
        if field not in mapping:
            mapping[field] = NEW_TABLE[field]
            notes.append(
                f'No column seems to hold {field}. In NocoDB, add a {BY_NAME[field].ui_type} field "{mapping[field]}", '
                "or give another title under [columns]."
            )
    return {field: mapping[field] for field in CONTRACT_MAPPING if field in mapping}, notes


def _words(title: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", title.lower()))
