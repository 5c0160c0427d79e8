"""What becomes of a phone, site or email as mappers write them."""

import phonenumbers
import psycopg
import pytest
from phonenumbers import PhoneNumberFormat
from psycopg.rows import dict_row
from psycopg.types.json import Jsonb

LONDON = "+44 20 7946 0118"
OWN = "https://own.example"


@pytest.fixture(scope="module")
def sql(story_town):
    with psycopg.connect(story_town.sidecar_dsn, autocommit=True, row_factory=dict_row) as connection:
        connection.execute("set search_path = ops_shared")
        yield lambda *query: connection.execute(*query).fetchall()


def value_of(sql, field, tags, country="GB"):
    return sql("select source_values(%s, %s) as fields", [Jsonb(tags), country])[0]["fields"][field]


@pytest.mark.parametrize(
    ("written", "country", "phone"),
    [
        ("020 7946 0118", "GB", LONDON),
        ("+44 (0)20 7946 0118", "FR", LONDON),
        ("0044 20 7946 0118", "GB", LONDON),
        ("\u202a+44\u00a020 7946 0118\u202c", "GB", LONDON),
        ("tel:+44.20.7946.0118", None, LONDON),
        ("020 7946 0118 (Mo-Fr 09:00-18:00)", "GB", LONDON),
        ("020 7946 0118 ext. 21", "GB", f"{LONDON} ext. 21"),
        ("123456; 020 7946 0118; +442079460118", "GB", LONDON),
        ("07400 123457, 020 7946 0118", "GB", f"+44 7400 123457;{LONDON}"),
        ("+44 207 946 0118", "GB", "+44 207 946 0118"),
        ("011 15-2345-6780", "AR", "+54 9 11 2345-6780"),
        ("618395 / 325085", "AD", "+376 618 395"),
        ("+33 7 12 58 34 91", "FR", "+33 7 12 58 34 91"),
        ("020 7946 0118", None, "020 7946 0118"),
        ("+337 6 34 58 34 91", "FR", ""),
        ("7946 0118", "GB", ""),
        ("123456", "DE", ""),
        ("123456", "AD", ""),
        ("+44 0000 000000", "GB", ""),
        ("20.00-23.00", "DK", ""),
        ("0900-1800", "FI", ""),
        ("Mo-Su 11:30-22:00", "DE", ""),
        ("24/7", "DE", ""),
        ("no", "GB", ""),
        ("https://own.example/2079460118", None, ""),
    ],
)
def test_a_phone_is_international_or_nothing(sql, written, country, phone):
    assert value_of(sql, "phone", {"phone": written}, country) == phone


@pytest.mark.parametrize("junk", ["no", "none", "000000", "+44 10 1234 5679", " "])
def test_a_junk_phone_hides_no_mobile(sql, junk):
    assert value_of(sql, "phone", {"phone": junk, "contact:mobile": "07400 123457"}) == "+44 7400 123457"


def test_national_numbers_come_out_as_phonenumbers_writes_them(sql):
    expected = {
        (phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL), country): number
        for country in sorted(phonenumbers.SUPPORTED_REGIONS)
        for kind in (phonenumbers.PhoneNumberType.FIXED_LINE, phonenumbers.PhoneNumberType.MOBILE)
        if (number := phonenumbers.example_number_for_type(country, kind))
    }

    rows = sql(
        "select *, source_phone(written, country) as phone from unnest(%s::text[], %s::text[]) as n (written, country)",
        [list(column) for column in zip(*expected, strict=True)],
    )

    # Many of its examples only count up, and are refused as fillers.
    written = [row for row in rows if row["phone"]]
    assert len(written) > 0.9 * len(expected)
    assert [row["phone"] for row in written] == [
        phonenumbers.format_number(expected[row["written"], row["country"]], PhoneNumberFormat.INTERNATIONAL)
        for row in written
    ]


@pytest.mark.parametrize(
    ("written", "website"),
    [
        ("own.example", OWN),
        ("http://own.example/Menu?day=1", "http://own.example/Menu?day=1"),
        ("http://https://own.example", OWN),
        ("https://http://own.example", "http://own.example"),
        ("https://https://own.example", OWN),
        ("https//own.example", OWN),
        ("https:/own.example", OWN),
        ("htps://own.example", OWN),
        ("HTTPS:// own.example", OWN),
        ("\u200ehttps://own.example\u200b", OWN),
        ("https://own.example (in German)", OWN),
        ("own.example(German)", OWN),
        ("<https://own.example>.", OWN),
        ("Website: own.example", OWN),
        ("see https://own.example for more", OWN),
        ("own.example;other.example", OWN),
        ("own.example,other.example", OWN),
        ("https://own.example/a,b;id=1", "https://own.example/a,b;id=1"),
        ("https://own.example/a,b.html", "https://own.example/a,b.html"),
        ("https://own.example/wiki/A_(b)", "https://own.example/wiki/A_(b)"),
        (
            "https://own.example:8080/?next=https://own.example/a",
            "https://own.example:8080/?next=https://own.example/a",
        ),
        ("https://кафе.рф/меню", "https://кафе.рф/меню"),
        ("https://www.facebook.com/own; own.example", OWN),
        ("https://www.facebook.com/own", "https://www.facebook.com/own"),
        ("https://www.facebook.com/", ""),
        ("hello@own.example", ""),
        ("mailto:hello@own.example", ""),
        ("www.my shop.example", ""),
        ("ask at the bar", ""),
        ("javascript:alert(1)", ""),
        ("ftp://own.example", ""),
        ("https://none", ""),
        ("http://", ""),
        ("menu.pdf", ""),
        ("n/a", ""),
    ],
)
def test_a_site_is_one_web_address_or_nothing(sql, written, website):
    assert value_of(sql, "website", {"website": written}) == website


@pytest.mark.parametrize(
    ("written", "email"),
    [
        ("mailto:Hello@Own.example?subject=Table", "hello@own.example"),
        ("Anna <hello@own.example>", "hello@own.example"),
        ("hello@own.example (bookings only).", "hello@own.example"),
        ("\u202ahel\u200blo@own.example\u202c", "hello@own.example"),
        ("none;hello@own.example;more@own.example", "hello@own.example"),
        ("hello@own", ""),
        ("hello@own..example", ""),
        ("hello at own.example", ""),
        ("@own.example", ""),
        ("https://www.tiktok.com/@own.shop", ""),
    ],
)
def test_an_email_is_one_address_or_nothing(sql, written, email):
    assert value_of(sql, "email", {"email": written}) == email


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        *((name, "no_letters") for name in ("???", "101", "12/3", "-", "🍕", "١٢", "unknown")),
        *((name, "only_a_unit") for name in ("Villa 12", "room101", "Water Villa No. 3", "Chalet B", "B12")),
        *((name, "numbered_unit") for name in ("Sunset Beach Villa 214", "305 Ocean Suite")),
        *((name, "trade_word") for name in ("RESTAURANT", "my hotel", "Café / Bar", "Guest House", "кафе")),
        *(
            (name, "staff_only")
            for name in ("Staff Canteen", "Restaurant d'entreprise", "Betriebskantine Nord")
        ),
        *(
            (name, None)
            for name in ("Hotel 81", "The Kitchen", "Villa Rosa", "Q", "P&P", "Water Bar X", "東")
        ),
    ],
)
def test_a_name_is_told_from_what_is_none(sql, name, fault):
    assert sql("select name_fault(%s)", [name]) == [{"name_fault": fault}]
