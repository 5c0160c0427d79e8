"""From an empty screen to an applied plan: Ann at a desk by keyboard alone, and Ben on a phone."""

import shlex

from osmleads.cli import main
from tests.support.browsing import PHONE


def test_two_reviewers_carry_a_plan_from_an_empty_screen_into_nocodb(noco_town, sit_down):
    town = noco_town
    ann, ben = sit_down(town, "Ann"), sit_down(town, "Ben", PHONE)
    assert "Nothing waits" in ben.text("#overview")
    assert ann.text(".next pre").endswith("run town")

    for key, name in {"n1": "Blue Door", "n2": "Gone Fishing", "n3": "Miramar"}.items():
        town.scraped_lead(town.add(key, name=name, phone=f"+377 93 25 00 0{key[1]}"))
    town.load("2026-01-01")
    town.retag("n1", phone="+377 93 25 11 11")
    town.add("w3", name="Miramar", near="n3")
    town.remove("n2", "n3")
    town.add("n4", name="Old Mill")
    town.add("n5", name="Quay Side")
    town.load("2026-02-01")
    town.month("2026-04-01")

    ben.go().tap(".tile.create")
    ben.tap(".line", "Old Mill")
    ben.tap("#answers .yes")
    ben.tap("#answers .yes")
    ben.tap("#undo")
    assert ben.text("#message") == "Quay Side: taken back. It is undecided again."
    ben.tap("#answers .no")
    ben.tap("#notices a")
    ben.wait_for(".tiles", "0to create")

    ann.press("h")
    for _ in ("delete", "refresh", "remap"):
        ann.press(["j", "Enter", "a", "h"])
    assert "Nothing waits" in ann.text("#overview")
    applying, planning = (shlex.split(command)[1:] for command in ann.texts(".next pre"))
    assert main(applying) == 0

    leads = {row["name"]: row["phone"] for row in town.table.rows()}
    assert leads == {
        "Blue Door": "+377 93 25 11 11",
        "Miramar": "+377 93 25 00 03",
        "Old Mill": leads["Old Mill"],
    }
    assert planning[-2:] == ["plan", "town"]
    assert "3applied so far" in ben.go().page.text_content(".tiles")
    ann.press("d")
    assert [name.split("\n")[0] for name in ann.texts(".line .name")][-2:] == ["Quay Side", "Old Mill"]
