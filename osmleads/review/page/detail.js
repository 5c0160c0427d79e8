// All that there is to know about the chosen row.
// Each page gives `rivalsOf`, `neighboursOf`, `showRow`, `moreAbout` and `answersOf`.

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
const labelled = (heads, lines) => element("div.labelled", table(heads, lines));
const answerOf = (row, name = row.decision) => row.answers.find((answer) => answer.name === name);

let rowInDetail = null;

function drawDetail(row) {
  const [detail, answers] = [byId("detail"), byId("answers")];
  const hadFocus = byId("reading").contains(document.activeElement) && !byId("steps").contains(document.activeElement);
  if (row !== rowInDetail) detail.scrollTop = 0;
  rowInDetail = row;
  fill(detail, row ? detailOf(row) : element("p.empty", "No row is in this list."));
  fill(answers, row && answersOf(row));
  if (hadFocus) detail.focus();
}

function detailOf(row) {
  const places = [
    row.lead && [leadLink(row.lead), " in NocoDB"],
    row.object && [objectLink(row.object), " in OSM"],
    ...moreAbout(row),
  ];
  const label = [row.id && `${row.pair ? "candidate" : "action"} ${row.id}`, row.region];
  const [main, beside] = row.pair ? candidateParts(row) : actionParts(row);
  const kind = element(`span.kind.${row.pair ? "candidate" : row.kind}`, spaced(row.kind));
  return [
    element("p.quiet", kind, label.filter(Boolean).join(" · ")),
    element("h2", element("bdi", row.name || "(no name)")),
    element(
      "p.places",
      places.filter(Boolean).map((place) => element("span", place)),
    ),
    row.standing && element("p.standing", decisionMark(row), standingText(row)),
    element("div.parts", element("div", main), element("div", smallMap(row, neighboursOf(row)), beside)),
  ];
}

function standingText(row) {
  const { deed, by } = row.standing;
  const fate = row.pair || ["undecided", "approved", "rejected"].includes(row.status) ? "" : ` Since then: ${row.status}.`;
  return `${deed[0].toUpperCase()}${deed.slice(1)} ${by}.${fate}`;
}

function actionParts(row) {
  const { reasons, setback } = row.evidence;
  const lines = facts.shownFields
    .map((field, place) => row.fields[place] && [field, valueOf(field, row.fields[place])])
    .filter(Boolean);
  const why = element(
    "ul",
    reasons.map((reason) => element("li", reason)),
  );
  const lead = part(row.kind === "create" ? "The new lead" : "The lead", labelled(null, lines));
  const note = setback && element("p.note", element("code", "apply"), ` did not write this: ${setback}.`);
  const whyPart = part(setback ? "Why it was planned" : "Why", why);
  if (row.kind === "delete") return [[note, whyPart, deleteParts(row)], lead];
  return [[note, row.kind === "refresh" && refreshParts(row), lead], whyPart];
}

function refreshParts(row) {
  const changes = (row.changes ?? []).map(([field, before, after]) => [field, ...difference(before, after)]);
  const kept = Object.entries(row.evidence.kept ?? {}).map(([field, claim]) => [field, claim.evidence]);
  return [
    part(
      "Changes",
      labelled(["Field", "Now", "After"], changes),
      facts.ridingFields.length > 0 &&
        element("p.quiet", `With them, where they differ: ${facts.ridingFields.join(", ")}.`),
    ),
    kept.length > 0 && part("Changed in OSM too, but left alone", labelled(null, kept)),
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
      reasons.map((reason) => ` · ${reason}`),
    );
    return Object.assign(made, { title: check });
  };
  return [
    part("Timeline", timeline(row.evidence.presence ?? {}, row.plan)),
    !row.evidence.setback && part(`The ${checks.length} checks`, element("ul.checks", checks.map(line))),
  ];
}

const event = (selector, date, text) => element(`li${selector}`, element("time", day(date)), text);

