// All regions, or one: what waits, what comes next, and how each region stands.

const SHOWN_GROUPS = 10;
const SECONDS = { create: 5, refresh: 5, other: 20 };
const UNBLOCKS = {
  create: "Adds new leads",
  refresh: "Brings leads up to date",
  delete: "Removes leads; each is read by itself",
  restore: "Brings deleted leads back",
  match: "Keeps leads current, or frees held creates",
  collision: "Keeps leads current, or frees held creates",
  remap: "Frees leads whose objects have gone",
  duplicate: "Frees held creates or deletes",
  reused_id: "Frees held refreshes",
  ended: "Closes leads, or keeps them current",
  handover: "Keeps leads current",
  tombstone: "Frees held creates",
  removed_lead: "Frees held creates",
};

const secondsFor = ({ group }, count) => count * (SECONDS[group.kind] ?? SECONDS.other);

function duration(seconds) {
  const minutes = Math.ceil(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${number(Math.round(minutes / 60))} h`;
}

async function showHome({ region }, isCurrent) {
  const [{ groups }, { regions, steps, samples }] = await Promise.all([read("groups", { region }), read("regions", { region })]);
  if (!isCurrent()) return;
  const waiting = groups.filter(({ group }) => !group.is_finding);
  const findings = groups.filter(({ group }) => group.is_finding);
  const left = [waitingCard(waiting, regions), findingsCard(findings)];
  const newLeads = newLeadsCard(regions.flatMap((each) => each.new_leads));
  const right = [nextCard(steps, regions), samplesCard(samples), coverageCard(joinedCoverage(regions)), newLeads];
  showSheet(region ?? "All regions", "", [
    element("p.quiet", summaryLine(waiting, regions), region && [" ", anchor("#/", "All regions")]),
    homeTiles(waiting, regions, region),
    element("div.halves", element("div.stack", left), element("div.stack", right)),
    regionsCard(regions, waiting),
  ]);
}

function summaryLine(waiting, regions) {
  if (!regions.length) return prose("No region is in use. Add a `[regions.NAME]` section to the settings.");
  const rows = sum(waiting.map((each) => each.rows));
  if (!rows) return "Nothing waits for a decision.";
  const [least, most] = ["decisions", "rows"].map((count) => duration(sum(waiting.map((each) => secondsFor(each, each[count])))));
  const time = least === most ? `about ${most}` : `about ${least} if samples find no error, and ${most} one by one`;
  return `${counted(rows, "row waits", "rows wait")}: ${time}, at ${SECONDS.create} s for a create or refresh and ${SECONDS.other} s for any other.`;
}

function homeTiles(waiting, regions, region) {
  const tile = (name, label, groups, whole) => {
    const count = sum(groups.map((each) => each.rows));
    const made = element(`${count ? "a" : "div"}.tile.${name}`, element("b", number(count)), label);
    return count ? Object.assign(made, { href: address("list", whole ?? groups[0].group) }) : made;
  };
  const ofKind = (kind) => waiting.filter(({ group }) => group.kind === kind);
  const actionTile = (kind) => tile(kind, `to ${kind}`, ofKind(kind), { kind, region });
  const total = (name) => number(sum(regions.map((each) => each[name] ?? 0)));
  return element(
    "div.tiles",
    tile("candidate", "questions", waiting.filter(({ group }) => !ACTION_KINDS.includes(group.kind))),
    ACTION_KINDS.filter((kind) => kind !== "restore" || ofKind(kind).length).map(actionTile),
    element("div.tile", element("b", total("to_apply")), "accepted, to apply"),
    element("div.tile", element("b", total("applied")), "applied so far"),
  );
}

function groupEntry(each) {
  const { group, rows, decisions } = each;
  const regions = Object.keys(each.rows_by_region);
  const where = regions.length === 1 ? regions[0] : `${number(regions.length)} regions`;
  const effort = `${decisions < rows ? `a sample of ${number(decisions)} · ` : ""}${duration(secondsFor(each, decisions))}`;
  const remark = group.is_finding ? where : `${UNBLOCKS[group.kind]} · ${where}`;
  return entry(address("list", group), groupName(group), number(rows), remark, !group.is_finding && effort);
}

function fewOf(entries, shown) {
  const rest = entries.slice(shown);
  return [entries.slice(0, shown), rest.length > 0 && element("details", element("summary", `${number(rest.length)} more`), rest)];
}

function waitingCard(waiting, regions) {
  const note = waiting.length ? "Like rows of all regions are one group. What unblocks the most leads comes first." : "Nothing.";
  return regions.length > 0 && card(".groups", "Waiting for you", note, fewOf(waiting.map(groupEntry), SHOWN_GROUPS));
}

function findingsCard(findings) {
  const title = `Findings: ${number(sum(findings.map((each) => each.rows)))}`;
  const note = "You may answer them, but nothing waits for it.";
  return findings.length > 0 && card(".findings", title, note, fewOf(findings.map(groupEntry), 3));
}

function nextCard(steps, regions) {
  const step = ({ text, commands, is_warning: isWarning }) =>
    element("div.step", element(isWarning ? "p.note" : "p", text), commandBlock(commands.map(command).join("\n")));
  const busy = regions.filter((each) => each.is_busy).map((each) => each.region);
  const planning = `${busy.join(", ")}: being loaded or planned. An answer to one of its questions makes a plan start over.`;
  const note = steps.length ? "This page writes nothing to NocoDB. Run these in a terminal." : "There is nothing to run yet.";
  return regions.length > 0 && card(".next", "What comes next", note, busy.length > 0 && element("p.note", planning), fewOf(steps.map(step), 4));
}

function samplesCard(samples) {
  const line = (sample) =>
    entry(address("sample", { sample: sample.id }), groupName(sample.group), number(sample.members), `Drawn by ${sample.drawn_by} · ${counted(sample.answers, "answer")}`, spaced(sample.state));
  return samples.length > 0 && card(".samples", "Samples", "", fewOf(samples.map(line), 3));
}

function joinedCoverage(regions) {
  const coverages = regions.map((each) => each.coverage).filter(Boolean);
  const limits = new Map();
  for (const limit of coverages.flatMap((each) => each.limits)) {
    limits.set(limit.reason, { ...limit, leads: limit.leads + (limits.get(limit.reason)?.leads ?? 0) });
  }
  return {
    osm_leads: sum(coverages.map((each) => each.osm_leads)),
    kept_current: sum(coverages.map((each) => each.kept_current)),
    limits: [...limits.values()].sort((one, other) => other.leads - one.leads).slice(0, 3),
  };
}

function regionsCard(regions, waiting) {
  const waitingIn = ({ region }) => sum(waiting.map((each) => each.rows_by_region[region] ?? 0));
  const line = ([each, rows]) => {
    const { osm_leads: leads, kept_current: kept } = each.coverage ?? {};
    return [
      anchor(address("", { region: each.region }), each.region),
      each.is_loaded ? [each.data_date, element(each.is_old ? "span.old" : "span.quiet", ` · ${counted(each.data_age_days, "day")} old`)] : "none",
      leads > 0 && [meter(kept / leads), percent(kept, leads)],
      number(rows),
      number(each.to_apply),
      [each.applied_on && element("span.quiet", `last ${each.applied_on} · `), number(each.applied ?? 0)],
    ];
  };
  const lines = regions.map((each) => [each, waitingIn(each)]).sort((one, other) => other[1] - one[1]);
  const heads = ["Region", "OSM data", "Kept current", "Waiting", "To apply", "Applied"];
  return regions.length > 0 && card(".regions", "Regions", "", scrolled(table(heads, lines.map(line))));
}
