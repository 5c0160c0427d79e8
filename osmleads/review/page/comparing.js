// A candidate's sides in one table: its lead, its map entry, and whichever others compete with them.

const MOST_RIVALS = 4;

// The other sides of a collision.
const competitorsOf = (row) => (row.kind === "collision" ? rivalsOf(row).filter((rival) => rival.kind === "collision").slice(0, MOST_RIVALS) : []);

// In a fixed order, so that choosing another side moves no column.
function sidesOf(row) {
  const [leads, entries] = [new Map(), new Map()];
  for (const each of [...competitorsOf(row), row]) {
    const { sides, holder, source, fields } = each.pair;
    leads.set(each.lead, { source, ...sides?.[each.lead], fields: each.fields, lead: each.lead, row: each });
    if (holder && !leads.has(holder)) leads.set(holder, { ...sides[holder], lead: holder });
    if (each.object) entries.set(each.object, { fields, object: each.object, row: each });
  }
  return [leads, entries].map((sides) => [...sides.keys()].sort((one, other) => (one < other ? -1 : 1)).map((key) => sides.get(key)));
}

const workOn = ({ work = [], comments }) => [...work.map((name) => facts.columns[name] ?? name), comments && counted(comments, "comment")].filter(Boolean);

// What one of several rivals has, and all the others lack.
function onlyIn(side, peers) {
  const owned = (each) => [...facts.comparedFields.filter((_, place) => each.fields[place]).map(fieldName), ...workOn(each)];
  const others = peers.filter((each) => each !== side).flatMap(owned);
  return owned(side).filter((each) => !others.includes(each));
}

function comparison(row) {
  const [leads, entries] = sidesOf(row);
  const sides = [...leads, ...entries];
  const peersOf = (side) => (side.lead ? leads : entries);
  const isRival = (side) => peersOf(side).length > 1;
  const canChoose = (side) => side.row && peersOf(side).filter((each) => each.row).length > 1;
  const cell = (tag, side, content) => element(`${tag}${canChoose(side) && side.row === row ? ".chosen" : ""}`, content);
  const line = (selector, title, contentOf) => {
    const contents = sides.map(contentOf);
    return contents.some(Boolean) && element(`tr${selector}`, element("td", title), sides.map((side, place) => cell("td", side, contents[place])));
  };
  const fieldLine = (field, place) => {
    const pair = [row.fields[place], row.pair.fields[place]];
    const mark = sides.length > 2 ? "" : row.evidence.agreeing.includes(field) ? ".agrees" : pair.every(Boolean) ? ".differs" : "";
    const marked = mark === ".differs" && changeOf(field, ...pair, { tag: "mark" });
    return line(mark, fieldName(field), ({ fields }, column) => (marked ? marked[column] : fields[place] && valueOf(field, fields[place])));
  };
  const head = (side) => {
    const name = side.lead ? leadLink(side.lead) : objectLink(side.object, isRival(side) ? side.object : "the map");
    return cell("th", side, [name, side.source && element("small", "from ", element("bdi", side.source))]);
  };
  const listed = (texts, none) => (texts.length ? element("bdi", texts.join(", ")) : element("span.quiet", none));
  const choice = (side) => {
    const made = button("", () => showRow(side.row), side.row.decision ? decisionMark(side.row) : null, side.row === row ? "Selected" : "Select");
    made.setAttribute("aria-pressed", side.row === row);
    return [made, side.row.pair.suggested && element("small", "suggested")];
  };
  const whole = element(
    "table",
    element("tr", element("td"), sides.map(head)),
    line(".choices", "", (side) => canChoose(side) && choice(side)),
    line(".only", "only here", (side) => isRival(side) && listed(onlyIn(side, peersOf(side)), "nothing")),
    facts.comparedFields.map(fieldLine),
    line("", "work on it", (side) => side.lead && isRival(side) && listed(workOn(side), "no flag or comment")),
    line("", "added", (side) => isRival(side) && side.added),
    line("", "", (side) => side.lead && isRival(side) && moreAbout(side)),
  );
  whole.style.minWidth = `${70 + 90 * sides.length}px`;
  return Object.assign(element("div.labelled.compared", whole), { tabIndex: 0 });
}

// Open questions about the same lead or map entry, which the table does not show.
function otherQuestions(row) {
  const others = rivalsOf(row).filter((rival) => !competitorsOf(row).includes(rival));
  const line = (other) => {
    const [name, side] = other.lead === row.lead ? [other.pair.fields[0], other.object] : [other.name, `lead ${other.lead}`];
    const notes = [side, likelihood(other), other.pair.suggested && "suggested"].filter(Boolean).join(" · ");
    return element("li", button(".plain", () => showRow(other), decisionMark(other), element("bdi", name), element("span.quiet", notes)));
  };
  return others.length > 0 && part("Others that may fit", element("ul.rivals", others.slice(0, 2 * MOST_RIVALS).map(line)));
}

// Only a match's score is a probability. It is never shown as certain.
const likelihood = ({ kind, pair }) => kind === "match" && `${Math.min(99, Math.floor(100 * pair.score)) || "under 1"}% likely`;
