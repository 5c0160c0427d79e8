"""The labelled places through the pair models, under the shipped weights, which were fitted to them.

This only guards against a step back. `python -m benchmarks.places` gives the held-out figures.
"""

from dataclasses import replace

import pytest

from benchmarks.places.figures import Matches, figures, tally
from benchmarks.places.sets import SETS

# Precision, automatic recall, F1 and recall with review.
LEAST = {
    "worldwide-overture": (0.99, 0.45, 0.88, 0.98),
    "pittsburgh-yelp": (0.99, 0.27, 0.88, 0.98),
    "edinburgh-yelp": (0.99, 0.45, 0.92, 0.98),
    "edinburgh-foursquare": (0.985, 0.21, 0.86, 0.965),
}
FIELDS = ("name", "address", "city", "postcode", "country", "category", "phone", "website", "lat", "lon")


def side(places, name, id_column):
    return [{id_column: row["id"]} | {field: row.get(field) for field in FIELDS} for row in places.rows(name)]


def pair_of(row):
    return row["noco_record_id"], row["osm_id"]


@pytest.mark.parametrize("places", SETS, ids=lambda places: places.title)
def test_precision_and_recall_on_labelled_places(match, shared_data, places):
    places = replace(places, folder=shared_data / "places" / places.title)

    matched = match(side(places, "leads", "noco_record_id"), side(places, "osm", "osm_id"))

    scores = {
        pair_of(row): 0.95 for row in matched.ranked if row["objects_at_rank"] + row["leads_at_rank"] > 2
    }
    scores |= {pair_of(row): float(row["score"]) for row in matched.similar}
    found = figures(tally(places, Matches([(lead, node) for lead, node, _ in matched.adoptions()], scores)))
    names = ("precision", "automatic_recall", "f1", "recall_with_review")
    assert {
        name: found[name]
        for name, least in zip(names, LEAST[places.title], strict=True)
        if found[name] < least
    } == {}
