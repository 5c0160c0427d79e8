import pytest

from osmleads.review.cells import as_cell, says_the_same

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+377 93", "'+377 93"),
        ("-2", "'-2"),
        ("@home", "'@home"),
        ("\t\r =1", "'=1"),
        (" =1", "' =1"),
        ("＝1", "'＝1"),
        ('a;"=1', "a;'\"=1"),
        ("A+B = C; D", "A+B = C; D"),
        ("two\nlines\u202e", "two lines\\u202e"),
    ],
)
def test_a_cell_is_one_line_of_text(value, cell):
    assert as_cell(value) == cell


@pytest.mark.parametrize(
    ("written", "returned"),
    [
        ("12", "12.0"),
        ("12", "12,00"),
        ("1234567", "1,234,567"),
        ("1234567", "1\u202f234\u202f567"),
        ("01234", "1234"),
        ("0.95", "0,95"),
        ("0.95", "95%"),
        ("'+37793250099", "3.77933E+10"),
        ("'+37793250099", "3,78E+10"),
        ("'+377 93 25", "+377 93 25"),
        ("'=A1", "#NAME?"),
        ("'t Hoekje", "t Hoekje"),
        ("7-11", "11-Jul"),
        ("24/7", "2026-07-24 00:00:00"),
        ("5 pm", "17:00:00"),
        ("True", "TRUE"),
        ("Łódź 東京 🍣", "?ód? ?? ??"),
        ("Łódź", "Lódz"),
        ("Café", "CafÃ©"),
        ("Café", "Cafe\u0301"),
        ("Joe's  Bar ", "Joe’s Bar"),
    ],
)
def test_reformatting_is_no_edit(written, returned):
    assert says_the_same(written, returned)


@pytest.mark.parametrize(
    ("written", "returned"),
    [
        ("12", "13"),
        ("12", "12.5"),
        ("12", ""),
        ("", "0"),
        ("0", "1"),
        ("12", "1e999"),
        ("'+37793250099", "37793250098"),
        ("'+37793250099", "3.77934E+10"),
        ("'+377 93 25", "'+377 93 26"),
        ("7-11", "7-12"),
        ("93-25-00", "25-93-00"),
        ("555-1234", "555-9934"),
        ("Blue Door", "blue door"),
        ("Blue Door", "#NAME?"),
        ("Café", "Cafe"),
        ("東京", "大阪"),
        ("東京", ""),
        ("Cafe", "Caf?"),
    ],
)
def test_an_edit_is_noticed(written, returned):
    assert not says_the_same(written, returned)
