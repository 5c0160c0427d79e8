// What was chosen in this page: kept in the browser, taken back step by step, and downloaded as a file.

const STORE_PREFIX = "osmleads:";
const storeKey = STORE_PREFIX + facts.runId;
const MOST_OVERTAKEN = 200;
const steps = [];
let isUnsaved = false;
// Choices on rows that this copy of the page lacks, such as another copy's candidates.
let absentChoices = {};
let absentSeen = {};
// They tell the ledger which downloads belong together, and in which order.
let pageId = `p${crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0")}`;
let downloads = 0;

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
    step.push([row, row.choice, row.seenAtChoice]);
    Object.assign(row, { choice, seenAtChoice: row.seen });
  }
  if (step.length) {
    steps.push(step);
    save();
  }
  return step.length;
}

function takeBack() {
  const step = steps.pop() ?? [];
  for (const [row, choice, seenAtChoice] of step) Object.assign(row, { choice, seenAtChoice });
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
  const stored = { isDownloaded, pageId, downloads, seen: { ...absentSeen } };
  for (const row of actions) if (row.choice && row.seenAtChoice) stored.seen[row.id] = row.seenAtChoice;
  for (const [name, rows, choice] of LISTS) {
    const ids = rows
      .filter((row) => row.choice === choice)
      .map((row) => row.id)
      .concat(absentChoices[name] ?? []);
    stored[name] = ids.map((id, place) => id - (ids[place - 1] ?? 0));
  }
  const text = JSON.stringify(stored);
  isUnsaved = !(store(text) || (dropDownloaded() && store(text))) && !isDownloaded;
  notify("unsaved", isUnsaved && "This browser does not keep your decisions. Download them before you close the page.");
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
  pageId = stored.pageId ?? pageId;
  downloads = stored.downloads ?? 0;
  for (const row of allRows) row.choice = "";
  absentChoices = {};
  absentSeen = { ...stored.seen };
  const overtaken = [];
  for (const [name, rows, choice] of LISTS) {
    let id = 0;
    const ids = new Set(stored[name].map((step) => (id += step)));
    for (const row of rows) {
      if (!ids.delete(row.id)) continue;
      const seen = (!row.pair && absentSeen[row.id]) || 0;
      if (!row.pair) delete absentSeen[row.id];
      if (row.recorded === choice && seen <= row.seen) continue;
      const wasDecidedElsewhere = row.seen > seen && row.standing.page !== pageId;
      if (row.lock || wasDecidedElsewhere) overtaken.push([row, choice]);
      else Object.assign(row, { choice, seenAtChoice: Math.max(seen, row.seen) });
    }
    absentChoices[name] = [...ids];
  }
  noteOvertaken(overtaken);
}

function noteOvertaken(overtaken) {
  if (!overtaken.length) return notify("overtaken");
  const line = ([row, choice]) =>
    element(
      "li",
      button(".plain", () => showRow(row), element("bdi", row.name || row.object)),
      `: you had ${WORDS[choice]} its ${row.kind}. `,
      row.lock ?? `It was ${row.standing.deed} ${row.standing.by}.`,
    );
  const rest = overtaken.length - MOST_OVERTAKEN;
  notify(
    "overtaken",
    element("p", `${number(overtaken.length)} of your choices no longer count, as the ledger has moved on:`),
    element("ul", overtaken.slice(0, MOST_OVERTAKEN).map(line), rest > 0 && element("li", `and ${number(rest)} more`)),
  );
}

function keyOf(row) {
  const status = facts.statuses.indexOf(row.status);
  return `${row.pair ? "c" : "a"}${row.id}-${row.seal}-${status}-${row.seenAtChoice}`;
}

function download() {
  downloads += 1;
  const chosen = allRows.filter((row) => row.choice);
  const lines = chosen.map((row) => [
    `${keyOf(row)}-${pageId}-${downloads}`,
    row.choice,
    row.id,
    row.kind,
  ]);
  const text = [["row_key", "decision", "id", "kind"], ...lines].map((line) => `${line}\r\n`).join("");
  const name = `decisions-plan-${summary.plan_id}-${pageId}-${downloads}.csv`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(element("a"), { href, download: name }).click();
  save(true);
  openDialog(`${number(chosen.length)} saved in ${name}`, [
    element("p", "Nothing is recorded until you run these commands, in the folder that holds the file."),
    namedCommands(stepsAfter(chosen, name)),
    limitNotice() && element("p.note", prose(limitNotice())),
    downloads > 1 &&
      element(
        "p",
        "This replaces your earlier downloads. What the ledger has read from them stays, unless this one says " +
          "otherwise: to withdraw an Accept, choose Reject, not Clear.",
      ),
  ]);
}

function stepsAfter(chosen, file) {
  const { id, again, supersededBy, expiresAt } = facts.plan;
  const hasCandidates = chosen.some((row) => row.pair);
  const hasWrites = actions.some((row) => row.decision === ACCEPTED && row.status !== "applied");
  const canApply = !supersededBy && Date.now() <= Date.parse(expiresAt);
  return [
    chosen.some((row) => !row.pair) && `approve ${id} --by NAME --file ${file}`,
    hasCandidates && `resolve --by NAME --file ${file}`,
    hasWrites && canApply && `apply ${id}`,
    hasWrites && !canApply ? again : hasCandidates && `plan ${summary.region}`,
  ].filter(Boolean);
}

let reviewer = "";

// The commands, under a field that puts the reviewer's name into them.
function namedCommands(lines) {
  const block = commandBlock("");
  const field = Object.assign(element("input"), { value: reviewer, autocomplete: "name" });
  field.oninput = () => {
    reviewer = field.value.trim();
    const name = reviewer ? `'${reviewer.replaceAll("'", "'\\''")}'` : "NAME";
    fill(block.firstChild, lines.map((line) => command(line.replace("NAME", () => name))).join("\n"));
  };
  field.oninput();
  return [element("label", "Your name ", field), block];
}

const limitNotice = () =>
  deleteLimitNotice(facts.plan, tabs.delete.rows.filter((row) => row.decision === ACCEPTED).length);
