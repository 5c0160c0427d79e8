import pytest

from osmleads.review.cells import as_cell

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
