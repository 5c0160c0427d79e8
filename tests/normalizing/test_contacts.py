import osmium
import phonenumbers
import pytest
from phonenumbers import PhoneNumberFormat

from scripts import (
    generate_countries,
    generate_legal_forms,
    generate_letters,
    generate_number_layouts,
    generate_number_ranges,
    generate_public_suffixes,
)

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
        ("+1 (212) 555-WINE", "US", ["+12125559463"]),
        ("1 800 GO FEDEX", "US", ["+18004633339"]),
        ("1-800-Flowers (356-9377)", "US", ["+18003569377"]),
        ("0131 555 1234 FAX", "GB", [SHOP]),
        ("49 89 5550 1234", "DE", ["+498955501234"]),
        ("44 131 555 1234", "FR", [SHOP]),
        ("55 99876 5012", "BR", ["+5555998765012"]),
        ("+101315551234", "GB", [SHOP]),
        ("06 66 66 66 66", "FR", []),
        ("+33 1 23 45 67 89", "FR", []),
        ("(212) 000-0000", "US", []),
        ("999-999-9999", "US", []),
        ("0131 555 1234", None, []),
        ("555-1234", "US", []),
        ("0000000000", "US", []),
        ("+999 1234 5678", None, []),
        ("ask at the bar", "GB", []),
    ],
)
def test_phones(rules, written, country, keys):
    assert rules.call("phone_keys", written, country) == keys


@pytest.mark.parametrize(
    ("country", "spellings"),
    [
        (
            "MX",
            ["81 8340 2716", "+52 1 81 8340 2716", "045 81 8340 2716", "01 (81) 8340-2716", "5218183402716"],
        ),
        ("AR", ["0261 15-423-7781", "+54 9 261 423-7781", "+54 261 423 7781", "(0261) 423-7781"]),
        ("BR", ["(41) 99871-2034", "+55 41 9871-2034", "0 21 41 9871-2034"]),
        ("CO", ["(604) 311 2087", "+57 4 311 2087"]),
    ],
)
def test_old_and_mobile_prefixes_name_one_line(rules, country, spellings):
    keys = [rules.call("phone_keys", written, country) for written in spellings]

    assert len(keys[0]) == 1
    assert keys == [keys[0]] * len(spellings)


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
        # Many of its examples are fillers, which we refuse; and it keeps the 9 of an Argentine mobile.
        national = str(number.national_number)
        is_filler = national in "01234567890" or len(set(national[-7:])) == 1
        if phonenumbers.is_valid_number(number) and not is_filler and number.country_code != 54:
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


@pytest.mark.parametrize(
    "script",
    [
        generate_countries,
        generate_number_layouts,
        generate_number_ranges,
        generate_legal_forms,
        generate_letters,
        generate_public_suffixes,
    ],
)
def test_a_generated_seed_is_current(script):
    is_current = script.SEED.read_text(encoding="utf-8") == script.render()

    assert is_current, f"Run python -m {script.__name__}."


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
        ("https://maps.google.co.uk/?cid=7&hl=en", ["google.co.uk?cid=7"]),
        ("https://bluedoor.wordpress.com/2020/", ["bluedoor.wordpress.com"]),
        ("https://stores.bluedoor.co.uk/leith", ["bluedoor.co.uk"]),
        ("https://www.en.bluedoor.fr", ["bluedoor.fr"]),
        ("https://mobile.com.br", ["mobile.com.br"]),
        ("https://menu.pages.dev", ["menu.pages.dev"]),
        ("https://menu.wordpress.com", ["menu.wordpress.com"]),
        ("https://www.nhs.uk/services/dentist/v01", ["nhs.uk/services/dentist/v01"]),
        ("https://solo.to/bluedoor?utm_source=x", ["solo.to/bluedoor"]),
        ("https://cutt.ly/a1b2", ["cutt.ly/a1b2"]),
        ("/url?sa=t&url=https%3A%2F%2Fwww.bluedoor.fr%2Fmenu", ["bluedoor.fr"]),
        ("https://www.google.de/url?q=http://facebook.com/bluedoor&usg=1", ["facebook.com/bluedoor"]),
        ("https://l.instagram.com/?u=https%3A%2F%2Fbluedoor.fr%2F&e=AT0", ["bluedoor.fr"]),
        ("https://web.archive.org/web/20190101000000/http://bluedoor.fr/", ["bluedoor.fr"]),
        ("https://bluedoor.fr/out?url=https://red.fr", ["bluedoor.fr"]),
        ("https://www.google.com/url", []),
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
    ("page", "same_page", "other_page"),
    [
        (
            "booking.com/hotel/fr/blue.de.html?checkin=2026-01-01",
            "https://m.booking.com/hotel/fr/blue.html",
            "booking.com/hotel/it/blue.html",
        ),
        (
            "tripadvisor.co.uk/Hotel_Review-g187-d4411-Reviews-Blue-Nice.html",
            "tripadvisor.fr/Hotel_Review-g187-d4411-Avis-Bleu.html",
            "tripadvisor.fr/Hotel_Review-g187-d4412-Avis-Bleu.html",
        ),
        ("airbnb.de/rooms/77120?adults=2", "airbnb.com/rooms/77120", "airbnb.com/rooms/77121"),
        ("agoda.com/en-gb/blue/hotel/nice-fr.html", "agoda.com/blue/hotel/nice-fr.html", "agoda.com/red"),
        (
            "opentable.com/restref/client?rid=1",
            "opentable.de/restref/client?rid=1",
            "opentable.com/restref/client?rid=2",
        ),
    ],
)
def test_a_listing_is_one_page_in_every_language(rules, page, same_page, other_page):
    key, same, other = (rules.call("site_keys", link) for link in (page, same_page, other_page))

    assert key == same != other
    assert rules.call("site_keys", key[0]) == key


@pytest.mark.parametrize(
    "host", ["пример.рф", "例え.テスト", "bücher-café.de", "ελλάδα.gr", "한국.kr", "مثال.com"]
)
def test_an_international_domain_is_its_punycode(rules, host):
    assert rules.call("site_keys", host) == [host.encode("idna").decode()]


def test_emails(rules):
    written = "Anna <Anna@GMail.com>; mailto:info@Bücher.de?subject=hi, nobody@"

    assert rules.call("email_keys", written) == ["anna@gmail.com", "info@xn--bcher-kva.de"]
    assert rules.call("email_domains", written) == ["xn--bcher-kva.de"]
