"""Three years of Monaco, through the command line and a real build, under a profile of one's own."""

from collections import Counter


def test_monaco_loses_the_businesses_that_left_the_map_and_no_others(town, shared_data):
    town.must("profile", "copy")
    for seed, row in [
        ("profiles", "banks,2026.1,Banks and their branches,"),
        ("profile_rules", "banks,all,include,amenity,bank,,,bank,Banks,banks_all,finance"),
        ("profile_rules", "banks,chains,review,brand,*,,,,,,"),
    ]:
        with (town.folder / "seeds" / f"{seed}.csv").open("a") as file:
            print(row, file=file)
    town.configure(regions={"town": {"countries": ["MC"], "profiles": ["luxeillum", "banks"]}})
    town.must("profile", "approve", "banks", "--by", "tester")
    town.must("load", "noco")
    for day in ("2021-04-21", "2022-07-19", "2023-12-26"):
        town.must("load", "osm", "town", "--file", shared_data / "osm" / f"monaco-{day}.osm.pbf")

    town.must("plan", "town")

    gone = town.sql(
        """
        select source_presence_state, consecutive_missing_snapshots as count
        from ledger.osm_source_presence
        inner join ops_r_town.int_objects_seen using (osm_type, osm_id)
        where source_presence_state <> 'present' and is_business and tags ? 'name'
        """
    )
    assert Counter(row["count"] for row in gone) == {2: 2, 1: 6}
    assert {row["count"] for row in gone if row["source_presence_state"] == "stale_confirmed"} == {2}
    pending = town.must("profile", "pending", "town")["pending"]
    assert {row["rule"] for row in pending if row["profile_id"] == "banks"} == {"chains"}
    assert town.sql("select id from ledger.action where values_after ->> 'selector_id' = 'banks_all'")
