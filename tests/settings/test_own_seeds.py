"""Seeds in the working folder, as spreadsheets save them."""

import csv
import io

import pytest

from osmleads.config.seed_files import clean_seed
from osmleads.dbt.rules import prepare_rules, shipped_project
from osmleads_core.sidecar.errors import Refused, WrongCall

pytestmark = pytest.mark.quick

SHIPPED = 'profile_id,note,priority\nbars,"Cafés, bars",10\nspas,1.0,\n'.encode()


@pytest.fixture
def cleaned(tmp_path):
    def clean(text, encoding="utf-8"):
        (tmp_path / "seed.csv").write_bytes(text.encode(encoding))
        return clean_seed(tmp_path / "seed.csv", SHIPPED)

    return clean


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("sep=;\r\nprofile_id;note;priority\r\nbars;Cafés, bars;10,0\r\nspas;1.0;\r\n;;\r\n", "cp1252"),
        ("profile_id\tnote\tpriority\nbars\tCafés, bars\t10.0\nspas\t1.0", "utf-16"),
        (
            '"Our rules\n\nPriority,Profile Id,Mine,Note\n10, bars ,x, "Cafés, bars"\n\n,spas,,1.0\n',
            "utf-8-sig",
        ),
    ],
)
def test_every_way_of_saving_gives_the_same_seed(cleaned, text, encoding):
    assert cleaned(text, encoding) == SHIPPED


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("profile_id,note\nbars,a\n", "no header with priority;"),
        ("profile_id,note,priority,note\n", "the column note twice"),
        ("profile_id,note,priority\nbars,Cafés, bars,10\n", "Row 2 .* more cells"),
        ('profile_id,note,priority\nbars,a,1\npubs,"b,2\nspas,c,3\n', "Row 3 .* mend its quotes"),
        ("PK\x03\x04\0\0", "is not text"),
    ],
)
def test_a_seed_that_could_be_misread_is_refused(cleaned, text, words):
    with pytest.raises(WrongCall, match=words):
        cleaned(text)


@pytest.fixture
def own_seeds(tmp_path, monkeypatch):
    monkeypatch.setenv("OSMLEADS_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "seeds").mkdir()
    return tmp_path / "seeds"


def shipped_rows(name):
    (path,) = (shipped_project() / "seeds").rglob(name)
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8"))))


def save_from_excel(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)


def test_the_rules_change_with_a_seeds_rows_and_not_with_its_saving(own_seeds):
    shipped = prepare_rules(None, own_seeds)
    for path in (shipped_project() / "seeds").rglob("*.csv"):
        save_from_excel(own_seeds / path.name, shipped_rows(path.name))
    assert prepare_rules(None, own_seeds) == shipped

    save_from_excel(own_seeds / "profile_rules.csv", shipped_rows("profile_rules.csv")[:-1])
    edited = prepare_rules(None, own_seeds)
    assert edited.hash != shipped.hash


@pytest.mark.parametrize("name", ["field_ownership.csv", "Field_Ownership.CSV"])
def test_the_ownership_seed_cannot_be_overridden(own_seeds, name):
    save_from_excel(own_seeds / name, shipped_rows("field_ownership.csv")[:-1])

    with pytest.raises(Refused, match="cannot be overridden"):
        prepare_rules(None, own_seeds)


def test_a_misspelt_seed_is_not_ignored(own_seeds):
    save_from_excel(own_seeds / "profile_rule.csv", shipped_rows("profile_rules.csv"))

    with pytest.raises(WrongCall, match="replaces no seed"):
        prepare_rules(None, own_seeds)
