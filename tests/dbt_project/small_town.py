"""A made-up town with a case for every model, so that no data test runs on an empty table."""


def live_through_spring(town):
    """Two recorded plans with people's decisions, and then a month that nobody has planned yet."""
    names = {
        "n1": "Blue Door",
        "n2": "Gone For Good",
        "n3": "Gone But Called",
        "n4": "Redrawn",
        "n5": "First Tenant",
        "n6": "Second Thoughts",
        "n7": "Scraped Again",
        "n8": "Loses Its Id",
        "n9": "Shut Down",
    }
    leads = {key: town.scraped_lead(town.add(key, name=name)) for key, name in names.items()}
    town.table.comment(leads["n3"])
    town.table.send_downstream(source_id=leads["n3"])
    _add_leads_of_another_scraper(town)
    town.add("n20", name="Not Wanted")
    town.scraped_lead(town.add("n21", name="Out Of Scope", amenity="bank"))
    for number in (24, 25, 26):
        town.add(f"n{number}", name="Chain Reaction", website="https://chain.example")
    street = [town.add("n30", name="Market Stall")]
    street += [town.add(f"n{30 + n}", name=f"Stall {n}", near="n30", metres=10 * n) for n in range(1, 7)]
    town.table.update(leads["n9"], business_status="Ask Ann")
    town.month("2026-01-01")

    town.remove("n2", "n3", *street)
    town.retag("n5", name="Quite Another")
    town.retag("n9", amenity=None, disused__amenity="cafe")
    town.lead(
        source="foursquare", country="MC", name="Portal Bar", website="portal.example", phone="93101010"
    )
    town.snapshot()
    town.load("2026-02-01")
    (unwanted,) = town.plan().actions_for("n20")
    town.must("approve", unwanted["plan_id"], "--by", "tester", "--id", unwanted["id"], "--reject")
    town.must("resolve", "--by", "tester", "--replaced", town.candidate_id(leads["n5"], "n5"))

    town.retag("n1", phone="+377 93 01 01 01")
    town.add("w4", name="Redrawn", near="n4")
    town.remove("n4")
    town.retag("n6", name="Trinity Irish Bar")
    town.retag("n7", phone="+377 93 07 07 07")
    town.table.update(leads["n7"], by="scraper", phone="+377 93 07 07 07")
    town.table.update(leads["n8"], osm_id=None, osm_url=None)
    town.add("n22", name="Newcomer", phone="+33 8 99 12 34 56")
    town.lead(source="OSM", country="MC", name="Names The Chain", osm_type="node", osm_id="24")
    town.lead(source="OSM", country="MC", name="Names It Too", osm_type="node", osm_id="24")
    town.scraped_lead(town.add("n23", name="Scraped Late"))
    town.snapshot()
    town.load("2026-04-15")


def _add_leads_of_another_scraper(town):
    row = {"source": "gmaps", "country": "MC", "city": "Monaco", "category": "cafe"}
    street = {"addr:street": "Rue Basse", "addr:city": "Monaco"}
    town.add("n10", name="Portal Bar", website="https://portal.example", phone="+377 93 10 10 10")
    town.lead(**row, name="Portal Bar", website="portal.example", phone="93101010")
    town.add("n11", street, name="Harbour Light", addr__housenumber="3")
    town.lead(**row, name="Harbour Lights Cafe", address="Rue Basse")
