from benchmarks.places.planning import built
from benchmarks.places.sets import Places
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