function timeline(presence, plan) {
  if (plan.kind === "undo") {
    const created = event(".present", plan.undoneAt, `created by plan ${plan.undoes}`);
    return element("ol.timeline", created, event(".stale_confirmed", plan.createdAt, "its undo was planned"));
  }
  const lastSeen = presence.first_missing_at && day(presence.last_seen_at);
  const absences = lastSeen ? plan.snapshots.filter((snapshot) => snapshot.date > lastSeen) : [];
  const absence = ({ date, status }) =>
    status === "complete"
      ? event(".missing", date, "not in the snapshot")
      : event("", date, "a partial snapshot, not counted");
  const days = (Date.parse(day(plan.dataTime)) - Date.parse(lastSeen)) / 86400000;
  const verdict = lastSeen
    ? `${spaced(presence.state)}: ${presence.missing_snapshots} counted snapshots, ${number(days)} days`
    : "still in OSM, but out of the profile's scope";
  return element(
    "ol.timeline",
    presence.first_seen_at && event(".present", presence.first_seen_at, "first seen"),
    lastSeen && event(".present", lastSeen, "last seen"),
    absences.slice(0, 4).map(absence),
    absences.length > 4 && event("", absences[4].date, `and ${absences.length - 4} more snapshots`),
    event(".stale_confirmed", plan.dataTime, verdict),
  );
}

function candidateParts(row) {
  const { fields, source, finding } = row.pair;
  const line = (field, place) => {
    const values = [row.fields[place], fields[place]];
    const mark = row.evidence.agreeing.includes(field) ? ".agrees" : values.every(Boolean) ? ".differs" : "";
    const sides = mark === ".differs" ? difference(...values, "mark") : values.map((value) => valueOf(field, value));
    const cells = [field, ...sides].map((cell) => element("td", cell));
    return values.some(Boolean) && element(`tr${mark}`, cells);
  };
  const heads = ["Field", source ? `Lead (${source})` : "Lead", row.object ? "OSM object" : "No object"];
  return [
    [
      element("p.question", facts.questions[row.kind]),
      finding && element("p.quiet", "A finding: you may answer it, but no action waits for the answer."),
      labelled(heads, facts.comparedFields.map(line).filter(Boolean)),
      rivalsPart(row),
    ],
    evidencePart(row),
  ];
}

function evidencePart(row) {
  const { rank, score, suggested, weights } = row.pair;
  const figures = [score !== null && `score ${score.toFixed(2)}`, rank && `rank ${rank}`, suggested && "suggested"];
  const most = Math.max(1, ...weights.map(([, weight]) => Math.abs(weight)));
  const weighed = ([says, weight]) =>
    element(
      `li.${weight < 0 ? "against" : "for"}`,
      element("span", says),
      element("div", sized("i", "width", Math.abs(weight) / most / 2)),
      element("b", `${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(1)}`),
    );
  return part(
    ["Evidence", ...figures.filter(Boolean)].join(" · "),
    weights.length > 0 && element("ul.weights", weights.map(weighed)),
    element(weights.length ? "p.quiet" : "p", row.evidence.reasons.join(" · ")),
  );
}

function rivalsPart(row) {
  const rivals = rivalsOf(row);
  const line = (rival) => {
    const [name, side] = rival.lead === row.lead ? [rival.pair.fields[0], rival.object] : [rival.name, `lead ${rival.lead}`];
    const notes = [side, rival.pair.score?.toFixed(2), rival.pair.suggested && "suggested"];
    const text = [decisionMark(rival), element("bdi", name), element("span.quiet", notes.filter(Boolean).join(" · "))];
    return element("li", button(".plain", () => showRow(rival), text));
  };
  const more = rivals.length > MOST_RIVALS && element("li", "and more");
  return (
    rivals.length > 0 &&
    part("Others for this lead or object", element("ul.rivals", rivals.slice(0, MOST_RIVALS).map(line), more))
  );
}
