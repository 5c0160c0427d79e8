"""What a lead table should hold after a run of extracts, worked out in plain Python and without the models.

Whether two objects are one business is a judgement, so those come as tables. Objects are named "n1" or "w2".
"""

import re
from dataclasses import dataclass, field

import osmium

BUSINESS_KEYS = ("amenity", "tourism", "shop", "office", "craft", "healthcare", "leisure", "sport")


def read_tags(path):
    """Of every object in the file."""
    return {f"{item.type_str()}{item.id}": dict(item.tags) for item in osmium.FileProcessor(str(path))}


def values_in(tags):
    def first(*keys):
        return next((tags[key].strip() for key in keys if key in tags), "")

    site, street = first("website", "contact:website"), first("addr:street", "addr:place")
    town = [first(f"addr:{part}") for part in ("suburb", "city", "state", "postcode", "country")]
    address = ", ".join(filter(None, [f"{first('addr:housenumber')} {street}".strip(), *town]))
    return {
        "name": first("name", "brand"),
        "category": first(*BUSINESS_KEYS),
        "subcategory": first("cuisine", "tourism:type", "brand", "operator"),
        "website": site if "://" in site or not site else f"https://{site}",
        "phone": first("phone", "contact:phone"),
        "email": first("email", "contact:email").lower(),
        "address": first("addr:full") or address,
        "city": first("addr:city"),
        "postcode": first("addr:postcode"),
        "lead_country": first("addr:country", "is_in:country"),
        "business_status": "CLOSED" if is_closed(tags) else "",
    }


def is_closed(tags):
    return not any(key in tags for key in BUSINESS_KEYS) and any(key.startswith("disused:") for key in tags)


def _says_less(address, than):
    return set(re.split("[ ,]+", address)) <= set(re.split("[ ,]+", than))


@dataclass
class Lead:
    # As the row names it, which a remap does not change.
    first_object: str
    values: dict
    last_in_osm: dict
    claimed: set = field(default_factory=set)
    missed_extracts: int = 0
    # Those in which the object is absent, or has no business tags.
    extracts_without_business: int = 0


class Reckoning:
    """The extracts must be over 60 days apart. Each remap is accepted before the next extract."""

    def __init__(self, *, wanted, remaps, twins, new_tenants):
        self.wanted, self.remaps, self.twins, self.new_tenants = wanted, remaps, twins, new_tenants
        self.leads, self.deleted, self._moves = {}, [], {}

    def start_with(self, name, row, tags, claimed):
        values = values_in(tags)
        self.leads[name] = Lead(name, {column: row[column] for column in values}, values, claimed)

    def rows(self):
        return {lead.first_object: lead.values for lead in self.leads.values()}

    def take(self, osm):
        for old, new in self._moves.items():
            self.leads[new] = self.leads.pop(old)
        self._moves = {
            old: new
            for old, new in self.remaps.items()
            if old in self.leads and not self._is_wanted(osm.get(old)) and self._is_wanted(osm.get(new))
        }
        for name, lead in list(self.leads.items()):
            lead.missed_extracts = 0 if name in osm else lead.missed_extracts + 1
            is_business = any(key in osm.get(name, ()) for key in BUSINESS_KEYS)
            lead.extracts_without_business = 0 if is_business else lead.extracts_without_business + 1
            if name in self._moves:
                continue
            if name in osm:
                self._refresh(lead, values_in(osm[name]), self.new_tenants.get(name))
            if name in self.twins:
                continue
            if lead.missed_extracts >= 2 and not lead.claimed:
                self.deleted.append(self.leads.pop(name).first_object)
            elif lead.extracts_without_business >= 2:
                lead.values["business_status"] = "CLOSED"
        for name in osm.keys() - self.leads.keys() - self.twins - set(self._moves.values()):
            if self._is_wanted(osm[name]):
                self.leads[name] = Lead(name, values_in(osm[name]), values_in(osm[name]))

    def _is_wanted(self, tags):
        return bool(
            tags
            and any(tags.get(key) in values for key, values in self.wanted.items())
            and values_in(tags)["name"]
            and tags.get("access") not in ("private", "no")
        )

    def _refresh(self, lead, offered, new_tenant):
        if offered["business_status"]:
            lead.values["business_status"] = "CLOSED"
        elif offered["category"] and offered["name"] != new_tenant:
            for column, value in offered.items():
                is_poorer = not value or (column == "address" and _says_less(value, lead.values[column]))
                if value != lead.last_in_osm[column] and not is_poorer and column not in lead.claimed:
                    lead.values[column] = value
            lead.last_in_osm = offered
