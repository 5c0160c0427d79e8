// All that there is to know about the chosen row.
// Each page gives `rivalsOf`, `neighboursOf`, `showRow`, `moreAbout` and `answersOf`.

// The map spells a trade as fast_food.
const readable = (field, value) => (value && field.endsWith("category") ? spaced(value) : value);
const valueOf = (field, value) => element("bdi", field === "website" ? link(value) : readable(field, value));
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
    row.object && [objectLink(row.object), " on the map"],
    row.pair?.from && ["the lead's own: ", objectLink(row.pair.from)],
    moreAbout(row),
    row.region && element("bdi", row.region),
    row.id && `${row.pair ? "question" : "change"} ${row.id}`,
  ];
  const [main, beside] = row.pair ? candidateParts(row) : actionParts(row);
  return [
    element("h2", element("bdi", row.name || "(no name)")),
    element("p.places", places.filter(Boolean).map((place) => element("span", place))),
    element("p.question", row.question),
    row.standing && element("p.standing", decisionMark(row), standingText(row)),
    element(row.pair && sidesOf(row).flat().length > 2 ? "div.parts.many" : "div.parts", element("div", main), element("div", smallMap(row, neighboursOf(row)), beside)),
  ];
}

function standingText(row) {
  const { deed, by } = row.standing;
  const what = row.pair && row.decision ? `Answered “${answerOf(row).label}”` : capital(deed);
  const fate = row.pair || ["undecided", "rejected", "undone"].includes(row.status) ? "" : ` Now: ${statusWords(row)}.`;
  return [`${what} `, element("bdi", by), `.${fate}`];
}

function actionParts(row) {
  const { reasons, setback } = row.evidence;
  const lines = facts.shownFields.map((field, place) => row.fields[place] && [fieldName(field), valueOf(field, row.fields[place])]);
  const lead = part(row.kind === "create" ? "The new lead" : "The lead", labelled(null, lines.filter(Boolean)));
  const notes = [
    setback && element("p.note", prose(`It was not written, because ${setback}.`)),
    isSuspicious(row) && element("p.note", `This may be vandalism: ${row.pattern.replace(SUSPICIOUS, "")}.`),
  ];
  const why = part(setback ? "Why it was planned" : "Why", element("ul", reasons.map((reason) => element("li", prose(reason)))));
  if (row.kind === "delete") return [[notes, why, deleteParts(row)], lead];
  return [[notes, row.kind === "refresh" && refreshParts(row), lead], why];
}

const SUSPICIOUS = "suspicious: ";
const isSuspicious = (row) => Boolean(row.pattern?.startsWith(SUSPICIOUS));

function changeOf(field, before, after, options) {
  const shown = [before, after].map((value) => readable(field, value));
  return shown[0] === shown[1] ? difference(before, after, options) : difference(...shown, options);
}

function refreshParts(row) {
  const changes = (row.changes ?? []).map(([field, before, after]) => [fieldName(field), ...changeOf(field, before, after)]);
  const kept = Object.entries(row.evidence.kept ?? {}).map(([field, claim]) => [fieldName(field), prose(claim.evidence)]);
  return [
    part("What changes", labelled(["Field", "Now", "After"], changes), element("p.quiet", "Bookkeeping, such as time stamps, changes with it.")),
    kept.length > 0 && part("Differs from the map too, but is left alone", labelled(null, kept)),
  ];
}

function deleteParts(row) {
  const checks = row.evidence.checks ?? [];
  const line = ({ check, result, reasons }) => {
    if (check === "source_staleness" && row.evidence.waives_staleness) return element("li.waived", "It need not have left the map");
    const text = [wording("check", check), reasons.map((reason) => prose(` · ${reason}`))];
    return result === "passed" ? element("li.passed", text) : element("li.failed", "Not shown: ", text);
  };
  return [
    part("On the map", timeline(row.evidence.presence ?? {}, row.plan)),
    !row.evidence.setback && part(`The ${checks.length} checks`, element("ul.checks", checks.map(line))),
  ];
}

const event = (selector, date, text) => element(`li${selector}`, element("time", day(date)), text);

function timeline(presence, plan) {
  if (plan.kind === "undo") {
    const created = event(".present", plan.undoneAt, `added by plan ${plan.undoes}`);
    return element("ol.timeline", created, event(".stale_confirmed", plan.createdAt, "its undo was planned"));
  }
  const lastSeen = presence.first_missing_at && day(presence.last_seen_at);
  const absences = lastSeen ? plan.snapshots.filter((snapshot) => snapshot.date > lastSeen) : [];
  const absence = ({ date, status }) =>
    status === "complete"
      ? event(".missing", date, "not on the map")
      : event("", date, "incomplete map data, not counted");
  const days = (Date.parse(day(plan.dataTime)) - Date.parse(lastSeen)) / 86400000;
  const verdict = lastSeen
    ? `off the map for ${number(days)} days, in ${counted(presence.missing_snapshots, "monthly map")}`
    : "still on the map";
  return element(
    "ol.timeline",
    presence.first_seen_at && event(".present", presence.first_seen_at, "first seen"),
    lastSeen && event(".present", lastSeen, "last seen"),
    absences.slice(0, 4).map(absence),
    absences.length > 4 && event("", absences[4].date, `and ${absences.length - 4} more maps`),
    event(".stale_confirmed", plan.dataTime, verdict),
  );
}

function candidateParts(row) {
  const { suggested, finding } = row.pair;
  return [
    [
      suggested && element("p.suggestion", element("b", `Suggested: ${answerOf(row, ACCEPTED).label}`), `, because ${suggested}.`),
      finding && element("p.quiet", "You may answer this, but nothing waits for it."),
      comparison(row),
      otherQuestions(row),
    ],
    evidencePart(row),
  ];
}

function evidencePart(row) {
  const { weights } = row.pair;
  const most = Math.max(1, ...weights.map(([, weight]) => Math.abs(weight)));
  const weighed = ([says, weight]) =>
    element(
      `li.${weight < 0 ? "against" : "for"}`,
      element("span", says),
      element("div", sized("i", "width", Math.abs(weight) / most / 2)),
      element("b", weight < 0 ? "against" : "for"),
    );
  return part(
    likelihood(row) ? `${likelihood(row)} to be one business` : "Why you are asked",
    weights.length ? element("ul.weights", weights.map(weighed)) : element("ul", row.evidence.reasons.map((reason) => element("li", prose(reason)))),
  );
}

// In an outcome, `%s` is the map entry's name.
const outcomeOf = (row, { outcome }) => phrase(outcome, row.pair?.fields[0] || row.object);
