"""The demo's findings on one screen: each month's counts, an example or two of each fate, and what to try."""

import getpass
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from osmleads.config.settings import SafetySettings
from osmleads.terminal import counted, one_line, program_name
from osmleads.words import words

Item = Mapping[str, Any]

WIDTH = 120
EXAMPLES = 2
_COLUMNS = ("adopted", "created", "refreshed", "deleted", "held", "to_resolve")


def describe_demo(found: Item) -> str:
    again = " This demo ran earlier; for a new one give another --dir." if found["is_earlier_run"] else ""
    heading = f"{found['title']}: {counted(found['rows'], 'lead')} in NocoDB at the end.{again}"
    return "\n".join(
        [heading, *_months(found["months"]), "", *_fates(found), "", *_remarks(found), *_next(found)]
    )


def _months(months: Sequence[Item]) -> list[str]:
    lines = ["  OSM data of  plan" + "".join(f"{column.replace('_', ' '):>12}" for column in _COLUMNS)]
    for month in months:
        if month["plan_id"] is None:
            lines.append(f"  {month['date']}   a partial extract, which counts for nothing")
        else:
            counts = "".join(f"{month[column]:>12,}" for column in _COLUMNS)
            lines.append(f"  {month['date']}{month['plan_id']:>7}{counts}")
    return lines


def _fates(found: Item) -> list[str]:
    told_below = {item["lead"] for fate in ("protected", "replaced") for item in found[fate]}
    closed = [item for item in found["refreshed"] if _is_closing(item) and item["lead"] not in told_below]
    refreshed = [item for item in found["refreshed"] if not _is_closing(item)]
    return [
        *_fate("Adopted", found["adopted"], _adoption, variety="rank", always=True),
        *_fate("Created", found["created"], _reasons, always=True),
        *_fate("Refreshed", refreshed, _changes, variety="lead", always=True),
        *_fate("Closed", closed, _reasons, variety="reasons"),
        *_fate("Edit kept", found["kept"], _kept, variety="reason"),
        *_fate("Remapped", found["remapped"], _remap),
        *_fate("Replaced", found["replaced"], _new_tenant),
        *_fate("Deleted", found["deleted"], _reasons, always=True),
        *_fate("Protected", found["protected"], _protection, variety="reasons", always=True),
        *_fate("Waiting", found["waiting"], lambda item: f"not deleted: {item['reasons'][0]}"),
        *_fate("To resolve", found["to_resolve"], _question, variety="kind"),
    ]


def _fate(
    label: str, items: Sequence[Item], why: Callable[[Item], str], variety: str = "", always: bool = False
) -> list[str]:
    """Shows the first item of each `variety`, up to a few."""
    if not items:
        return [f"{label:<10} {0:>4}"] if always else []
    named = [item for item in items if item["name"]] or items
    examples = {str(item.get(variety)): item for item in reversed(named)}
    shown = sorted(examples.values(), key=items.index)[:EXAMPLES]
    heads = [f"{label:<10} {len(items):>4,}", *[""] * EXAMPLES]
    return [
        one_line(
            f"{head:<15}  {one_line(item['name'] or 'No name', 24)} (lead {item['lead']}): {why(item)}", WIDTH
        )
        for head, item in zip(heads, shown, strict=False)
    ]


def _is_closing(refresh: Item) -> bool:
    return bool(refresh["changes"].get("business_status", ["", ""])[1] == "CLOSED")


def _adoption(item: Item) -> str:
    return f"{item['source']} row, rank {item['rank']}: same {_listed(item['matched_fields'][:3])}"


def _reasons(item: Item) -> str:
    return "; ".join(reason.partition(": all ")[0] for reason in item["reasons"])


def _changes(item: Item) -> str:
    (field, (before, after)), *others = item["changes"].items()
    change = f"changed {field} from {one_line(before, 24)} to" if before else f"added {field}"
    more = f" (and {counted(len(others), 'other field')})" if others else ""
    return f"OSM {change} {one_line(after, 32)}{more}"


def _kept(item: Item) -> str:
    return f"OSM's {item['field']} is not written, as {item['reason']}"


def _remap(item: Item) -> str:
    return f"{item['from_object']} became {item['object']}: {words('reason', item['reasons'][0])}"


def _protection(item: Item) -> str:
    marked = " and marked CLOSED" if item["business_status"] == "CLOSED" else ""
    return f"gone from OSM{marked}; kept, as {item['reasons'][0]}"


def _new_tenant(item: Item) -> str:
    successor = f"{one_line(item['new_name'], 24)} is lead {item['new_lead']}" if item["new_lead"] else ""
    return f"a new tenant, so `resolve --replaced` closed it; {successor}".rstrip("; ")


def _coverage(coverage: Item) -> str:
    limits = [f"; {limit['leads']:,}: {limit['reason']}" for limit in coverage["limits"][:1]]
    share = f"{coverage['kept_current']:,} of {counted(coverage['osm_leads'], 'OSM lead')}"
    return one_line(f"Coverage: {share} are kept current{''.join(limits)}", WIDTH)


def _question(item: Item) -> str:
    name = one_line(item["object_name"], 24)
    if item["kind"] == "reused_id":
        return f"{item['object']} is now {name}; the same business?"
    reasons = "; ".join(words("reason", code) for code in item["reasons"])
    return f"{item['kind'].replace('_', ' ')} {item['object']}? {reasons}"


def _listed(words: Iterable[str]) -> str:
    return ", ".join(words)


def _remarks(found: Item) -> list[str]:
    closing = found["closing_plan"]
    left = _listed(f"{count:,} to {kind}" for kind, count in closing["actions"].items() if count)
    lines = [
        _coverage(found["coverage"]),
        "In your place the demo approved each plan, and answered the remaps and new tenants of all but the last.",
        f"A new plan ({closing['plan_id']}) " + (f"still has {left}." if left else "is empty."),
    ]
    if any(month.get("deletes_over_limit") for month in found["months"]):
        lines[-1] += " The demo approves no deletes in a plan that has more than the limit."
    if found["age_limit_days"] != SafetySettings().max_snapshot_age_days:
        lines[-1] += f" For old extracts, max_snapshot_age_days is raised to {found['age_limit_days']}."
    return lines


def _next(found: Item) -> list[str]:
    program = _program()
    osmleads = f"{program} --config {_typed(found['config'])}"
    plan_id = max((month["plan_id"] or 0 for month in found["months"]), default=0)
    leads = [item["lead"] for fate in ("protected", "kept", "adopted", "created") for item in found[fate]]
    passwords = _typed(found["login_password_file"])
    return [
        "",
        "The sandbox is still running. Try:",
        f"  {osmleads} review {plan_id}",
        *(f"  {osmleads} explain {lead}" for lead in leads[:1]),
        f"  {found['noco_url']}/dashboard/ as {found['login']}, with the login_password in {passwords}",
        f"Stop it with: {program} sandbox down --dir {_typed(found['dir'])}",
        "To decide what is left in your browser:",
        f"  {osmleads} serve --by {shlex.quote(getpass.getuser())}",
    ]


def _program() -> str:
    if (name := program_name()) == "osmleads":
        return name
    typed = _typed(name)
    return typed if "/" in typed else f"./{typed}"


def _typed(path: str | Path) -> str:
    full, here = Path(path), Path.cwd()
    return shlex.quote(str(full.relative_to(here) if full.is_relative_to(here) else full))
