// The plan's rows, in tabs by kind and in groups by pattern.

const shared = JSON.parse(byId("shared").textContent);
const summary = facts.summary;

const TITLES = {
  delete: "Deletes",
  restore: "Restores",
  refresh: "Updates",
  create: "New leads",
  candidate: "Pairs",
  unmatched: "Unmatched",
};

const tabs = Object.fromEntries(
  Object.entries(TITLES).map(([name, title]) => [name, { name, title, rows: [], groups: new Map() }]),
);

const tabOf = (row) => tabs[!row.pair || row.kind === "unmatched" ? row.kind : "candidate"];

function groupOf({ kind, pattern, pair, evidence }) {
  if (!pair) return pattern.replace(/\w+_\w+/g, fieldName);
  return kind === "unmatched" ? evidence.reasons[0] : `${pair.finding ? "Optional: " : ""}${labelOf("question", kind)}`;
}

function textOf(row) {
  const values = [row.id, row.name, row.lead, row.object, groupOf(row), row.packedFields];
  return (row.searched ??= folded([...values, row.changes ?? row.pair?.fields, row.evidence.reasons].join(" ")));
}

// Letters that no decomposition makes plain, and apostrophes, which nobody types alike.
const PLAIN = { ø: "o", ł: "l", ı: "i", đ: "d", ð: "d", ħ: "h", þ: "th", ß: "ss", æ: "ae", œ: "oe" };

function folded(text) {
  return text
    .toLowerCase()
    .replace(/['’‘`´ʼ]/g, "")
    .normalize("NFKD")
    .replace(/[\u0300-\u036føłıđðħþßæœ]/g, (letter) => PLAIN[letter] ?? "");
}

function readRows(name) {
  const rows = [];
  for (const block of document.querySelectorAll(`script.${name}`)) {
    for (const values of JSON.parse(block.textContent)) rows.push(new Row(values, shared, facts.plan));
    block.remove();
  }
  return rows;
}

function addTo(map, key, row) {
  const rows = map.get(key);
  if (rows) rows.push(row);
  else map.set(key, [row]);
}

const actions = readRows("actions");
const candidates = readRows("candidates");
const allRows = actions.concat(candidates);
const candidatesBySide = new Map();

for (const row of allRows) addTo(tabOf(row).groups, groupOf(row), row);
for (const tab of Object.values(tabs)) {
  const byName = ([one], [other]) => (one < other ? -1 : 1);
  const bySize = (one, other) => other[1].length - one[1].length || byName(one, other);
  const byBenefit = ([, [one]], [, [other]]) => one.pair.finding - other.pair.finding || placeOf(one.kind) - placeOf(other.kind);
  tab.groups = new Map([...tab.groups].sort(tab.name === "candidate" ? byBenefit : bySize));
  tab.rows = [...tab.groups.values()].flat();
}
for (const row of tabs.candidate.rows) {
  for (const side of [row.lead, row.object]) addTo(candidatesBySide, side, row);
}

// The other candidates for this one's lead or object.
function rivalsOf(row) {
  const rivals = [row.lead, row.object].flatMap((side) => candidatesBySide.get(side) ?? []);
  return [...new Set(rivals)].filter((rival) => rival !== row);
}

const NEIGHBOUR_DEGREES = 0.002;

// The file holds no objects but those of its rows.
function neighboursOf(row) {
  const away = (other) => Math.abs(other.lat - row.lat) + Math.abs(other.lon - row.lon);
  const near = allRows.filter((other) => away(other) < NEIGHBOUR_DEGREES && other.object !== row.object);
  return near
    .sort((one, other) => away(one) - away(other))
    .slice(0, 60)
    .map(({ name, pair, lat, lon }) => ({ name: pair ? pair.fields[0] : name, lat, lon }));
}

const moreAbout = () => null;

// What each answer would do.
function answersOf(row) {
  const line = (answer) => element("p", element("b", `${answer.label}: `), element("span.quiet", outcomeOf(row, answer)));
  return row.lock ? element("p.note", row.lock) : row.answers.map(line);
}
