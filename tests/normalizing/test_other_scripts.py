import pytest
from psycopg.types.json import Jsonb

pytestmark = pytest.mark.quick


def letters_of(rules, name):
    return rules.call("name_key", name).replace(" ", "")


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("L'Etoile", "L’Étoile"),
        ("oresund", "Øresund"),
        ("lodz", "Łódź"),
        ("kirmizi", "Kırmızı"),
        ("thorsmork aegir", "Þórsmörk Ægir"),
        ("da nang", "Đà Nẵng"),
        ("seki 12", "Şəki ١٢"),
    ],
)
def test_plain_letters_meet_what_they_stand_for(rules, typed, written):
    assert rules.call("fold_text", typed) == rules.call("fold_text", written)


@pytest.mark.parametrize(
    "names",
    [
        ("مكتبة إبراهيم", "مكتبه ابراهيم"),
        ("حلويات مصطفى", "حلويات مصطفي"),
        ("کبابی کریمی", "كبابي كريمي"),
        ("نان‌وایی", "نان وایی"),
        ("龍鳳茶樓", "龙凤茶楼"),
        ("臺灣雞排", "台湾鸡排"),
        ("廣澤櫻", "広沢桜"),
        ("ｽｼﾛｰ", "スシロー"),
        ("Ёлочка", "Елочка"),
    ],
)
def test_forms_of_one_letter_are_equal(rules, names):
    assert letters_of(rules, names[0]) == letters_of(rules, names[1])


@pytest.mark.parametrize(
    ("written", "bare"),
    [
        ("Piekarnia Kłos sp. z o. o.", "Piekarnia Kłos"),
        ("Kłos Spółka z ograniczoną odpowiedzialnością Sp.k.", "Kłos"),
        ("Pivovar Rys, spol. s r.o.", "Pivovar Rys"),
        ("Pivovar Rys s. r. o.", "Pivovar Rys"),
        ("Tacos Lupe, S.A. de C.V.", "Tacos Lupe"),
        ("Tacos Lupe S de RL de CV", "Tacos Lupe"),
        ("Ferrandi S.p.A.", "Ferrandi"),
        ("Havnekroen A/S", "Havnekroen"),
        ("Fjordstua AS", "Fjordstua"),
        ("Kedai Mawar Sdn. Bhd.", "Kedai Mawar"),
        ("Lim Brothers Pte Ltd", "Lim Bros"),
        ("Yıldız Gıda San. ve Tic. Ltd. Şti.", "Yıldız Gıda"),
        ("PT. Sinar Pagi Tbk", "Sinar Pagi"),
        ("UAB „Gintaras“", "Gintaras"),
        ("Công ty TNHH Hoa Sen", "Hoa Sen"),
        ("ИП Соколова", "Соколова"),
        ("Общество с ограниченной ответственностью «Луч»", "Луч"),
        ("Θάλασσα Ε.Π.Ε.", "Θάλασσα"),
        ("شركة النور ذ.م.م", "النور"),
        ('אלון בע"מ', "אלון"),
        ("有限会社山田商店", "山田商店"),
        ("㈱山田商店", "山田商店"),
        ("鼎泰股份有限公司", "鼎泰"),
        ("(주)한빛", "한빛"),
        ("บริษัทสยามทองจำกัด", "สยามทอง"),
    ],
)
def test_a_legal_form_falls_away(rules, written, bare):
    assert rules.call("name_key", written) == rules.call("name_key", bare)


@pytest.mark.parametrize(
    "name", ["flor de sal", "pho ba", "ab tyres", "studio kk", "studio a b", "sc bar", "gmbh", "有 bar"]
)
def test_a_word_that_looks_like_a_legal_form_stays(rules, name):
    assert rules.call("name_key", name) == name


@pytest.mark.parametrize(
    ("written", "latin"),
    [
        ("Ресторан Берёзка", "Restoran Berezka"),
        ("Чарда Шаран", "Čarda Šaran"),
        ("Ουζερί Νίκος", "Ouzeri Nikos"),
        ("ხინკალი", "Khinkali"),
        ("老王饺子", "Lao Wang Jiaozi"),
        ("しゃぶきょう", "Shabukyou"),
        ("나무", "Namu"),
        ("海風 Sea Breeze", "Sea Breeze"),
        ("海風 Sea Breeze", "海风"),
    ],
)
def test_a_name_is_found_by_its_latin_spelling_or_its_half(rules, written, latin):
    loose = rules.call("loose_name_keys", [rules.call("name_key", written)])

    assert letters_of(rules, latin) in [key.replace(" ", "") for key in loose]


def test_a_latin_name_or_a_trade_alone_is_no_loose_key(rules):
    assert rules.call("loose_name_keys", ["blue door"]) == []
    assert "cafe" not in rules.call("loose_name_keys", ["cafe ひまわり"])


@pytest.mark.parametrize(
    ("first", "second", "compatible"),
    [
        ("Бистро Дунав", "Bistro Dunav", True),
        ("手打そば処かど松", "かど松", True),
        ("蜀香园", "成都蜀香园(春熙路店)", True),
        ("蜀香餐厅", "蜀香", True),
        ("蜀香酒店", "蜀香餐厅", False),
        ("鑫源", "新园", False),
        ("市第一人民医院", "市第二人民医院", False),
        ("ラーメン", "ラーメン一番", False),
    ],
)
def test_names_in_two_scripts_or_without_spaces(rules, first, second, compatible):
    keys = rules.call("name_key", first), rules.call("name_key", second)

    assert rules.call("names_compatible", *keys) is compatible
    if compatible:
        assert rules.call("name_similarity", *keys) > 0.35


def test_a_name_within_an_unspaced_one_shares_a_token(rules):
    inner, outer = (rules.call("name_tokens", key, key) for key in ("蜀香园", "成都蜀香园火锅"))

    assert set(inner) & set(outer)


def test_an_object_has_all_its_names(rules):
    tags = {
        "name": "Le Cygne;De Zwaan",
        "name:zh-Hant": "天鵝",
        "name:en": "The Swan",
        "alt_name": "Mucky Duck; Restaurant",
        "official_name:fr": "Cygne Blanc SARL",
        "name:etymology": "A bird",
        "name:signed": "no",
        "operator:name": "Someone",
        "old_name": "Goose;Swan",
        "old_name:1990-2005": "Gander",
    }

    present, former = (rules.call("tagged_name_keys", Jsonb(tags), old) for old in (False, True))

    assert present == ["cygne de zwaan", "cygne", "de zwaan", "mucky duck", "swan", "天鹅", "cygne blanc"]
    assert former == ["goose", "gander"]


@pytest.mark.parametrize(
    ("tags", "keys"),
    [
        ({"brand": "Spar", "branch": "Harbour"}, ["spar", "spar harbour"]),
        ({"name": "Bar"}, ["bar"]),
        ({}, []),
    ],
)
def test_an_object_with_one_name_or_none(rules, tags, keys):
    assert rules.call("tagged_name_keys", Jsonb(tags), False) == keys
