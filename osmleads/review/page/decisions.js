// What was chosen in this page: kept in the browser, taken back step by step, and downloaded as a file.

const STORE_PREFIX = "osmleads:";
const storeKey = STORE_PREFIX + facts.runId;
const steps = [];
let isUnsaved = false;
// Choices on rows that this copy of the page lacks, such as another copy's candidates.
let absentChoices = {};

// Why the row cannot take the choice, or null. `resolve` would refuse the whole file for it.
function obstacle(row, choice) {
  if (row.lock) return row.lock;
  if (choice !== ACCEPTED || !row.pair?.maps) return null;
  if (row.pair.takenBy) return `${row.object} belongs to lead ${row.pair.takenBy}, so it cannot be accepted.`;
  const rival = rivalsOf(row).find((other) => other.pair.maps && other.choice === ACCEPTED);
  return rival
    ? `Candidate ${rival.id} is accepted for the same lead or object; clear that one first.`
    : null;
}

// Returns how many rows took the choice.
function choose(rows, choice) {
  const step = [];
  for (const row of rows) {
    if (obstacle(row, choice)) continue;
    step.push([row, row.choice]);
    row.choice = choice;
  }
  if (step.length) {
    steps.push(step);
    save();
  }
  return step.length;
}

function takeBack() {
  const step = steps.pop() ?? [];
  for (const [row, choice] of step) row.choice = choice;
  if (step.length) save();
  return step.map(([row]) => row);
}

const LISTS = [
  ["approved", actions, ACCEPTED],
  ["rejected", actions, REJECTED],
  ["acceptedCandidates", candidates, ACCEPTED],
  ["rejectedCandidates", candidates, REJECTED],
];

// Ids are stored as steps from one to the next, since all pages share a few megabytes.
function save(isDownloaded = false) {
  const stored = { isDownloaded, writtenAt: facts.writtenAt };
  for (const [name, rows, choice] of LISTS) {
    const ids = rows
      .filter((row) => row.choice === choice)
      .map((row) => row.id)
      .concat(absentChoices[name] ?? []);
    stored[name] = ids.map((id, place) => id - (ids[place - 1] ?? 0));
  }
  const text = JSON.stringify(stored);
  isUnsaved = !(store(text) || (dropDownloaded() && store(text))) && !isDownloaded;
  byId("unsaved")?.remove();
  if (isUnsaved) {
    const warning = "This browser does not keep your decisions. Download them before you close the page.";
    byId("notices").append(Object.assign(element("p", warning), { id: "unsaved" }));
  }
}

function store(text) {
  try {
    localStorage.setItem(storeKey, text);
    return true;
  } catch {
    return false;
  }
}

function dropDownloaded() {
  try {
    const isDone = (key) =>
      key.startsWith(STORE_PREFIX) && JSON.parse(localStorage.getItem(key)).isDownloaded;
    Object.keys(localStorage)
      .filter(isDone)
      .forEach((key) => localStorage.removeItem(key));
    return true;
  } catch {
    return false;
  }
}

function restore() {
  let stored;
  try {
    stored = JSON.parse(localStorage.getItem(storeKey));
  } catch {
    return;
  }
  if (!stored) return;
  for (const row of allRows) row.choice = 0;
  absentChoices = {};
  for (const [name, rows, choice] of LISTS) {
    let id = 0;
    const ids = new Set(stored[name].map((step) => (id += step)));
    for (const row of rows) {
      // If the page was written again, the ledger's word outranks a choice from before.
      const isSettled = row.lock || (row.recorded && stored.writtenAt !== facts.writtenAt);
      if (ids.delete(row.id) && !isSettled) row.choice = choice;
    }
    absentChoices[name] = [...ids];
  }
}

function download() {
  const chosen = allRows.filter((row) => row.choice);
  const lines = chosen.map((row) => [
    row.key,
    row.choice === ACCEPTED ? "accept" : "reject",
    row.id,
    row.kind,
  ]);
  const text = [["row_key", "decision", "id", "kind"], ...lines].map((line) => `${line}\r\n`).join("");
  const name = `decisions-plan-${summary.plan_id}.csv`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(element("a"), { href, download: name }).click();
  save(true);
  const commands = [
    chosen.some((row) => !row.pair) && `osmleads approve ${summary.plan_id} --by NAME --file ${name}`,
    chosen.some((row) => row.pair) && `osmleads resolve --by NAME --file ${name}`,
  ];
  openDialog(`${number(chosen.length)} saved in ${name}`, [
    element("p", "Nothing is recorded until you run:"),
    element("pre", commands.filter(Boolean).join("\n")),
  ]);
}
