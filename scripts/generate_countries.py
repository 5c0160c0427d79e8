"""Write the countries seed from phonenumbers and pycountry: `python scripts/generate_countries.py`."""

import csv
import gettext
import io
import unicodedata
from collections import defaultdict
from pathlib import Path

import phonenumbers
import pycountry
from phonenumbers import PhoneMetadata

SEED = Path(__file__).parent.parent / "seeds" / "normalizing" / "countries.csv"
COLUMNS = (
    "iso2",
    "iso3",
    "calling_code",
    "is_main_for_code",
    "exit_prefix",
    "trunk_prefix",
    "trunk_rewrite",
    "number_lengths",
    "number_pattern",
    "english_name",
    "names",
)
EVERY_COUNTRY_IN = ("de", "es", "fr", "it", "nl", "pt")
# A geocoder answers in the country's own languages.
OWN_LANGUAGES = {
    "ar": "AE BH DZ EG IQ JO KW LB LY MA OM QA SA SD SY TN YE",
    "az": "AZ", "be": "BY", "bg": "BG", "bn": "BD", "bs": "BA", "ca": "AD ES", "cs": "CZ", "da": "DK FO GL",
    "el": "CY GR", "et": "EE", "fa": "AF IR", "fi": "FI", "ga": "IE", "he": "IL", "hi": "IN", "hr": "HR",
    "hu": "HU", "hy": "AM", "is": "IS", "ja": "JP", "ka": "GE", "kk": "KZ", "ko": "KP KR", "lt": "LT",
    "lv": "LV", "mk": "MK", "mn": "MN", "nb_NO": "NO", "pl": "PL", "ro": "MD RO", "ru": "BY KG KZ RU UA",
    "sk": "SK", "sl": "SI", "sq": "AL", "sr": "ME RS", "sr@latin": "ME RS", "sv": "FI SE", "th": "TH",
    "tr": "CY TR", "uk": "UA", "vi": "VN", "zh_CN": "CN SG", "zh_TW": "HK MO TW",
}  # fmt: skip
EVERYDAY_NAMES = {
    "AC": "Ascension Island", "AE": "UAE", "BN": "Brunei", "CD": "DR Congo|Democratic Republic of the Congo",
    "CI": "Ivory Coast", "CV": "Cape Verde", "FM": "Micronesia", "KR": "Korea|Republic of Korea",
    "GB": "UK|Great Britain|England|Scotland|Wales|Northern Ireland", "LU": "Lëtzebuerg", "MK": "Macedonia",
    "MM": "Burma", "MO": "Macau", "NL": "Holland|The Netherlands", "PS": "Palestine", "RU": "Russia|Россия",
    "SZ": "Swaziland", "TA": "Tristan da Cunha", "TL": "East Timor", "TR": "Turkey", "US": "U.S.",
    "VA": "Vatican|Vatican City", "XK": "Kosovo|Kosova",
}  # fmt: skip


def names_of(code: str) -> set[str]:
    names = set(EVERYDAY_NAMES[code].split("|")) if code in EVERYDAY_NAMES else set()
    country = pycountry.countries.get(alpha_2=code)
    if country is None:
        return names
    short = {country.name, getattr(country, "common_name", country.name)}
    names |= {*short, getattr(country, "official_name", country.name)}
    own = [language for language, codes in OWN_LANGUAGES.items() if code in codes.split()]
    for language in (*EVERY_COUNTRY_IN, *own):
        catalogue = gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language])
        names |= {catalogue.gettext(name) for name in short}
    return names


def english_name(code: str) -> str:
    country = pycountry.countries.get(alpha_2=code)
    if country is None:
        return EVERYDAY_NAMES[code].partition("|")[0]
    return str(getattr(country, "common_name", country.name))


def letters_of(name: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", name.casefold()) if letter.isalnum())


def unambiguous_names(codes: list[str]) -> dict[str, list[str]]:
    """One spelling of each name, leaving out any that two countries bear."""
    bearers: dict[str, dict[str, str]] = defaultdict(dict)
    for code in codes:
        for name in sorted(names_of(code)):
            bearers[letters_of(name)].setdefault(code, name)
    names: dict[str, list[str]] = defaultdict(list)
    for spellings in bearers.values():
        if len(spellings) == 1:
            [(code, name)] = spellings.items()
            names[code].append(name)
    return names


def prefix_of(pattern: str | None) -> str:
    """Plain digits stay plain; the caret tells the SQL that a prefix is a pattern."""
    if not pattern or pattern.isdigit():
        return pattern or ""
    return f"^(?:{pattern})"


def numbering_plan(code: str) -> dict[str, str]:
    plan = PhoneMetadata.metadata_for_region(code)
    if plan is None or plan.country_code is None or plan.general_desc is None:
        return {"is_main_for_code": "false"}
    sharing = phonenumbers.region_codes_for_country_code(plan.country_code)
    lengths: set[int] = set()
    for region in sharing:
        other = PhoneMetadata.metadata_for_region(region)
        if other and other.general_desc:
            lengths.update(other.general_desc.possible_length)
    if plan.country_code == 1:
        # Canada's few seven-digit numbers would let every local number pass without its area code.
        lengths = {10}
    return {
        "calling_code": str(plan.country_code),
        "is_main_for_code": str(sharing[0] == code).lower(),
        "exit_prefix": prefix_of(plan.international_prefix),
        "trunk_prefix": prefix_of(plan.national_prefix_for_parsing),
        "trunk_rewrite": plan.national_prefix_transform_rule or "",
        "number_lengths": " ".join(map(str, sorted(lengths))),
        "number_pattern": f"^(?:{plan.general_desc.national_number_pattern})$",
    }


def render() -> str:
    iso3 = {country.alpha_2: country.alpha_3 for country in pycountry.countries}
    codes = sorted({*iso3, *phonenumbers.SUPPORTED_REGIONS})
    names = unambiguous_names(codes)
    out = io.StringIO()
    writer = csv.DictWriter(out, COLUMNS, lineterminator="\n")
    writer.writeheader()
    for code in codes:
        row = {"iso2": code, "iso3": iso3.get(code, ""), "names": "|".join(names[code])}
        row["english_name"] = english_name(code)
        writer.writerow(row | numbering_plan(code))
    return out.getvalue()


if __name__ == "__main__":
    SEED.write_text(render(), encoding="utf-8")
