import pytest

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("written", "key"),
    [
        ("Café Müller & Söhne GmbH & Co. KG", "cafe muller sohne"),
        ("Cafe\u0301  MULLER und Sohne", "cafe muller sohne"),
        ("CafÃ© Nero", "cafe nero"),
        ("Weißes Rößl", "weisses rossl"),
        ("Joe’s Bar, Inc.", "joes bar"),
        ("L'Escale", "escale"),
        ("The Royal Oak Ltd", "royal oak"),
        ("S.A.R.L. Dupont", "dupont"),
        ("Eat'n Park", "eat park"),
        ("Eat 'N' Park", "eat park"),
        ("H&M", "h m"),
        ("L & M Tyres", "l m tyres"),
        ("Saint James™", "st james"),
        ("Łódź Smørrebrød", "lodz smorrebrod"),
        ("İSTANBUL KIYI", "istanbul kiyi"),
        ("ООО «Ромашка»", "ромашка"),
        ("ΟΔΟΣ", "οδοσ"),
        ("Οδός", "οδοσ"),
        ("ＡＢＣ　寿司 🍣", "abc 寿司"),
        ("مَطْعَم", "مطعم"),
        ("The", "the"),
        ("Terme Spa", "terme spa"),
        ("N/A", None),
        (" - ", None),
    ],
)
def test_a_name_has_one_key(rules, written, key):
    assert rules.call("name_key", written) == key


def compare(rules, function, first, second):
    keys = rules.call("name_key", first), rules.call("name_key", second)
    result = rules.call(function, *keys)
    assert rules.call(function, *reversed(keys)) == result
    return result


@pytest.mark.parametrize(
    "names",
    [
        ("Michelangelo", "Le Michelangelo"),
        ("Starbuck", "Starbucks"),
        ("Meridien", "Méridien"),
        ("Restaurant Le Botticelli", "Le Botticelli"),
        ("Fairmont", "Fairmont Monte Carlo"),
        ("Hotel Fairmont", "Fairmont Monte-Carlo"),
        ("China Town", "Chinatown"),
        ("Bäckerei Müller", "Baeckerei Mueller"),
        ("Margiotta", "Margiota"),
        ("Cavagnetu", "U’ Cavagnetu"),
        ("寿司さいとう", "寿司 さいとう"),
    ],
)
def test_a_respelling_is_compatible(rules, names):
    assert compare(rules, "names_compatible", *names) is True


@pytest.mark.parametrize(
    "names",
    [
        ("McCarthy's", "Trinity Irish Bar"),
        ("La Trattoria", "COYA Monte-Carlo"),
        ("Le Vistamar", "Pavyllon"),
        ("Hôtel de Paris", "Café de Paris"),
        ("Monte Carlo Bar", "COYA Monte-Carlo"),
        ("Pizzeria Maria", "Pizzeria Mario"),
        ("Studio 54", "Studio 55"),
        ("Q Park", "U Park"),
        ("Studio A", "Studio B"),
        ("Restaurant", "Restaurant Miramar"),
        ("Hotel", "Hostel"),
        ("Blue Door", "Red Door"),
        ("Blue Door", ""),
        ("", ""),
    ],
)
def test_another_business_is_not_compatible(rules, names):
    assert compare(rules, "names_compatible", *names) is False


def test_similarity_falls_from_equal_to_unrelated(rules):
    others = ["MIRAMAR", "Hôtel Miramar", "Mirabeau", "Pavyllon"]

    scores = [compare(rules, "name_similarity", "Miramar", other) for other in others]

    assert scores == sorted(set(scores), reverse=True)
    assert scores[0] == 1
    assert scores[-1] < 0.2
    assert compare(rules, "name_similarity", "", "") == 0


@pytest.mark.parametrize(
    ("first", "second", "conflict"),
    [
        ("restaurant", "hairdresser", True),
        ("hotel", "Italian restaurant", True),
        ("amenity=dentist", "Hair salon", True),
        ("cafe", "Fast Food", False),
        ("bakery", "Coffee shop", False),
        ("restaurant", "something unheard of", False),
        ("restaurant", "", False),
    ],
)
def test_only_known_and_distant_categories_conflict(rules, first, second, conflict):
    groups = rules.call("category_group", first), rules.call("category_group", second)

    assert rules.call("categories_conflict", *groups) is conflict
    assert rules.call("categories_conflict", *reversed(groups)) is conflict
