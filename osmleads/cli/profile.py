"""`profile list`, `copy`, `draft`, `approve`, `pending` and `decide`."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace
from osmleads.cli.options import by_option

MOST_LISTED = 15


@cli.group("profile")
def profile_group() -> None:
    """Choose which businesses become leads."""


@command(profile_group, "list")
def list_command() -> Outcome:
    """Check the profile seeds, and show each profile's version and approval.

    \b
    Example: osmleads profile list
    """
    from osmleads.profiles.decisions import list_profiles
    from osmleads.terminal import counted, one_line

    profiles = list_profiles(open_workspace())
    lines = []
    for profile in profiles:
        approver = f" by {one_line(profile['approved_by'])}" if profile["status"] == "approved" else ""
        status = profile["status"].replace("_", " ") + approver
        lines += [
            f"{profile['profile_id']}, version {profile['version']}: {status}",
            f"  {one_line(profile['description'], 100) or 'No description'}",
            f"  {counted(profile['rules'], 'rule')}; used by {', '.join(profile['regions']) or 'no region'}",
        ]
    return Outcome({"profiles": profiles}, "\n".join(lines) or "The seeds hold no profile.")


@command(profile_group, "copy")
def copy() -> Outcome:
    """Copy the profile seeds into the working folder, to edit them there.

    A seed that is there already is left alone.

    \b
    Example: osmleads profile copy
    """
    from osmleads.profiles.decisions import copy_seeds

    workspace = open_workspace()
    copied = copy_seeds(workspace)
    return Outcome(
        {"copied": [str(path) for path in copied]},
        "\n".join(f"Wrote {path}" for path in copied)
        or f"{workspace.folder / 'seeds'} has both seeds already.",
    )


@command(profile_group, "draft")
@click.argument("name")
def draft(name: str) -> Outcome:
    """Draft a profile from the tags and the taxonomy of the table's OSM leads.

    It reads the last `load noco`, or makes the first, and adds rows to the working folder's seeds. The profile
    creates no lead until a region names it and a person approves it.

    \b
    Example: osmleads profile draft existing
    """
    from dataclasses import asdict

    from osmleads.profiles.draft import LEFT_OUT, draft_profile
    from osmleads.terminal import counted, one_line

    drafted = draft_profile(open_workspace(), name)
    lines = [
        f"Drafted {name}: {counted(len(drafted.rules), 'rule')}, which stand for "
        f"{drafted.covered_leads:,} of {counted(drafted.osm_leads, 'OSM lead')}."
    ]
    for rule in drafted.rules[:MOST_LISTED]:
        tag = f"{rule['tag_key']}={rule['tag_values']}"
        lines.append(f"  {rule['leads']:>9,}  {tag:<30} {one_line(rule['query_name'], 40)}")
    if len(drafted.rules) > MOST_LISTED:
        lines.append(f"  and {len(drafted.rules) - MOST_LISTED:,} more")
    if filled := [rule["rule_id"] for rule in drafted.rules if rule["filled_in"]]:
        lines.append(f"Their leads lack a taxonomy column, so it was filled in: {_some(filled)}")
    for reason, wording in LEFT_OUT.items():
        tags = [
            f"{one_line(t['tag'], 40)} ({t['leads']:,})" for t in drafted.left_out if t["reason"] == reason
        ]
        if tags:
            lines.append(f"Left out. {wording}: {_some(tags)}")
    lines += [f"Wrote {path}" for path in drafted.written]
    lines.append(
        f'Next: read the rules, add "{name}" to a region\'s profiles, '
        f"and run `osmleads profile approve {name} --by NAME`."
    )
    return Outcome(asdict(drafted), "\n".join(lines))


def _some(items: list[str]) -> str:
    more = f" and {len(items) - MOST_LISTED:,} more" if len(items) > MOST_LISTED else ""
    return ", ".join(items[:MOST_LISTED]) + more


@command(profile_group, "approve")
@click.argument("profile")
@click.option("--version", metavar="V", help="Refuse unless the seeds hold this version.")
@by_option
def approve(profile: str, version: str | None, by: str) -> Outcome:
    """Approve the version of a profile that the seeds hold, so that its objects become active.

    \b
    Example: osmleads profile approve luxeillum --version 2 --by NAME
    """
    from osmleads.profiles.decisions import approve_profile
    from osmleads.terminal import one_line

    approved = approve_profile(open_workspace(), profile, by=by, version=version)
    text = f"was approved already, by {one_line(approved['approved_by'])}"
    if approved["changed"]:
        text = "is approved. The next plan takes it up"
    return Outcome(approved, f"Version {approved['version']} of {profile} {text}.")


@command(profile_group, "pending")
@click.argument("region")
@click.option("--limit", type=click.IntRange(min=1), default=50, help="Objects to print; --json has all.")
def pending(region: str, limit: int) -> Outcome:
    """List the objects that the region's last plan left as pending_review.

    \b
    Example: osmleads profile pending monaco
    """
    from osmleads.profiles.decisions import pending_objects
    from osmleads.terminal import counted, one_line

    objects = pending_objects(open_workspace(), region)
    marks = {None: "", "active": "  [accepted]", "excluded": "  [rejected]"}
    lines = [f"{region} has {counted(len(objects), 'object')} pending review."]
    lines += [
        f"{row['object']:<18} {row['profile_id']}  {one_line(row['name'], 40)}  "
        f"(rule {row['rule']}: {one_line(row['tag'], 40)}){marks[row['decision']]}"
        for row in objects[:limit]
    ]
    if len(objects) > limit:
        lines.append(f"{len(objects) - limit:,} more; raise --limit to see them.")
    for name in sorted({row["profile_id"] for row in objects if row["reason"] == "version_not_approved"}):
        lines.append(f"{name} was not approved at that plan: osmleads profile approve {name} --by NAME")
    if any(row["reason"] == "review_rule" for row in objects):
        lines.append("Decide with: osmleads profile decide PROFILE OBJECT... (--accept | --reject) --by NAME")
    return Outcome({"region": region, "pending": objects}, "\n".join(lines))


@command(profile_group, "decide")
@click.argument("profile")
@click.argument("objects", metavar="OBJECT...", nargs=-1, required=True)
@click.option("--accept", is_flag=True, help="They become active, once the version is approved.")
@click.option("--reject", is_flag=True, help="They become excluded.")
@by_option
@click.option("--reason", metavar="TEXT", help="Why, for the ledger.")
def decide(
    profile: str, objects: tuple[str, ...], accept: bool, reject: bool, by: str, reason: str | None
) -> Outcome:
    """Decide objects that are pending_review in a profile.

    A decision stands until the object's name, or a tag that the profile reads, changes.

    \b
    Example: osmleads profile decide luxeillum node/123 way/45 --accept --by NAME
    """
    from osmleads.profiles.decisions import decide_objects
    from osmleads.regions.decisions import parse_objects
    from osmleads.terminal import counted

    if accept == reject:
        raise click.UsageError("Give either --accept or --reject.")
    named = parse_objects(objects)
    changed = decide_objects(open_workspace(), profile, named, accept=accept, by=by, reason=reason)
    decision = "accepted" if accept else "rejected"
    return Outcome(
        {"profile_id": profile, "decision": decision, "objects": len(named), "changed": changed},
        f"{decision.capitalize()} {counted(len(named), 'object')} for {profile} ({changed:,} changed). "
        "The next plan takes it up.",
    )
