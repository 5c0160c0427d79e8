import pytest

pytestmark = pytest.mark.quick


def keys_of(rules, addresses, city="Edinburgh", postcode=None):
    return [rules.call("address_key", address, city, postcode) for address in addresses]


@pytest.mark.parametrize(
    "addresses",
    [
        ("139 Easter Road", "Easter Road, 139", "139, EASTER RD.", "Easter Road 139", "No. 139 Easter Rd"),
        ("139 Easter Road", "139 Easter Rd, Leith, Edinburgh EH7 5QA, UK", "139 Easter Road\nEdinburgh"),
        (
            "22 George Street",
            "22 George Street New Town",
            "22 George St Edinburgh",
            "Dome House, 22 George St",
        ),
        (
            "Hauptstraße 5a",
            "Hauptstr. 5 A",
            "Haupt-Strasse 5a, 10115 Berlin",
            "Hauptstr.5a",
            "5a Hauptstraße",
        ),
        ("Hauptstraße 5", "Hauptstraße 5, 1010, Wien", "Hauptstraße 5, 1010 Wien", "Hauptstr 5 10115 Berlin"),
        ("12 avenue des Spélugues", "12, Av. des Spelugues, 98000 Monaco", "Avenue des Spélugues, 12"),
        (
            "12 bis rue du 8 Mai 1945",
            "Rue du 8 Mai 1945, 12bis",
            "12bis, r. du 8 mai 1945, 93200 Saint-Denis",
        ),
        ("Calle Mayor, 5", "C/ Mayor 5", "Calle Mayor nº 5, 28013 Madrid"),
        ("Via Roma 5/A", "Via Roma, 5a, 00100 Roma RM", "V. Roma n. 5A"),
        ("Kerkstraat 7", "Kerkstr. 7, 1017 GB Amsterdam"),
        ("ul. Długa 5", "Ulica Dluga 5, 00-238 Warszawa"),
        ("ул. Ленина, д. 5", "Ленина улица, 5"),
        ("101 Sixth St", "6th Street, 101", "101 6th St, Pittsburgh, PA 15222, USA"),
        ("27 N Bridge", "North Bridge, 27"),
        ("26 Saint Mary's Street", "St Marys St, 26"),
        (
            "101-103 Princes St",
            "Princes Street, 101-102-103",
            "101 – 103 Princes St",
            "Princes Street, 101;103",
        ),
        ("3458 Babcock Blvd, Ste 2", "Suite 2, 3458 Babcock Boulevard", "3458 Babcock Blvd #2"),
        ("1 High St, 2nd Floor", "1 High Street, Floor 2", "Second floor, 1 High St"),
        ("2001 Route 286", "Route 286, 2001"),
    ],
)
def test_ways_to_write_one_address_are_equal(rules, addresses):
    keys = keys_of(rules, addresses)

    assert keys[0] is not None
    assert keys == [keys[0]] * len(addresses)


@pytest.mark.parametrize(
    "addresses",
    [
        ("12 High St", "13 High St", "12a High St", "12b High St", "12-14 High St", "High St", "112 High St"),
        (
            "12 High St",
            "12 High St, Unit 1",
            "12 High St, Unit 2",
            "12 High St, Floor 2",
            "12 High St, Pitch 4",
        ),
        (
            "12 High St, Unit A",
            "12 High St, Unit B",
            "12 High St, Unit A-1",
            "12 High St, Unit A-2",
            "12 High St",
        ),
        ("12 High St, Unit D-E", "12 High St, Unit D-F", "12 High St, Ground Floor", "12 High St"),
        ("12 High St, Leith, Unit A", "12 High St, Leith, UK, Basement", "12 High St, Leith, UK"),
        ("12 High Street Pitch 4", "12 High Street Pitch 5", "12 High Street"),
        ("12 High St", "12 High Rd", "12 North High St", "12 High Street West", "12 High Street Lane"),
        ("5/12 High St", "12/5 High St", "5-7-12 High St", "5-9-12 High St"),
        ("Calle Mayor 5, 2º A", "Calle Mayor 5, 2º B", "Calle Mayor 5, 3º A", "Calle Mayor 5"),
        ("12 rue Saint Michel", "12 rue Saint Paul", "12 bis rue Saint Paul"),
        ("1 5th Avenue", "1 6th Avenue", "Route 5, 1200", "Route 5, 1300"),
        ("10000 Main St", "10001 Main St", "Main St, 10002", "Mall, 10003 Broadway", "Mall, 10004 Broadway"),
        ("東京都渋谷区道玄坂1-2-3", "東京都渋谷区道玄坂1-2-4"),
    ],
)
def test_another_number_unit_or_street_is_never_equal(rules, addresses):
    keys = keys_of(rules, addresses)

    assert len(set(keys)) == len(addresses), keys


