// A tab's groups and rows. Only the rows in sight are in the document.

const LINE_HEIGHT = 48;
const MOST_GROUPS = 300;
const FILTERS = { undecided: 0, accepted: ACCEPTED, rejected: REJECTED };

const view = { tab: null, pattern: null, rows: [], place: 0 };

const undecidedOf = (rows) => rows.filter((row) => !row.decision && !row.lock);

function decisionMark(row) {
  const [selector, word] = { [ACCEPTED]: [".yes", "accepted"], [REJECTED]: [".no", "rejected"] }[
    row.decision
  ] ?? ["", "undecided"];
  return Object.assign(element(`span.mark${selector}`), { title: word });
}

function findRows() {
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const wanted = FILTERS[byId("filter").value];
  const rows = view.tab.groups.get(view.pattern) ?? view.tab.rows;
  view.rows = rows.filter(
    (row) =>
      (wanted === undefined || row.decision === wanted) && words.every((word) => row.text.includes(word)),
  );
  byId("lines").style.height = `${view.rows.length * LINE_HEIGHT}px`;
  drawDecisions();
  moveTo(0);
}

function showGroup(pattern) {
  view.pattern = pattern;
  findRows();
  byId("groups").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

function stepGroup(step) {
  const patterns = [null, ...view.tab.groups.keys()];
  const place = patterns.indexOf(view.pattern) + step;
  if (place >= 0 && place < patterns.length) showGroup(patterns[place]);
}

function showRow(row) {
  if (view.tab !== row.tab || !view.rows.includes(row)) {
    byId("search").value = "";
    byId("filter").value = "all";
    showTab(row.tab.name);
  }
  moveTo(view.rows.indexOf(row));
}

function moveTo(place) {
  view.place = Math.max(0, Math.min(place, view.rows.length - 1));
  const list = byId("list");
  const top = view.place * LINE_HEIGHT;
  // The next two rows stay in sight.
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + 3 * LINE_HEIGHT - list.clientHeight));
  drawLines();
  drawDetail(view.rows[view.place]);
}

function drawGroups() {
  const entry = ([pattern, rows]) => {
    const share = (decision) => rows.filter((row) => row.decision === decision).length / rows.length;
    const done = element(
      "span.done",
      sized("i.yes", "width", share(ACCEPTED)),
      sized("i.no", "width", share(REJECTED)),
    );
    const made = button(
      "",
      () => showGroup(pattern),
      element("span", pattern ?? "All"),
      element("b", number(rows.length)),
      done,
    );
    made.setAttribute("aria-current", pattern === view.pattern);
    return made;
  };
  const groups = [...view.tab.groups];
  const rest = groups.length - MOST_GROUPS;
  const more = rest > 0 && element("p.quiet", `${number(rest)} smaller groups are under All only.`);
  fill(byId("groups"), [[null, view.tab.rows], ...groups.slice(0, MOST_GROUPS)].map(entry), more);
}

function drawBulkButtons() {
  const count = undecidedOf(view.rows).length;
  for (const [id, word, key] of [
    ["accept-all", "Accept", "A"],
    ["reject-all", "Reject", "R"],
  ]) {
    fill(byId(id), `${word} ${number(count)} `, element("kbd", key));
    Object.assign(byId(id), { disabled: !count, title: `${word} the undecided rows of this list` });
  }
}

function gist(row) {
  const joined = (values) =>
    values.filter(Boolean).map((value, place) => [place > 0 && " · ", element("bdi", value)]);
  if (row.changes) {
    // The line may be cut, and a replaced value matters more than a filled blank.
    const replacedFirst = [...row.changes].sort((one, other) => Boolean(other[1]) - Boolean(one[1]));
    return replacedFirst.map(([field, before, after]) => {
      const [old, fresh] = difference(before, after);
      return element("span.change", `${field} `, before && [old, " → "], fresh);
    });
  }
  if (row.pair && row.object) {
    const agreeing = row.evidence.agreeing;
    return joined([
      row.pair.score?.toFixed(2),
      agreeing.length ? `same ${agreeing.join(", ")}` : row.evidence.reasons[0],
    ]);
  }
  if (row.pair) return joined(row.fields.slice(1));
  const values = facts.shownFields.map(
    (field, place) => field !== "city" && field !== "postcode" && row.fields[place],
  );
  const presence = row.evidence.presence;
  return joined([presence?.first_missing_at && `last seen ${day(presence.last_seen_at)}`, ...values]);
}

function drawLines() {
  const list = byId("list");
  const first = Math.max(0, Math.floor(list.scrollTop / LINE_HEIGHT) - 5);
  const rows = view.rows.slice(first, first + Math.ceil(list.clientHeight / LINE_HEIGHT) + 10);
  const line = (row, offset) => {
    const place = first + offset;
    const other = row.pair &&
      row.object && [element("span.quiet", " ⇄ "), element("bdi", row.pair.fields[0] || row.object)];
    const name = element("div.name", element("bdi", row.name || "(no name)"), other);
    const made = element("div.line", decisionMark(row), name, element("div.gist", gist(row)));
    made.setAttribute("role", "option");
    made.setAttribute("aria-selected", place === view.place);
    made.style.top = `${place * LINE_HEIGHT}px`;
    return Object.assign(made, { onclick: () => moveTo(place) });
  };
  fill(byId("lines"), rows.map(line));
}
