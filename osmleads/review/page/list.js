// The list of rows. Only those in sight are in the document.

const LINE_HEIGHT = 52;
const GIST_VALUES = 3;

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

// A few pieces, each of which is cut by itself if the line is too short.
function gist(row) {
  const piece = (text) => element("span", prose(text));
  const joined = (values) => values.filter(Boolean).slice(0, GIST_VALUES).map((value, place) => [place > 0 && piece("·"), value]);
  const own = (value) => value && element("bdi", value);
  if (view.showsAnswers && row.standing) return joined([piece(answerOf(row)?.label ?? "Taken back"), own(row.standing.who)]);
  if (row.evidence.setback) return piece(`not written: ${row.evidence.setback}`);
  if (row.changes) {
    // A new name or status matters most, and a replaced value more than a filled blank.
    const weight = ([field, before]) => 2 * ["name", "business_status"].includes(field) + Boolean(before);
    const [[field, before, after], ...others] = [...row.changes].sort((one, other) => weight(other) - weight(one));
    const [old, fresh] = changeOf(field, before, after, { isBrief: true });
    return [piece(fieldName(field)), before && [old, piece("→")], fresh, others.length > 0 && piece(`and ${others.length} more`)];
  }
  if (row.pair && row.object) {
    const { agreeing, reasons } = row.evidence;
    const alike = agreeing.length ? `same ${agreeing.map(fieldName).join(", ")}` : reasons[0];
    return piece([row.pair.suggested && "suggested", likelihood(row), alike].filter(Boolean).join(" · "));
  }
  if (row.pair) return joined(facts.comparedFields.map((field, place) => place > 0 && own(readable(field, row.fields[place]))));
  const presence = row.evidence.presence;
  const values = ["category", "phone", "website", "email", "address"].map((field) => own(readable(field, row.fields[facts.shownFields.indexOf(field)])));
  return joined([presence?.first_missing_at && piece(`last seen ${day(presence.last_seen_at)}`), ...values]);
}

function drawLines() {
  const list = byId("list");
  const first = Math.max(0, Math.floor(list.scrollTop / LINE_HEIGHT) - 5);
  const rows = view.rows.slice(first, first + Math.ceil(list.clientHeight / LINE_HEIGHT) + 10);
  const line = (row, offset) => {
    const place = first + offset;
    const mapName = row.pair && (row.pair.fields[0] || row.object);
    const other = mapName && mapName !== row.name && [element("span.quiet", "⇄"), element("bdi", mapName)];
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
