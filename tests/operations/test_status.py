"""`status` says how old each region's data is and what waits for a person."""

from osmleads_core.sidecar.locks import region_lock, snapshot_lock, writer_lock


def waiting(town, region="town"):
    return "\n".join(town.must("status")["regions"][region]["waiting"])


def test_it_shows_the_data_the_plan_and_what_waits(story):
    status = story.town.must("status")
    region, plan_id = status["regions"]["town"], story.june.id

    assert status["leads"]["rows"] == len(story.town.table.rows())
    assert region["data_time"].startswith("2026-05-20")
    assert [(plan["plan_id"], plan["undecided"]) for plan in region["plans"]] == [(plan_id, 3)]
    assert region["waiting"] == [
        f"Plan {plan_id} has 3 actions to decide: osmleads review {plan_id}",
        f"1 question to answer (possible move: 1): osmleads review {plan_id}",
    ]
    assert "town: data of 2026-05-20" in story.town.run("status").stdout


def test_it_follows_a_plan_to_an_apply_that_was_cut_off(story, copies):
    town, plan_id = copies(story.town), story.june.id
    town.approve(plan_id)
    assert f"3 actions to apply: osmleads apply {plan_id}" in waiting(town)

    town.sql(
        "insert into ledger.write_journal (action_id, event) values (%s, 'intent')",
        [story.june.actions[0]["id"]],
    )

    assert f"cut off with 1 write unsettled: osmleads apply {plan_id}" in waiting(town)
    with town.workspace.connect() as writer, writer_lock(writer), snapshot_lock(writer):
        assert "cut off" not in waiting(town)
        assert "An apply is running." in town.run("status").stdout


def test_it_tells_of_old_unplanned_and_failed_data(story, copies):
    town = copies(story.town)
    town.configure(safety={"max_snapshot_age_days": 1})
    assert "too old for deletes" in waiting(town)

    town.configure(safety={"max_snapshot_age_days": 36500})
    town.load("2026-06-20")
    assert "not planned yet: osmleads plan town" in waiting(town)

    (town.folder / "page.osm.pbf").write_text("<html>Busy</html>")
    town.run("load", "osm", "town", "--file", town.folder / "page.osm.pbf")
    assert "did not count" in waiting(town)


def test_a_plan_under_other_rules_is_not_offered_for_review(story, copies):
    town = copies(story.town)
    (town.folder / "seeds").mkdir()
    (town.folder / "seeds" / "shared_hosts.csv").write_text("host,kind\nfacebook.com,profiles\n")

    assert f"Plan {story.june.id} is made under other rules" in waiting(town)
    assert "to decide" not in waiting(town)


def test_busy_new_dropped_and_retired_regions_are_told_apart(story, copies):
    town = copies(story.town)
    town.settings["regions"] = {}
    town.configure(regions={"village": {"profiles": ["luxeillum"]}})

    assert waiting(town, "village") == "Nothing is loaded: osmleads run village"
    assert "has left the settings" in waiting(town)
    with town.workspace.connect() as connection, region_lock(connection, "village"):
        regions = town.must("status")["regions"]
    assert {name: region["is_busy"] for name, region in regions.items()} == {"town": False, "village": True}

    town.must("region", "retire", "town", "--by", "tester")
    assert waiting(town) == ""
