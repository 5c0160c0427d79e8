"""Write the number_layouts seed from phonenumbers: `python scripts/generate_number_layouts.py`."""

import csv
import io
from pathlib import Path

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE, NumberFormat, PhoneMetadata

SEED = Path(__file__).parent.parent / "seeds" / "normalizing" / "number_layouts.csv"
UNGROUPED = NumberFormat(pattern=r"(\d+)", format=r"\1")


def render() -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["calling_code", "position", "pattern", "layout"])
    for code, (main_region, *_) in sorted(COUNTRY_CODE_TO_REGION_CODE.items()):
        plan = PhoneMetadata.metadata_for_region_or_calling_code(code, main_region)
        layouts = (plan.intl_number_format or plan.number_format) if plan else []
        for position, layout in enumerate([*layouts, UNGROUPED], 1):
            # The last of the leading patterns is the most exact.
            start = "".join(f"(?={digits})" for digits in layout.leading_digits_pattern[-1:])
            writer.writerow([code, position, f"^{start}{layout.pattern}$", layout.format])
    return out.getvalue()


if __name__ == "__main__":
    SEED.write_text(render(), encoding="utf-8")
