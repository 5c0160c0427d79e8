"""The labelled places through the pair models; `python -m benchmarks.places` takes them through `plan`."""

import pytest

from benchmarks.places import SETS, Places

TARGETS = {
    "pittsburgh-yelp": (0.99, 0.27, 0.97),
    "edinburgh-yelp": (0.99, 0.45, 0.97),
    "edinburgh-foursquare": (0.985, 0.21, 0.97),
}


@pytest.mark.parametrize(("name", "city", "country"), SETS)
def test_precision_and_recall_on_labelled_places(match, shared_data, name, city, country):
    places = Places(shared_data / "places" / name, city, country)

    matched = match(
        [places.fields(row) | {"noco_record_id": row["id"]} for row in places.rows("leads")],
        [
            places.fields(row) | {"osm_id": row["id"], "lat": row["lat"], "lon": row["lon"]}
            for row in places.rows("osm")
        ],
    )

    colliding = [pair for pair in matched.ranked if pair["objects_at_rank"] <= 3]
    figures = places.figures(
        adopted=[(lead, node) for lead, node, _ in matched.adoptions()],
        candidates=[(pair["noco_record_id"], pair["osm_id"]) for pair in colliding + matched.similar],
    )
    precision, automatic_recall, recall_with_review = TARGETS[name]
    assert figures.precision >= precision
    assert figures.automatic_recall >= automatic_recall
    assert figures.recall_with_review >= recall_with_review
