"""A region under a new name, through the command line and a real build."""


def test_leads_that_vanished_under_the_old_name_are_told_and_carried_on(town):
    gone = town.scraped_lead(town.add("n1", name="Blue Door"))
    town.scraped_lead(town.add("n2", name="Red Gate"))
    town.month("2025-01-01")
    town.remove("n1")
    town.load("2025-02-01")
    rename = ["region", "rename", "town", "city", "--by", "tester"]
    town.configure(regions={"city": town.settings["regions"]["town"]})
    assert "no complete snapshot" in town.run(*rename).stderr
    town.load("2025-03-01", "city")
    town.load("2025-04-01", "city")
    assert "town is still in use" in town.run(*rename).stderr
    del town.settings["regions"]["town"]
    town.configure()

    planned = town.run("plan", "city", "--json")

    told = planned.stderr
    assert [(former["region"], former["leads"]) for former in planned.json["left_behind"]] == [("town", 1)]
    assert "No plan covers 1 lead of town" in told
    assert "osmleads region rename town city" in told

    town.sql("update raw.osm_span set surroundings_hash = md5('')::uuid where osm_id = 1")
    assert [town.must(*rename)["objects"] for _ in range(2)] == [1, 0]
    assert len(town.sql("select from raw.osm_span where surroundings_hash = md5('')::uuid")) == 2

    planned = town.run("plan", "city", "--json")
    assert "No plan covers" not in planned.stderr
    assert planned.json["presence"]["stale_confirmed"] == 1
    assert town.sql("select kind from ledger.action where noco_record_id = %s", [gone]) == [
        {"kind": "delete"}
    ]
