"""`doctor` shows that a downstream table's columns lead back to leads."""


def test_it_gives_the_share_by_each_key_and_fails_where_no_id_matches(town):
    def finding():
        checks = {check["name"]: check for check in town.run("doctor", "--json").json["checks"]}
        return "{status}: {message}".format(**checks["downstream saas_leads"])

    lead = town.lead(source="OSM", website="https://www.bluedoor.mc/menu", email="ann@gmail.com")
    town.table.send_downstream(source_id="7d444840-9dc0-11d1-b245-000000000001", domain="bluedoor.mc")
    assert finding().startswith("failed") and 'source_id holds values such as "7d444840-' in finding()

    town.table.send_downstream(source_id=f"scraper-lead-{lead}", email="Ann@gmail.com")
    town.table.send_downstream(source_id=town.lead(source="gmaps"), email="bob@gmail.com")
    town.table.send_downstream(source_id=404, website="https://redkite.mc")
    assert finding() == (
        "ok: Of its 4 different rows, these match a lead: "
        "2 (50%) by source_id, 1 (25%) by domain, 1 (25%) by email, 0 (0%) by website."
    )
