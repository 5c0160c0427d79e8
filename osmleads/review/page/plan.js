// The plan's rows, in tabs by kind and in groups by pattern.

const facts = JSON.parse(byId("facts").textContent);
const shared = JSON.parse(byId("shared").textContent);
const summary = facts.summary;

const ACCEPTED = 1;
const REJECTED = -1;
const RECORDED = { undecided: 0, rejected: REJECTED };
const TITLES = {
  delete: "Deletes",
  restore: "Restores",
  refresh: "Refreshes",
  create: "Creates",
  candidate: "Candidates",
  unmatched: "Unmatched",
};

const tabs = Object.fromEntries(
  Object.entries(TITLES).map(([name, title]) => [name, { name, title, rows: [], groups: new Map() }]),
);

class Row {
  constructor(values, isAction) {
    const standing = shared[values[2]];
    this.id = values[0];
    this.seal = values[1];
    this.kind = standing[0];
    this.pattern = standing[1];
    this.status = standing[2];
    this.name = values[3];
    this.lead = values[4];
    this.object = values[5];
    this.lat = values[6];
    this.lon = values[7];
    this.packedFields = values[8];
    this.evidence = shared[values[9]];
    this.changes = (isAction && values[10]) || null;
    this.pair = isAction ? null : values[10];
    this.tab = tabs[isAction || this.kind === "unmatched" ? this.kind : "candidate"];
    this.recorded = RECORDED[this.status] ?? ACCEPTED;
    // What was chosen in this page; the ledger's own decision stands where there is none.
    this.choice = 0;
    this.searched = null;
  }

  get fields() {
    return this.packedFields.split("\t");
  }

  get decision() {
    return this.choice || this.recorded;
  }

  get key() {
    return `${this.pair ? "c" : "a"}${this.id}-${this.seal}-${facts.statuses.indexOf(this.status)}`;
  }

  // Why it cannot be decided, or null.
  get lock() {
    if (this.kind === "unmatched") return "There is nothing to decide.";
    if (this.id === null) return "A report cannot be decided.";
    if (this.pair) return null;
    if (this.status === "applied" || this.status === "sent") return "It has been sent to NocoDB.";
    return facts.supersededBy ? `Plan ${facts.supersededBy} supersedes this plan.` : null;
  }

  get text() {
    if (this.searched === null) {
      const own = `${this.id ?? ""} ${this.name ?? ""} ${this.lead ?? ""} ${this.object} ${this.pattern} ${this.packedFields}`;
      this.searched = folded(`${own} ${this.changes ?? this.pair?.fields ?? ""} ${this.evidence.reasons}`);
    }
    return this.searched;
  }
}

function folded(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

function readRows(name) {
  const rows = [];
  for (const block of document.querySelectorAll(`script.${name}`)) {
    for (const values of JSON.parse(block.textContent)) rows.push(new Row(values, name === "actions"));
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

for (const row of allRows) addTo(row.tab.groups, row.pattern, row);
for (const tab of Object.values(tabs)) {
  const byName = ([one], [other]) => (one < other ? -1 : 1);
  const bySize = (one, other) => other[1].length - one[1].length || byName(one, other);
  // Suggestions come first, since accepting them settles their rivals.
  const bySuggestion = ([, [{ kind, pair }]], [, [other]]) =>
    other.pair.suggested - pair.suggested || kind.localeCompare(other.kind) || other.pair.score - pair.score;
  tab.groups = new Map([...tab.groups].sort(tab.name === "candidate" ? bySuggestion : bySize));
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

const leadLink = (lead) => link(facts.leadUrl + Number(lead), `lead ${lead}`);
const objectLink = (object) => link(`https://www.openstreetmap.org/${object}`, object);
