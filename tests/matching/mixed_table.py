"""A table of rows from several scrapers, each with its own trouble, and its first plan."""

from types import SimpleNamespace

ADDRESS = {"addr:street": "Rue Grimaldi", "addr:city": "Monaco"}
BLANK_IDS = {"osm_type": "", "osm_id": "", "osm_url": ""}


def tell(town):
    leads = SimpleNamespace()

    def business(name_of_object, name, number, **tags):
        town.add(name_of_object, {**ADDRESS, "addr:housenumber": str(number)}, name=name, **tags)

    def google(name, number=None, **fields):
        address = f"Rue Grimaldi {number}, 98000 Monaco" if number else ""
        row = {"source": "gmaps", "place_id": "p", "country": "Monaco", "city": "Monaco", "category": "Cafe"}
        return town.lead(**row | {"name": name, "address": address} | fields)

    leads.exact = town.scraped_lead(town.add("n1", name="Blue Door"), country="France", country_code="fr")
    url = "http://osm.org/browse/node/2?mlat=43#map"
    leads.url_only = town.scraped_lead(town.add("n2", name="Green Gate"), **BLANK_IDS | {"osm_url": url})
    leads.spreadsheet = town.scraped_lead(
        town.add("n3", name="Red Roof"), osm_type="Node", osm_id=" 3.0", osm_url=""
    )

    business("n10", "Harbour Lights", 10, website="harbourlights.mc", phone="+377 93 10 10 10")
    leads.rank_3 = google(
        "Harbour Lights Cafe", website="http://www.harbourlights.mc/?utm_source=x", phone="93101010"
    )
    business("n11", "Old Anchor", 11, website="https://oldanchor.mc")
    leads.rank_4 = google("The Old Anchor", 11, website="oldanchor.mc")
    business("n12", "Sea Urchin", 12, phone="+377 93 12 12 12")
    leads.rank_5 = google("Sea Urchin", 12, phone="00377 93121212")
    business("n13", "Fig Tree", 13)
    leads.rank_6 = google("Fig Tree", 13)

    business("n20", "Lemon Grove", 20, website="lemongrove.mc")
    leads.rivals = [
        google("Lemon Grove", 20, website="lemongrove.mc", Email_Found=found) for found in (False, True)
    ]
    business("n21", "Switchboard Bar", 21, phone="+377 93 21 21 21")
    leads.phone_only = google("Quite Other", 99, phone="+377 93 21 21 21")
    business("n25", "Newcomer", 25, phone="+377 93 25 25 25")
    business("n22", "Golden Pheasant Tearoom", 22)
    leads.fuzzy = google("Golden Pheasants Tearooms", address="Rue Grimaldi, Monaco")
    town.add("n23", name="Left Bank")
    town.add("n24", name="Right Shore")
    leads.torn = town.scraped_lead("n23", osm_url="https://www.openstreetmap.org/node/24")
    business("n26", "Moved Id", 26, website="movedid.mc")
    leads.lost_id = town.scraped_lead("n26", osm_id="999", osm_url="https://www.openstreetmap.org/node/999")

    leads.stranger = google("Zzyzx", 77, Blocked=True)
    leads.never_seen = town.lead(source="OSM", name="Xanadu", osm_type="node", osm_id="404")
    leads.abroad = google("Fig Tree", 13, country="Japan")
    leads.broken = town.scraped_lead(town.add("n30", name="Broken Json"), raw_tags_json='{"name": "Bro')
    leads.nul = town.scraped_lead(town.add("n31", name="Nul Json"), raw_tags_json='{"name": "\\u0000"}')
    leads.nonsense = town.scraped_lead(town.add("n32", name="Odd Id"), osm_id="1e99x")
    leads.huge = town.scraped_lead(town.add("n33", name="Long Winded"), address="x " * 50_000)
    leads.trashed = town.scraped_lead(town.add("n34", name="Binned"), **{"__nc_deleted": True})

    town.add("n40", name="Mapped Twice", phone="+377 93 40 40 40")
    town.add("w40", name="Mapped Twice", near="n40")
    town.add("n41", brand="Beanery")
    town.add("n42", amenity="cafe")
    town.add("n43", name="Shut", opening_hours="closed")
    for number in (50, 51, 52):
        town.add(f"n{number}", name="Chain Coffee", website="chaincoffee.mc")
    leads.branch = town.scraped_lead("n50")
    leads.first_of_two = town.scraped_lead(town.add("n53", name="Museum Cafe", website="museumcafe.mc"))
    town.add("n54", name="The Museum Café", website="https://www.museumcafe.mc/", near="n53", metres=600)

    first = town.month("2026-01-01")
    stored = town.sql("select * from ledger.adoption_candidate order by id")
    return SimpleNamespace(town=town, leads=leads, plan=first, stored=stored)
