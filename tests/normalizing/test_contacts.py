import osmium
import phonenumbers
import pytest
from phonenumbers import PhoneNumberFormat

from scripts import generate_countries

pytestmark = pytest.mark.quick

SHOP = "+441315551234"
OFFICE = "+441315559999"


@pytest.mark.parametrize(
    ("written", "country", "keys"),
    [
        ("0131 555 1234", "GB", [SHOP]),
        ("+44 (0)131 555 1234", None, [SHOP]),
        ("(+44) 0131-555-1234", "FR", [SHOP]),
        ("0044 131 555 1234", "FR", [SHOP]),
        ("011 44 131 555 1234", "US", [SHOP]),
        ("441315551234.0", "GB", [SHOP]),
        ("Tel: 0131\u00a0555\u00a01234 ext. 21", "gb", [SHOP]),
        ("tel:+44-131-555-1234;ext=123456", "GB", [SHOP]),
        ("0131 555 9999; 0131 555 1234", "GB", [SHOP, OFFICE]),
        ("0131 555 1234 / 0131 555 9999", "GB", [SHOP, OFFICE]),
        ("0131 555 1234 0131 555 9999", "GB", [SHOP, OFFICE]),
        ("+44 131 555 1234 +44 131 555 9999 or 01315551234", "GB", [SHOP, OFFICE]),
        ("030/1234567", "DE", ["+49301234567"]),
        ("06 6988 1234", "IT", ["+390669881234"]),
        ("8 (495) 123-45-67", "RU", ["+74951234567"]),
        ("1-800-FLOWERS", "US", ["+18003569377"]),
        ("٠١٠٠١٢٣٤٥٦٧", "EG", ["+201001234567"]),
        ("0131 555 1234", None, []),
        ("555-1234", "US", []),
        ("0000000000", "US", []),
        ("+999 1234 5678", None, []),
        ("ask at the bar", "GB", []),
    ],
)
def test_phones(rules, written, country, keys):
    assert rules.call("phone_keys", written, country) == keys


def example_numbers():
    for country in sorted(phonenumbers.SUPPORTED_REGIONS):
        for kind in sorted(phonenumbers.supported_types_for_region(country)):
            number = phonenumbers.example_number_for_type(country, kind)
            for form in (
                PhoneNumberFormat.NATIONAL,
                PhoneNumberFormat.INTERNATIONAL,
                PhoneNumberFormat.RFC3966,
            ):
                yield phonenumbers.format_number(number, form), country
            yield phonenumbers.format_out_of_country_calling_number(number, "DE"), "DE"


def numbers_in(extracts):
    for extract in sorted(extracts.glob("*.osm.pbf")):
        keys = ("phone", "contact:phone", "contact:mobile", "fax")
        for found in osmium.FileProcessor(extract).with_filter(osmium.filter.KeyFilter(*keys)):
            for key in keys:
                for written in found.tags.get(key, "").split(";"):
                    yield written, "MC" if extract.name.startswith("monaco") else "AD"


def disagreements(rules, numbers):
    """How many of the numbers phonenumbers finds valid, and those on which we differ from it."""
    expected = {}
    for written, country in numbers:
        try:
            number = phonenumbers.parse(written, country)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(number):
            expected[written, country] = [phonenumbers.format_number(number, PhoneNumberFormat.E164)]
    rows = rules.sql(
        "select written, country, phone_keys(written, country) as keys"
        " from unnest(%s::text[], %s::text[]) as numbers (written, country)",
        [list(column) for column in zip(*expected, strict=True)],
    )
    return len(rows), [row for row in rows if row["keys"] != expected[row["written"], row["country"]]]


def test_phones_agree_with_phonenumbers_on_its_examples_for_every_country(rules):
    valid, differing = disagreements(rules, example_numbers())

    assert valid > 3000
    assert len(differing) <= valid / 100, differing


def test_phones_agree_with_phonenumbers_on_real_extracts(rules, shared_data):
    valid, differing = disagreements(rules, numbers_in(shared_data / "osm"))

    assert valid > 300
    assert len(differing) <= valid / 100, differing


def test_the_countries_seed_is_current():
    assert generate_countries.SEED.read_text(encoding="utf-8") == generate_countries.render(), (
        "Run scripts/generate_countries.py."
    )


@pytest.mark.parametrize(
    ("written", "keys"),
    [
        ("https://www.bluedoor.fr/menu", ["bluedoor.fr"]),
        ("bluedoor.fr", ["bluedoor.fr"]),
        (" HTTP://WWW.BlueDoor.fr.:8080/?utm_source=x#top ", ["bluedoor.fr"]),
        ("http://https://m.bluedoor.fr", ["bluedoor.fr"]),
        ("https://nice.bluedoor.fr", ["nice.bluedoor.fr"]),
        ("https://red.fr; blue.fr,www.green.fr", ["blue.fr", "green.fr", "red.fr"]),
        ("https://www.MÜNCHEN.de", ["xn--mnchen-3ya.de"]),
        ("xn--mnchen-3ya.de", ["xn--mnchen-3ya.de"]),
        ("https://fr-fr.facebook.com/BlueDoor/about/?fref=ts", ["facebook.com/bluedoor"]),
        ("https://www.facebook.com/bluedoor", ["facebook.com/bluedoor"]),
        ("facebook.com/profile.php?ref=a&id=42", ["facebook.com/profile.php?id=42"]),
        ("facebook.com/Café", ["facebook.com/caf%c3%a9"]),
        ("facebook.com/Caf%C3%A9", ["facebook.com/caf%c3%a9"]),
        ("https://maps.google.co.uk/?cid=7&hl=en", ["maps.google.co.uk?cid=7"]),
        ("https://bluedoor.wordpress.com/2020/", ["bluedoor.wordpress.com"]),
        ("https://www.facebook.com/", []),
        ("https://wordpress.com", []),
        ("https://www.booking.com/index.html?aid=1", []),
        ("info@bluedoor.fr", []),
        ("coming soon", []),
        ("http://", []),
    ],
)
def test_sites(rules, written, keys):
    assert rules.call("site_keys", written) == keys


@pytest.mark.parametrize(
    "host", ["пример.рф", "例え.テスト", "bücher-café.de", "ελλάδα.gr", "한국.kr", "مثال.com"]
)
def test_an_international_domain_is_its_punycode(rules, host):
    assert rules.call("site_keys", host) == [host.encode("idna").decode()]


def test_emails(rules):
    written = "Anna <Anna@GMail.com>; mailto:info@Bücher.de?subject=hi, nobody@"

    assert rules.call("email_keys", written) == ["anna@gmail.com", "info@xn--bcher-kva.de"]
    assert rules.call("email_domains", written) == ["xn--bcher-kva.de"]
