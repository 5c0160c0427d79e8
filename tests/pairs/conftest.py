import pytest

MODELS = (
    "int_objects_to_match",
    "int_leads_to_match",
    "int_pairs_exact",
    "int_pairs_ranked",
    "int_objects_named",
    "int_objects_profiled",
    "int_leads_profiled",
    "int_leads_placed",
    "int_object_blocks",
    "int_lead_blocks",
    "int_pairs_blocked",
    "int_words_counted",
    "int_pairs_compared",
    "int_pairs_similar",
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
        self.ranked = rules.sql("select * from int_pairs_ranked order by noco_record_id, osm_id, osm_type")
        self.similar = rules.sql("select * from int_pairs_similar order by noco_record_id, place")

    def adoptions(self):
        return [
            (pair["noco_record_id"], pair["osm_id"], pair["match_rank"])
            for pair in self.ranked
            if pair["is_unique"]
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
