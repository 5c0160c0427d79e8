import pytest

MODELS = (
    "region_objects",
    "region_leads",
    "leads_to_match",
    "exact_pairs",
    "name_signatures",
    "object_names",
    "lead_names",
    "token_blocks",
    "pairs_to_compare",
    "pair_features",
    "similar_pairs",
)


class Matched:
    """Leads and nodes are numbered from 1, and lie in Britain unless they say otherwise."""

    def __init__(self, rules, leads, objects, shuffle=list):
        rules.sql("truncate public.leads, public.objects")
        rules.insert(
            "public.leads",
            shuffle([{"noco_record_id": id, "country": "GB"} | lead for id, lead in enumerate(leads, 1)]),
        )
        rules.insert(
            "public.objects",
            shuffle(
                [
                    {"osm_type": "node", "osm_id": id, "country": "GB"} | node
                    for id, node in enumerate(objects, 1)
                ]
            ),
        )
        self.plans = rules.rerun(*MODELS)
        self.ranked = rules.sql(
            "select * from exact_pairs where is_best order by noco_record_id, osm_id, osm_type"
        )
        self.similar = rules.sql("select * from similar_pairs order by noco_record_id, place")

    def adoptions(self):
        return [
            (pair["noco_record_id"], pair["osm_id"], pair["match_rank"])
            for pair in self.ranked
            if pair["objects_at_rank"] == pair["leads_at_rank"] == 1
        ]

    def candidates(self):
        return [pair["osm_id"] for pair in self.similar]

    def most_rows_in_any_step(self):
        """The rows that the busiest node of any model's query plan gave or threw away."""

        def rows(node):
            handled = (
                node["Actual Rows"]
                + node.get("Rows Removed by Join Filter", 0)
                + node.get("Rows Removed by Filter", 0)
            )
            return max([handled * node["Actual Loops"], *map(rows, node.get("Plans", []))])

        return max(map(rows, self.plans))


@pytest.fixture
def match(rules):
    return lambda *sides, **options: Matched(rules, *sides, **options)
