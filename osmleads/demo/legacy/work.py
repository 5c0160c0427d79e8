"""What the workflows and the table's owner do to the leads."""

import json
import random
from collections import Counter
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from osmleads.demo.legacy.merging import Record
from osmleads.demo.legacy.other_scrapers import invented_name, invented_phone, invented_site
from osmleads.demo.legacy.rates import Rates
from osmleads.demo.legacy.table import PERSON, WORKFLOW, LegacyTable

CHECKED_AT = "2022-01-01 09:00:00+00:00"


class Work:
    """One round. `share` scales the number of leads that it reaches; `label` tells it from other rounds."""

    def __init__(self, table: LegacyTable, rates: Rates, label: object, share: float) -> None:
        self._table, self._rates, self._label, self._share = table, rates, label, share

    def do(self) -> None:
        self._search_websites()
        self._search_emails()
        self._edit_by_hand()

    def _search_websites(self) -> None:
        rates, answered, failed = self._rates, {}, {}
        for row, dice in self._some(
            "website",
            rates.website_searched,
            lambda row: not row["website"] and not row["website_last_checked_at"],
        ):
            site, luck = invented_site(row["name"], dice), dice.random()
            search: dict[str, Any] = {"website_last_checked_at": CHECKED_AT}
            if luck < rates.search_succeeds:
                found = {
                    "website": site,
                    "Website_Found_By_Scraper": True,
                    "website_enrichment_status": "found",
                }
                answered[row["id"]] = search | found
            elif luck < rates.search_succeeds + rates.search_needs_review:
                review = {"Website_Review_Candidates": json.dumps([site]), "Website_Review_Status": "pending"}
                answered[row["id"]] = search | review | {"website_enrichment_status": "review"}
            else:
                why = {
                    "website_enrichment_status": "not_found",
                    "website_enrichment_reason": "No result fits.",
                }
                failed[row["id"]] = search | why
        self._table.write(WORKFLOW, answered, claims=["website"])
        self._table.write(WORKFLOW, failed)

    def _search_emails(self) -> None:
        rates = self._rates
        changes: dict[int, dict[str, Any]] = {}
        for row, dice in self._some(
            "email",
            rates.email_searched,
            lambda row: row["website"] and not row["Enriched_Luxeillum"] and not row["Enriched_Saas"],
        ):
            fields = changes[row["id"]] = {dice.choice(["Enriched_Luxeillum", "Enriched_Saas"]): True}
            if dice.random() >= rates.email_found:
                continue
            host = (urlsplit(row["website"]).hostname or "").removeprefix("www.")
            fields |= {"Email_Found": True, "email": row["email"] or f"manager@{host}"}
            if dice.random() < rates.sent_downstream:
                self._table.send_downstream({**row, **fields}, in_campaign=dice.random() < rates.in_campaign)
                if dice.random() < rates.offer_made:
                    fields["Offer_URL"] = f"https://offers.example/{dice.getrandbits(32):x}"
        self._table.write(WORKFLOW, changes, claims=["email", "phone"])
        self._table.write(
            WORKFLOW, {row["id"]: {"Blocked": True} for row, _ in self._some("block", rates.blocked)}
        )

    def _edit_by_hand(self) -> None:
        edits = {
            row["id"]: _hand_edit(row, dice) for row, dice in self._some("edit", self._rates.edited_by_hand)
        }
        self._table.write(PERSON, edits)
        for row, _ in self._some("comment", self._rates.commented):
            self._table.comment(row["id"], "Spoke to the manager; call again in spring.")

    def _some(
        self, topic: str, rate: float, wanted: Callable[[Record], object] = lambda row: True
    ) -> list[tuple[Record, random.Random]]:
        """A row's dice follow from its ids and not from `Id`, which depends on what osmleads has created."""
        seen: Counter[str] = Counter()
        chosen: list[tuple[Record, random.Random]] = []
        for row in self._table.rows().values():
            identity = row["osm_url"] or row["place_id"] or row["foursquare_id"]
            seen[identity] += 1
            dice = self._rates.dice(topic, self._label, identity, seen[identity])
            if row["name"] and wanted(row) and dice.random() < rate * self._share:
                chosen.append((row, dice))
        return chosen


def _hand_edit(row: Record, dice: random.Random) -> dict[str, str]:
    """One field. Clearing a wrong value is an edit too."""
    edits = [
        {"phone": invented_phone(dice)},
        {"website": invented_site(row["name"], dice)},
        {"email": f"{invented_name(dice).lower()}@example.org"},
        {"name": f"{row['name']} (ask for {invented_name(dice)})"},
        {"address": f"{row['address'] or ''} first floor".strip()},
        {"category": "key account"},
        {"business_status": "CLOSED"},
        *({field: ""} for field in ("phone", "website") if row[field]),
    ]
    return dice.choice(edits)
