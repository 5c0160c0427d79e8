"""Write the legal_forms seed from cleanco: `python -m scripts.generate_legal_forms`."""

import re
from pathlib import Path

from anyascii import anyascii
from cleanco.termdata import terms_by_country, terms_by_type

SEED = Path(__file__).parent.parent / "seeds" / "normalizing" / "legal_forms.csv"
# Forms that are also words or names, as in Terme Spa and Flor de Sal. So may be any of two letters.
ALSO_WORDS = {
    *("amba", "ans", "asa", "cio", "coop", "dat", "ead", "ent", "epe", "etat", "fie", "fop", "gie", "koop"),
    *("mepe", "ong", "psu", "sab", "sad", "sal", "sapa", "sapi", "sca", "scop", "sem", "sep", "ses", "sha"),
    *("sia", "ska", "spa", "teo", "vat", "vos", "zao", "zat"),
}
# Never written with dots, and part of many a name.
ONLY_WORDS = {"company", "and company", "private", "unlimited"}


def words_of(term: str) -> str:
    """As `name_key` splits a name: initials with dots are one word."""
    joined = re.sub(r"(?<=\b[a-z])[./](?=[a-z]\b)", "", term)
    return " ".join(re.findall(r"\w+", joined))


def render() -> str:
    terms = {term for terms in (*terms_by_country.values(), *terms_by_type.values()) for term in terms}
    # Other scripts are in name_words, with the forms that stand before a name.
    latin = (anyascii(term).lower() for term in terms if term.isprintable() and max(term) < "\u0250")
    rows = []
    for form in sorted({words_of(term) for term in latin} - ONLY_WORDS):
        letters = form.replace(" ", "")
        rows.append(f"{form},{str(len(letters) <= 2 or letters in ALSO_WORDS).lower()}\n")
    return "form,needs_dots\n" + "".join(rows)


if __name__ == "__main__":
    SEED.write_text(render(), encoding="utf-8")
