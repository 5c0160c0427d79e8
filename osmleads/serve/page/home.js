// All regions, or one: what waits for the reader, and how each region stands.

const SECONDS = { create: 5, refresh: 5, other: 20 };
const PURPOSE =
  "osmleads compares your lead table with OpenStreetMap. Here you answer what it cannot tell by itself, and approve " +
  "the changes that it proposes. Nothing is written to NocoDB unless it is approved.";

const secondsFor = ({ group }, count) => count * (SECONDS[group.kind] ?? SECONDS.other);
const rowsOf = (groups) => sum(groups.map((each) => each.rows));

function duration(seconds) {
  const minutes = Math.ceil(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${number(Math.round(minutes / 60))} h`;
}

async function showHome({ region }, isCurrent) {
  const [{ groups }, progress] = await Promise.all([read("groups", { region }), read("regions", { region })]);
  if (!isCurrent()) return;
  const { regions, samples } = progress;
  groups.sort((one, other) => placeOf(questionOf(one.group)) - placeOf(questionOf(other.group)));
  const waiting = groups.filter(({ group }) => !group.is_finding);
  const [changes, questions] = [true, false].map((isAction) => waiting.filter(({ group }) => ACTION_KINDS.includes(group.kind) === isAction));
  const findings = groups.filter(({ group }) => group.is_finding);
  const left = [
    groupsCard(".questions", "Questions to answer", "Answer these first: they decide what the next plan proposes.", questions, "No question waits."),
    groupsCard(".changes", "Changes to approve", "", changes, "No change waits."),
    findings.length > 0 && card(".findings", "Optional", "Nothing waits for these answers.", fewOf(findings.map(groupEntry), 3)),
  ];
  const right = [
    nextCard(progress, waiting.length > 0),
    samples.length > 0 && card(".samples", "Samples", "", fewOf(samples.map(sampleEntry), 3)),
    coverageCard(joinedCoverage(regions)),
    newLeadsCard(regions.flatMap((each) => each.new_leads)),
  ];
  showSheet(region ?? "Keep your leads current", "", [
    element("p.quiet", region ? anchor("#/", "All regions") : PURPOSE),
    !regions.length && element("p.note", prose("No region is in use yet. Add one with `osmleads region add`.")),
    homeTiles(questions, changes, progress, region),
    element("div.halves", element("div.stack", left), element("div.stack", right)),
    regionsCard(regions, waiting),
  ]);
  followPlanning(progress.planning);
}

// A tile is a link only if one list holds exactly what it counts.
function homeTiles(questions, changes, { regions, skipped }, region) {
  const tile = (selector, count, text, href) => {
    const made = element(`${count && href ? "a" : "div"}.tile${selector}`, element("b", number(count)), text);
    return count && href ? Object.assign(made, { href }) : made;
  };
  const total = (name) => sum(regions.map((each) => each[name] ?? 0));
  const skips = sum(skipped.map((each) => each.rows));
  return element(
    "div.tiles",
    tile(".candidate", rowsOf(questions), "to answer"),
    tile(".refresh", rowsOf(changes), "to approve"),
    tile(".create.approved", total("to_apply"), "approved, not yet written", address("unwritten", { state: "approved", region })),
    skips > 0 && tile(".delete.skipped", skips, "approved, but skipped", address("unwritten", { state: "skipped", region })),
    tile("", total("applied"), "written so far"),
  );
}

function groupEntry(each) {
  const { group, rows, decisions, suggested } = each;
  const effort = [suggested > 0 && `${number(suggested)} suggested`, duration(secondsFor(each, decisions))].filter(Boolean).join(" · ");
  const question = questionOf(group);
  return entry(address("list", group), labelOf("question", question), number(rows), !group.is_finding && wording("question", question), !group.is_finding && effort);
}

const groupsCard = (selector, title, note, groups, none) => card(`.groups${selector}`, title, groups.length ? note : none, groups.map(groupEntry));

function fewOf(entries, shown) {
  const rest = entries.slice(shown);
  return [entries.slice(0, shown), rest.length > 0 && element("details", element("summary", `${number(rest.length)} more`), rest)];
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
      anchor(address("", { region: each.region }), element("bdi", each.region)),
      each.is_loaded ? [each.data_date, element(each.is_old ? "span.old" : "span.quiet", ` · ${counted(each.data_age_days, "day")} old`)] : "none",
      leads > 0 && [meter(kept / leads), percent(kept, leads)],
      number(rows),
      number(each.to_apply),
      [each.applied_on && element("span.quiet", `last ${each.applied_on} · `), number(each.applied ?? 0)],
    ];
  };
  const lines = regions.map((each) => [each, waitingIn(each)]).sort((one, other) => other[1] - one[1]);
  const heads = ["Region", "Map data of", "Kept current", "Waiting", "Approved", "Written"];
  return regions.length > 0 && card(".regions", "Regions", "", scrolled(table(heads, lines.map(line))));
}
