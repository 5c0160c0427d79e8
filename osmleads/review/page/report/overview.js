// The first tab: what changes, what is held, and the charts.

const VERBS = { refresh: "update", create: "add" };
const ABSENT_STATES = ["missing", "remap_candidate", "deleted_in_osm", "stale_confirmed"];

const whyPaired = (rule) => wording("paired", rule in facts.words.paired ? rule : "accepted");
const mostFirst = (entries) => entries.sort((one, other) => other[1] - one[1]);

function tiles() {
  const tile = (name, count, label) => {
    const open = () => tabs[name].rows.length && showTab(name);
    return button(`.tile.${name}`, open, element("b", number(count)), label);
  };
  const actionTile = (kind) => {
    const done = tabs[kind].rows.filter((row) => row.status === "applied" || row.status === "undone").length;
    return tile(kind, summary.actions[kind] - done, [`to ${VERBS[kind] ?? kind}`, done > 0 && ` · ${number(done)} written`]);
  };
  return element(
    "div.tiles",
    actionTile("delete"),
    summary.actions.restore > 0 && actionTile("restore"),
    actionTile("refresh"),
    actionTile("create"),
    tile("candidate", summary.questions, `questions · ${number(summary.findings)} optional`),
    element("div.tile", element("b", number(sum(summary.held.map((hold) => hold.count)))), "held back"),
    element("div.tile", element("b", number(summary.mapped_leads)), "leads follow the map"),
  );
}

function rulesCard() {
  const rules = new Map();
  for (const [rule, count] of Object.entries(summary.mappings ?? {})) rules.set(whyPaired(rule), count + (rules.get(whyPaired(rule)) ?? 0));
  const adopted = sum(Object.values(summary.adopted));
  const adoption = summary.plan_id ? "of them since this plan" : "of them would be new";
  const note = `${number(summary.mapped_leads)} leads follow a map entry; ${number(adopted)} ${adoption}`;
  return summary.mappings && card("", "How leads were matched", note, bars(mostFirst([...rules]), "No lead follows a map entry."));
}

function presenceCard() {
  if (!facts.history.length) return null;
  const columns = (states, selector) => {
    const total = (counts) => sum(states.map((state) => counts[state] ?? 0));
    const most = Math.max(1, ...facts.history.map(([, counts]) => total(counts)));
    const column = ([date, counts]) => {
      const part = (state) => {
        const count = counts[state] ?? 0;
        return sized(
          `i.${state}`,
          "height",
          (0.75 * count) / most,
          `${date}: ${number(count)} ${labelOf("presence", state)}`,
        );
      };
      return element("div", facts.history.length <= 8 && number(total(counts)), states.map(part));
    };
    return element(`div.columns${selector}`, facts.history.map(column));
  };
  const every = Math.ceil(facts.history.length / 4);
  const dates = facts.history.map(([date], place) =>
    element("div", place % every === 0 && element("span", date)),
  );
  const isSeen = (state) => facts.history.some(([, counts]) => counts[state]);
  const key = ["present", ...ABSENT_STATES]
    .filter(isSeen)
    .map((state) => element("span", element(`i.${state}`), labelOf("presence", state)));
  return card(
    "",
    "On the map over time",
    "Map entries in each planned month; the absent on their own scale",
    columns(["present"], ""),
    columns(ABSENT_STATES, ".absent"),
    element("div.dates", dates),
    element("p.legend", key),
  );
}

function protectionsCard() {
  if (!summary.protections) return null;
  const note = `Of ${number(summary.read_audit.inspected_rows)} inspected leads; one can have several reasons`;
  const reasons = Object.entries(summary.protections).map(([reason, count]) => [reason.replace(/\w+_\w+/g, fieldName), count]);
  return card("", "Why leads would never be deleted", note, bars(mostFirst(reasons), "None."));
}

function heldCard() {
  const holds = summary.held.map((hold) => [`${hold.kind}: ${spaced(hold.reason)}`, hold.count]);
  const note = summary.plan_id
    ? "Not in the plan; `osmleads explain` tells the story of each"
    : "held.csv lists them";
  return card("", "Held back", note, bars(mostFirst(holds), "Nothing is held."));
}

function listCard(title, note, total, heads, lines) {
  const part = lines.length < total ? ` Only the first ${number(lines.length)} are shown.` : "";
  return (
    total > 0 &&
    card("", `${title}: ${number(total)}`, note + part, scrolled(table(heads, lines)))
  );
}

function doubtsCard() {
  const doubts = summary.mappings_in_doubt ?? { count: 0, first: [] };
  const line = (doubt) => [
    leadLink(doubt.noco_record_id),
    objectLink(`${doubt.osm_type}/${doubt.osm_id}`),
    whyPaired(doubt.adoption_rule),
    doubt.cause,
  ];
  const note = "They stand, but would not be made today. `osmleads resolve --detach LEAD` ends one.";
  return listCard("Matches in doubt", note, doubts.count, null, doubts.first.map(line));
}

function leftCard() {
  const left = summary.left ?? [];
  const line = (each) => [leadLink(each.noco_record_id), each.kind, spaced(each.reason), each.detail];
  const total = left.length && Math.max(left.length, sum(summary.held.map((hold) => hold.count)));
  return listCard("Left as they are", "What the undo does not reverse.", total, null, left.map(line));
}

function sinceCard() {
  const last = summary.since_last_plan;
  if (!last) return null;
  const counts = [
    ["new", last.new],
    ["the same", last.same],
    ["applied since", last.applied],
    ["no longer proposed", last.dropped],
    ["approvals carried over", summary.approvals_carried],
  ];
  return card(
    "",
    `Since plan ${last.plan_id}`,
    "Actions, against that plan's",
    bars(
      counts.filter(([, count]) => count),
      "Neither has any.",
    ),
  );
}

function decidingCard() {
  if (!summary.plan_id || facts.plan.supersededBy || !undecidedOf(allRows).length) return null;
  const note = `This page is for reading. It shows the decisions as of ${facts.writtenAt} UTC.`;
  const fromSheet = (rows, words) => rows.length > 0 && commandBlock(command(words));
  return card(
    "",
    "To decide",
    note,
    element("p", "In the browser:"),
    commandBlock(command("serve --by NAME")),
    element("p", prose("Or fill in the column `decision` of the CSV files, and run in this page's folder:")),
    fromSheet(actions, `approve ${summary.plan_id} --by NAME --file actions.csv`),
    fromSheet(candidates, "resolve --by NAME --file candidates.csv"),
  );
}

function drawOverview() {
  const cards = [
    coverageCard(summary.coverage),
    newLeadsCard([summary.new_leads]),
    plotCard(),
    decidingCard(),
    presenceCard(),
    rulesCard(),
    protectionsCard(),
    heldCard(),
    sinceCard(),
    doubtsCard(),
    leftCard(),
  ];
  fill(byId("overview"), tiles(), element("div.cards", cards));
}
