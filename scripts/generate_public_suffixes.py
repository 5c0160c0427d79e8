"""Write the public_suffixes seed from the Public Suffix List: `python -m scripts.generate_public_suffixes`."""

from importlib import resources
from pathlib import Path

SEED = Path(__file__).parent.parent / "seeds" / "normalizing" / "public_suffixes.csv"
# A seed takes time by the row, not by the byte.
SUFFIXES_PER_ROW = 100


def suffixes() -> list[str]:
    """Those of two or three labels. Every top-level domain is one, and longer ones are parts of clouds."""
    listed = (
        resources.files("publicsuffixlist").joinpath("public_suffix_list.dat").read_text(encoding="utf-8")
    )
    rules = (line.strip() for line in listed.splitlines() if not line.startswith(("//", "!")))
    return sorted({rule.encode("idna").decode() for rule in rules if rule.count(".") in (1, 2)})


def render() -> str:
    found = suffixes()
    rows = (
        " ".join(found[start : start + SUFFIXES_PER_ROW]) for start in range(0, len(found), SUFFIXES_PER_ROW)
    )
    return "\n".join(["suffixes", *rows, ""])


if __name__ == "__main__":
    SEED.write_text(render(), encoding="utf-8")
