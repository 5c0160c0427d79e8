// All that there is to know about the chosen row.

const CHECKS = {
  source_identity: "From OSM, mapped, with a baseline",
  source_staleness: "Its object is confirmed gone",
  row_state: "The row exists and is not in the trash",
  source_values: "Its values are still the source's",
  website_workflow: "No website workflow touched it",
  enrichment: "No enrichment touched it",
  block_flags: "No block flag is set",
  generated_assets: "No offer or prospect page was made",
  manual_edits: "Nobody edited it or commented",
  downstream_rows: "No downstream table has it",
  campaigns: "It is in no campaign",
  workflow_locks: "No workflow holds it",
};
const MOST_RIVALS = 8;

const valueOf = (field, value) => element("bdi", field === "website" ? link(value) : value);
const part = (title, ...body) => element("section", element("h3", title), body);

function drawDetail(row) {
  if (!row) return fill(byId("detail"), element("p.quiet", "No row matches."));
  const places = [
    row.lead && [leadLink(row.lead), " in NocoDB"],
    row.object && [objectLink(row.object), " in OSM"],
  ];
  const label = [spaced(row.kind), row.id && `${row.pair ? "candidate" : "action"} ${row.id}`];
  fill(
    byId("detail"),
    element(
      "p.quiet",
      label.filter(Boolean).join(" · "),
      row.recorded !== 0 && ` · in the ledger: ${row.status}`,
    ),
    element("h2", element("bdi", row.name || "(no name)")),
    element(
      "p.places",
      places.filter(Boolean).map((place) => element("span", place)),
    ),
    row.pair ? candidateParts(row) : actionParts(row),
  );
}

function choiceButton(row, choice) {
  const [selector, word, key] = choice === ACCEPTED ? [".yes", "Accept ", "a"] : [".no", "Reject ", "r"];
  const made = button(selector, () => decideCurrent(choice), word, element("kbd", key));
  made.setAttribute("aria-pressed", row.decision === choice);
  made.disabled = Boolean(obstacle(row, choice));
  return made;
}

function reasonsPart(row) {
  return part(
    "Why",
    element(
      "ul",
      row.evidence.reasons.map((reason) => element("li", reason)),
    ),
  );
}

function actionParts(row) {
  const values = facts.shownFields
    .map((field, place) => [field, row.fields[place]])
    .filter(([, value]) => value);
  const lines = values.map(([field, value]) => [field, valueOf(field, value)]);
  const buttons = element("p.choices", choiceButton(row, ACCEPTED), choiceButton(row, REJECTED));
  return [
    row.lock ? element("p.note", row.lock) : buttons,
    row.kind === "refresh" && refreshParts(row),
    reasonsPart(row),
    row.kind === "delete" && deleteParts(row),
    part(row.kind === "create" ? "The new lead" : "The lead", element("div.labelled", table(null, lines))),
  ];
}

function refreshParts(row) {
  const changes = (row.changes ?? []).map(([field, before, after]) => [field, ...difference(before, after)]);
  const kept = Object.entries(row.evidence.kept ?? {}).map(([field, claim]) => [field, claim.evidence]);
  return [
    part(
      "Changes",
      element("div.labelled.sides", table(["", "Now", "After"], changes)),
      element("p.quiet", `With them, where they differ: ${facts.ridingFields.join(", ")}.`),
    ),
    kept.length > 0 && part("Changed in OSM too, but left alone", element("div.labelled", table(null, kept))),
  ];
}

function deleteParts(row) {
  const checks = row.evidence.checks ?? [];
  const line = ({ check, result, reasons }) => {
    const isWaived = check === "source_staleness" && row.evidence.waives_staleness;
    const mark = isWaived ? "waived" : result === "passed" ? "passed" : "failed";
    const made = element(
      `li.${mark}`,
      CHECKS[check] ?? spaced(check),
      mark !== "passed" && `: ${isWaived ? "not asked for" : result}`,
    );
    made.append(...nodes(reasons.map((reason) => ` · ${reason}`)));
    return Object.assign(made, { title: check });
  };
  return [
    part("Timeline", timeline(row.evidence.presence ?? {})),
    part(`The ${checks.length} checks`, element("ul.checks", checks.map(line))),
  ];
}

function timeline(presence) {
  const event = (selector, date, text) => element(`li${selector}`, element("time", day(date)), text);
  const lastSeen = presence.first_missing_at && day(presence.last_seen_at);
  const absences = lastSeen ? facts.snapshots.filter((snapshot) => snapshot.date > lastSeen) : [];
  const absence = ({ date, status }) =>
    status === "complete"
      ? event(".missing", date, "not in the snapshot")
      : event("", date, "a partial snapshot, not counted");
  const days = (Date.parse(day(summary.data_time)) - Date.parse(lastSeen)) / 86400000;
  const verdict = lastSeen
    ? `${spaced(presence.state)}: ${presence.missing_snapshots} counted snapshots, ${number(days)} days`
    : summary.kind === "undo"
      ? `created by plan ${summary.undoes_plan_id}, which this plan undoes`
      : "still in OSM, but out of the profile's scope";
  return element(
    "ol.timeline",
    presence.first_seen_at && event(".present", presence.first_seen_at, "first seen"),
    lastSeen && event(".present", lastSeen, "last seen"),
    absences.slice(0, 4).map(absence),
    absences.length > 4 && event("", absences[4].date, `and ${absences.length - 4} more snapshots`),
    event(".stale_confirmed", summary.data_time, verdict),
  );
}

function candidateParts(row) {
  const [question, ...outcomes] = facts.meanings[row.kind];
  const { fields, rank, score, source, suggested } = row.pair;
  const line = (field, place) => {
    const values = [row.fields[place], fields[place]];
    const mark = row.evidence.agreeing.includes(field) ? ".agrees" : values.every(Boolean) ? ".differs" : "";
    const cells = [field, ...values.map((value) => valueOf(field, value))];
    return (
      values.some(Boolean) &&
      element(
        `tr${mark}`,
        cells.map((cell) => element("td", cell)),
      )
    );
  };
  const heads = ["", source ? `Lead (${source})` : "Lead", row.object && "OSM object"];
  const choices = [ACCEPTED, REJECTED].map((choice, place) => [
    choiceButton(row, choice),
    prose(outcomes[place]),
  ]);
  const figures = [
    rank && `rank ${rank}`,
    score !== null && `score ${score.toFixed(2)}`,
    suggested && "suggested",
  ];
  const hindrance = row.object && obstacle(row, ACCEPTED);
  return [
    element("p.question", question),
    element("div.labelled.sides", table(heads, facts.comparedFields.map(line).filter(Boolean))),
    element("p.quiet", [...figures, ...row.evidence.reasons].filter(Boolean).join(" · ")),
    row.object && element("div.outcomes", table(null, choices)),
    hindrance && element("p.note", hindrance),
    rivalsPart(row),
  ];
}

function rivalsPart(row) {
  const rivals = rivalsOf(row);
  const line = (rival) => {
    const side =
      rival.lead === row.lead
        ? `${rival.object} ${rival.pair.fields[0]}`
        : `lead ${rival.lead} ${rival.name ?? ""}`;
    return element(
      "li",
      button(".plain", () => showRow(rival), decisionMark(rival), side),
      rival.pair.suggested && " suggested",
    );
  };
  const more =
    rivals.length > MOST_RIVALS && element("li", `and ${number(rivals.length - MOST_RIVALS)} more`);
  return (
    rivals.length > 0 &&
    part("Others for this lead or object", element("ul.rivals", rivals.slice(0, MOST_RIVALS).map(line), more))
  );
}
