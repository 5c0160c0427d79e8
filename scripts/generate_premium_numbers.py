"""Write the premium_numbers seed from phonenumbers: `python scripts/generate_premium_numbers.py`."""

import csv
import io
from pathlib import Path

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE, PhoneMetadata

SEED = Path(__file__).parent.parent / "seeds" / "suspicion" / "premium_numbers.csv"


def render() -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["calling_code", "pattern"])
    for code, regions in sorted(COUNTRY_CODE_TO_REGION_CODE.items()):
        plans = (PhoneMetadata.metadata_for_region_or_calling_code(code, region) for region in regions)
        patterns = {plan.premium_rate.national_number_pattern for plan in plans if plan and plan.premium_rate}
        if known := sorted(filter(None, patterns)):
            writer.writerow([code, f"^(?:{'|'.join(known)})$"])
    return out.getvalue()


if __name__ == "__main__":
    SEED.write_text(render(), encoding="utf-8")