def local_keys(rules, country, addresses):
    return keys_of(rules, [rules.call("local_address", address, country) for address in addresses], None)


# The first is as an object's tags give it.
@pytest.mark.parametrize(
    ("country", "same", "others"),
    [
        (
            "JP",
            [
                "栄町三丁目4-12, 190-0003 立川市",
                "日本、〒190-0003 東京都立川市栄町３丁目４−１２",
                "立川市栄町3丁目4番12号 丸ビル",
            ],
            ["栄町3-4-13", "栄町4-3-12", "栄町3-4-12 2F", "錦町3-4-12"],
        ),
        ("JP", ["本町1-2-4", "神奈川県横浜市中区本町一丁目2番地4"], ["本町1-3-4"]),
        ("JP", ["西町二十一丁目3", "西町21-3"], ["西町12-3"]),
        ("CN", ["66 建设路, 610051 成都市", "四川省成都市成华区建设路66号"], ["建设路68号"]),
        ("TW", ["8 中山路二段31巷", "台北市中山路2段31巷8號"], ["中山路2段8號"]),
        ("KR", ["21 세종대로", "서울특별시 중구 세종대로 21"], ["세종대로 23"]),
        (
            "RU",
            [
                "8 к2 Садовая улица, 101000 Москва",
                "г. Москва, ул. Садовая, д. 8, корпус 2",
                "Садовая ул., 8к2",
            ],
            ["Садовая ул., 8", "Садовая ул., 8 к3", "Садовая ул., 8 с2", "Садовая ул., 82"],
        ),
        (
            "RU",
            ["17А с1 Ленинский проспект", "Ленинский пр-т, 17 А, стр. 1"],
            ["Ленинский пр-т, 17Б, стр. 1"],
        ),
        (
            "CO",
            ["93A-45 Carrera 11", "Cra. 11 # 93 A - 45, Bogotá", "Kr 11 No. 93a-45", "#93A-45 Carrera 11"],
            ["Calle 11 #93A-45", "Cra. 11 #93A-47", "Cra. 12 #93A-45"],
        ),
        ("CO", ["4-21 Calle 70", "Cl. 70 #4-21"], ["Cl. 4 #70-21"]),
        ("MX", ["310 Avenida Juárez", "Av. Juárez #310"], ["Av. Juárez 310 #2"]),
        (
            "CZ",
            ["731/14 Dlouhá", "Dlouhá 14, 110 00 Praha", "Dlouhá 731/14", "Dlouhá 14/731"],
            ["Dlouhá 731/16"],
        ),
        (
            "AU",
            [
                "88 King Street, Unit 7",
                "7/88 King St, Newtown NSW 2042",
                "Shop 7/88 King St",
                "U7/88 King St",
            ],
            ["88/7 King St", "7 King St", "88 King St", "6/88 King St"],
        ),
        ("CA", ["950 Bay Street, Unit 12", "12-950 Bay St"], ["950 Bay St"]),
        ("GB", ["7/88 King St"], ["88 King Street, Unit 7"]),
    ],
)
def test_a_countrys_own_way_to_number_houses(rules, country, same, others):
    keys = local_keys(rules, country, same)

    assert keys == [keys[0]] * len(same)
    assert len({None, keys[0], *local_keys(rules, country, others)}) == len(others) + 2


