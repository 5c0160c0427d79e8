from benchmarks.places.planning import built
from benchmarks.places.sets import Places
from benchmarks.reviewer.__main__ import measure
from benchmarks.reviewer.questions import of_labelled_set


def test_the_questions_of_a_labelled_set_come_with_their_true_answers(town, tmp_path):
    (tmp_path / "osm.csv").write_text(
        "id,name,address,postcode,lat,lon\n"
        '1,Golden Heron,"Mill Lane, 4",EH1 1AA,55.95,-3.19\n'
        '2,Blue Lantern,"Dock Road, 9",EH6 6BB,55.97,-3.17\n'
    )
    (tmp_path / "leads.csv").write_text("id,name\n11,The Golden Herron\n12,Blue Lanterns\n")
    (tmp_path / "labels.csv").write_text("lead_id,osm_id,same\n11,1,1\n12,2,0\n")
    places = Places(tmp_path, "Edinburgh", "GB")

    asked = of_labelled_set(built(town, places), places)

    assert {(row["lead"], row["osm_id"]): row["is_same"] for row in asked.questions} == {
        (11, 1): True,
        (12, 2): False,
    }


def test_two_leads_of_one_business_take_one_answer_as_they_do_on_the_page(town, story_town, tmp_path):
    (tmp_path / "osm.csv").write_text(
        'id,name,address,postcode,lat,lon\n1,Golden Heron,"Mill Lane, 4",EH1 1AA,55.95,-3.19\n'
    )
    lead = 'Golden Heron,"4 Mill Lane",EH1 1AA\n'
    (tmp_path / "leads.csv").write_text(f"id,name,address,postcode\n11,{lead}12,{lead}")
    (tmp_path / "labels.csv").write_text("lead_id,osm_id,same\n11,1,1\n12,1,1\n")
    places = Places(tmp_path, "Edinburgh", "GB")
    asked = of_labelled_set(built(town, places), places).repeated(80)

    result = measure(story_town, asked, tolerance=0.5)

    assert [row["kind"] for row in asked.questions] == ["collision"] * 80
    assert result["samples"] == 1
    assert result["decisions"] - 1 + result["decided_on_samples"] == 40
