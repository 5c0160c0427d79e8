"""Write the number_ranges seed from phonenumbers: `python scripts/generate_number_ranges.py`."""

import csv
import io
from itertools import product
from pathlib import Path

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE, PhoneMetadata

SEED = Path(__file__).parent.parent / "seeds" / "normalizing" / "number_ranges.csv"
HOTLINES = ("toll_free", "shared_cost", "uan")
OTHERS = ("fixed_line", "mobile", "personal_number", "voip", "pager", "voicemail")
KINDS = {
    "hotline": HOTLINES,
    "premium_rate": ("premium_rate",),
    "valid": (*HOTLINES, "premium_rate", *OTHERS),
}


def render() -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["kind", "calling_code", "pattern"])
    for kind, (code, regions) in product(KINDS, sorted(COUNTRY_CODE_TO_REGION_CODE.items())):
        plans = (PhoneMetadata.metadata_for_region_or_calling_code(code, region) for region in regions)
        ranges = (getattr(plan, name) for plan in plans if plan for name in KINDS[kind])
        patterns = {numbers.national_number_pattern for numbers in ranges if numbers}
        if known := sorted(filter(None, patterns)):
            writer.writerow([kind, code, f"^(?:{'|'.join(known)})$"])
    return out.getvalue()


if __name__ == "__main__":
    SEED.write_text(render(), encoding="utf-8")