def test_the_rows_own_city_and_postcode_fall_away_without_a_comma(rules):
    written = ["12 rue Grimaldi", "12 rue Grimaldi 98000 Monaco", "Rue Grimaldi 12 Monaco"]

    assert set(keys_of(rules, written, "Monaco", "98000")) == {"grimaldirue|12|"}


def test_a_street_named_after_its_city_keeps_its_name(rules):
    assert keys_of(rules, ["3 avenue de Monaco"], "Monaco") == keys_of(rules, ["3 avenue de Monaco"], None)


@pytest.mark.parametrize("address", ["", " , ", "Edinburgh", "Edinburgh, Scotland", "EH1 1AA", "12", "n/a"])
def test_without_a_street_there_is_no_address(rules, address):
    assert keys_of(rules, [address]) == [None]


@pytest.mark.parametrize(
    ("function", "written", "key"),
    [
        ("place_key", "Saint-Étienne", "stetienne"),
        ("place_key", "ST ETIENNE", "stetienne"),
        ("place_key", "unknown", None),
        ("postcode_key", "eh1 1aa", "EH11AA"),
        ("postcode_key", "15213-4026", "15213"),
        ("postcode_key", "MC-98000", "98000"),
        ("postcode_key", "98000.0", "98000"),
        ("postcode_key", "00000", None),
        ("country_code", " mc\t", "MC"),
        ("country_code", "DEU", "DE"),
        ("country_code", "Deutschland", "DE"),
        ("country_code", "etats-unis", "US"),
        ("country_code", "Gent, België / Belgique / Belgien", "BE"),
        ("country_code", "日本", "JP"),
        ("country_code", "UK", "GB"),
        ("country_code", "US-PA", "US"),
        ("country_code", "NO", "NO"),
        ("country_code", "NA", "NA"),
        ("country_code", "N/A", None),
        ("country_code", "Atlanta, GA", None),
    ],
)
def test_cities_postcodes_and_countries(rules, function, written, key):
    assert rules.call(function, written) == key


@pytest.mark.parametrize(
    ("link", "record", "position"),
    [
        ("https://www.google.com/maps/place/X/@43.1,7.1,17z/data=!3d43.7!4d7.4!16s", None, [43.7, 7.4]),
        ("https://www.google.com/maps/@43.7,-7.4,17z", None, [43.7, -7.4]),
        ("https://www.google.com/maps/search/?api=1&query=43.7%2C7.4", None, [43.7, 7.4]),
        ("https://www.google.com/maps/@40,5,3z", '{"latitude": 43.7, "longtitude": 7.4}', [43.7, 7.4]),
        ("", '{"geocodes": {"main": {"latitude": 43.7, "longitude": 7.4}}}', [43.7, 7.4]),
        (None, '{"geometry": {"location": {"lat": "43.7", "lng": "7.4"}}}', [43.7, 7.4]),
        (None, '{"lat": 0, "lng": 0}', None),
        (None, '{"lat": 143.7, "lng": 7.4}', None),
        ("https://maps.google.com/?cid=123", '{"lat": "north", ', None),
    ],
)
def test_a_position_is_read_where_one_can_be_had(rules, link, record, position):
    assert rules.call("position_of", link, record) == position


def test_distance(rules):
    assert rules.call("distance_m", 0.0, 179.5, 0.0, -179.5) == pytest.approx(111_195, abs=1)
    assert rules.call("distance_m", 43.7, 7.4, 43.7, 7.4) == 0
    assert rules.call("distance_m", 43.7, 7.4, None, None) is None
