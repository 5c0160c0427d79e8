"""Which objects are compared at all, in the search for one business under two ids."""

from dataclasses import replace


def test_twins_are_found_across_180_degrees_and_across_large_grounds(town):
    for name, lon in (("n1", 179.9999), ("n2", -179.9999)):
        town.add(name, name="Dateline")
        town.objects[name] = replace(town.objects[name], lat=-16.8, lon=lon)
    town.add("n3", tourism="hotel", name="Miramar")
    town.add("w4", tourism="hotel", name="Miramar", near="n3", metres=400)

    plan = town.month("2026-01-01")

    assert {name: plan.holds_for(name) for name in town.objects} == {
        "n1": [],
        "n2": ["mapped twice"],
        "n3": [],
        "w4": ["mapped twice"],
    }
