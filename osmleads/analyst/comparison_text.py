"""A comparison in the words of `osmleads diff`."""

from typing import Any

from osmleads.analyst.comparing import PARTS
from osmleads.terminal import counted, one_line
from osmleads_core.sidecar.connection import Row

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}


def describe_comparison(found: dict[str, Any]) -> str:
    verdict = "differs from" if found["differs"] else "decides the same as"
    lines = [f"Warning: {caveat}" for caveat in found["caveats"]]
    lines += [f"The build {found['prefix']} of {found['region']} {verdict} plan {found['plan_id']}."]
    for name in PARTS:
        part = found[name]
        counts = [f"{part[change]:,} {change}" for change in _SIGNS if part[change]]
        counts += [f"{part['same']:,} the same"]
        counts += [f"{part['settled']:,} applied or rejected since"] if part["settled"] else []
        lines.append(f"{name.capitalize()}: {', '.join(counts)}")
        lines += [f"  {_example(example)}" for example in part["examples"]]
        if unshown := sum(part[change] for change in _SIGNS) - len(part["examples"]):
            lines.append(f"  and {counted(unshown, 'other')}; --examples N shows more")
    if found["mappings"]["removed"]:
        lines.append(
            "A removed mapping is one that these rules would not make. It stands until it is detached."
        )
    if found["unread_writes"]:
        lines.append(
            f"`apply` wrote to {counted(found['unread_writes'], 'lead')} after the build's snapshot of the table. "
            "To compare those too, run `osmleads load noco` and build again."
        )
    if found["has_newer_data"]:
        lines.append("Data has been loaded since the plan, so not every difference need come from the rules.")
    return "\n".join(lines)


def _example(example: Row) -> str:
    words = [_SIGNS[example["change"]], example["kind"]]
    words += [f"lead {example['noco_record_id']}"] if example["noco_record_id"] else []
    words += [f"{example['osm_type']}/{example['osm_id']}"] if example["osm_id"] else []
    words += [f'"{one_line(example["name"], 50)}"'] if example["name"] else []
    details = [
        f"{field} {one_line(values['plan'], 40) or '(none)'} -> {one_line(values['build'], 40) or '(none)'}"
        for field, values in example["fields"].items()
    ]
    details += [f"now held: {one_line('; '.join(example['holds']))}"] if example["holds"] else []
    return " ".join(words) + (f": {', '.join(details)}" if details else "")
