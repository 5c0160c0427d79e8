"""How untidy the table is. These are estimates: nothing here was measured on production."""

import random
from dataclasses import dataclass


@dataclass(frozen=True)
class Rates:
    seed: int = 1

    # Of the objects that the old scraper's jobs select, at each visit.
    revisited: float = 0.7
    sent_without_lookup: float = 0.03
    blank_tags: float = 0.05
    id_shared_abroad: float = 0.005
    # Of the named ones.
    on_google: float = 0.25
    on_foursquare: float = 0.1
    neighbour_only_on_google: float = 0.05

    # Of the named rows, in a whole round of work.
    website_searched: float = 0.4
    search_succeeds: float = 0.35
    search_needs_review: float = 0.1
    email_searched: float = 0.3
    email_found: float = 0.5
    sent_downstream: float = 0.5
    in_campaign: float = 0.5
    offer_made: float = 0.2
    blocked: float = 0.01
    commented: float = 0.02
    edited_by_hand: float = 0.05

    def dice(self, *subject: object) -> random.Random:
        """One generator a subject, so that a business meets the same fate whatever became of the others."""
        return random.Random("/".join(map(str, (self.seed, *subject))))
