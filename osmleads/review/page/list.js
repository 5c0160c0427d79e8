// The list of rows. Only those in sight are in the document.

const LINE_HEIGHT = 52;

const view = { rows: [], place: 0 };

const undecidedOf = (rows) => rows.filter((row) => row.isOpen);

function decisionMark(row) {
  const selector = { "": "", accept: ".yes", reject: ".no" }[row.decision] ?? ".other";
  const made = element(`span.mark${selector}`);
  made.setAttribute("role", "img");
  made.setAttribute("aria-label", answerOf(row)?.label ?? "undecided");
  return made;
}

function moveTo(place) {
  view.place = Math.max(0, Math.min(place, view.rows.length - 1));
  sizeList();
  const list = byId("list");
  const top = view.place * LINE_HEIGHT;
  // The next two rows stay in sight.
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + 3 * LINE_HEIGHT - list.clientHeight));
  drawRows();
  byId("work").dispatchEvent(new Event("move"));
}

const sizeList = () => (byId("lines").style.height = `${view.rows.length * LINE_HEIGHT}px`);

function drawRows() {
  sizeList();
  fill(byId("place"), view.rows.length > 0 && `${number(view.place + 1)} of ${number(view.rows.length)}`);
  drawLines();
  drawDetail(view.rows[view.place]);
}

// A phone shows either the list or one row.
function readRow(place) {
  document.body.classList.add("reading");
  moveTo(place);
}

function backToList() {
  document.body.classList.remove("reading");
  moveTo(view.place);
}

function gist(row) {
  const joined = (values) =>
    values.filter(Boolean).map((value, place) => [place > 0 && " · ", element("bdi", value)]);
  if (row.evidence.setback) return `not written: ${row.evidence.setback}`;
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
      row.object && [element("span.quiet", "⇄"), element("bdi", row.pair.fields[0] || row.object)];
    const name = element("div.name", element("bdi", row.name || "(no name)"), other);
    const made = element("div.line", decisionMark(row), name, element("div.gist", gist(row)));
    made.setAttribute("role", "option");
    made.setAttribute("aria-selected", place === view.place);
    made.style.top = `${place * LINE_HEIGHT}px`;
    return Object.assign(made, { id: `line-${place}`, onclick: singleClick(() => readRow(place)) });
  };
  fill(byId("lines"), rows.map(line));
  list.ariaActiveDescendantElement = byId(`line-${view.place}`);
}
