// Tabs, deciding, and the keys.

const tabNames = ["overview", ...Object.keys(tabs).filter((name) => tabs[name].rows.length)];
const WORDS = { [ACCEPTED]: "accepted", [REJECTED]: "rejected", 0: "cleared" };

function showTab(name) {
  view.tab = tabs[name] ?? null;
  byId("overview").hidden = Boolean(view.tab);
  byId("work").hidden = !view.tab;
  history.replaceState(null, "", `#${name}`);
  if (view.tab) showGroup(null);
  else drawDecisions();
}

function drawDecisions() {
  const entry = (name) => {
    const tab = tabs[name];
    const count = tab && element(`span.count.${name}`, number(tab.rows.length));
    const made = button("", () => showTab(name), tab?.title ?? "Overview", count);
    made.setAttribute("aria-current", (tab ?? null) === view.tab);
    return made;
  };
  fill(byId("tabs"), tabNames.map(entry));
  const count = (decision) => number(allRows.filter((row) => row.decision === decision).length);
  const counts = `${count(ACCEPTED)} accepted · ${count(REJECTED)} rejected · ${number(undecidedOf(allRows).length)} undecided`;
  fill(byId("progress"), summary.plan_id && counts);
  byId("download").disabled = !allRows.some((row) => row.choice);
  if (view.tab) {
    drawGroups();
    drawBulkButtons();
  }
}

function redraw(place = view.place) {
  drawDecisions();
  if (view.tab) moveTo(place);
}

function decideCurrent(choice) {
  const row = view.rows[view.place];
  if (!row) return;
  const hindrance = obstacle(row, choice);
  if (hindrance) return say(hindrance);
  choose([row], choice);
  say(
    choice || !row.recorded
      ? `${row.name ?? row.object}: ${WORDS[choice]}.`
      : `The ledger's decision stands: ${row.status}.`,
  );
  redraw(view.place + Math.abs(choice));
}

function decideAll(choice) {
  const rows = undecidedOf(view.rows);
  if (!rows.length) return say("Every row of this list is decided, or cannot be.");
  const run = () => {
    const count = choose(choice === ACCEPTED ? rows.filter((row) => !isContested(row)) : rows, choice);
    const left = rows.length - count;
    const rest = left ? `; ${number(left)} left, as they have a rival or their object has a lead` : "";
    say(`${number(count)} ${WORDS[choice]}${rest}. Press u to take it back.`);
    redraw();
  };
  const verb = choice === ACCEPTED ? "Accept" : "Reject";
  const ask = (warning) =>
    openDialog(`${verb} ${number(rows.length)}?`, element("p", warning), { text: `${verb} them`, run });
  if (view.tab.name === "delete" && choice === ACCEPTED) {
    ask("These are deletes: once they are approved and applied, their rows are removed from NocoDB.");
  } else if (rows.some((row) => row.pair && row.pattern !== rows[0].pattern)) {
    ask("These candidates are of several groups, which ask different questions or differ in their scores.");
  } else {
    run();
  }
}

// Only a person can choose between rivals, unless one alone is suggested.
function isContested(row) {
  const isInTheWay = (rival) =>
    rival.pair.maps && rival.choice !== REJECTED && (rival.pair.suggested || !row.pair.suggested);
  return row.pair?.maps && rivalsOf(row).some(isInTheWay);
}

function undo() {
  const rows = takeBack();
  say(rows.length ? `${number(rows.length)} taken back.` : "There is nothing to take back.");
  redraw();
  if (rows.length === 1) showRow(rows[0]);
}

function nextUndecided() {
  const place = view.rows.findIndex((row, at) => at > view.place && !row.decision && !row.lock);
  if (place < 0) say("No undecided row follows in this list.");
  else moveTo(place);
}

function showKeys() {
  const line = ([keys, text]) => [element("kbd", keys[0]), text];
  const lines = [
    ...KEYS.filter(([, text]) => text).map(line),
    [element("kbd", `1–${tabNames.length}`), "Open a tab"],
  ];
  openDialog("Keys", table(null, lines));
}

const screenful = () => Math.max(1, Math.floor(byId("list").clientHeight / LINE_HEIGHT) - 3);
const openLink = (place) =>
  byId("detail")
    .querySelectorAll(".places a")
    .forEach((a) => a.nextSibling.data.includes(place) && a.click());

// Each has its keys, its line in the help, what it does, and whether it also works on the overview.
const KEYS = [
  [["j", "ArrowDown"], "Next row (or ↓)", () => moveTo(view.place + 1)],
  [["k", "ArrowUp"], "Previous row (or ↑)", () => moveTo(view.place - 1)],
  [["PageDown"], "", () => moveTo(view.place + screenful())],
  [["PageUp"], "", () => moveTo(view.place - screenful())],
  [["Home"], "", () => moveTo(0)],
  [["End"], "", () => moveTo(view.rows.length)],
  [["n"], "Next undecided row", nextUndecided],
  [["s"], "A row at random, to sample a group", () => moveTo(Math.floor(Math.random() * view.rows.length))],
  [["]", "ArrowRight"], "Next group (or →)", () => stepGroup(1)],
  [["[", "ArrowLeft"], "Previous group (or ←)", () => stepGroup(-1)],
  [["a"], "Accept, and go on", () => decideCurrent(ACCEPTED)],
  [["r"], "Reject, and go on", () => decideCurrent(REJECTED)],
  [["c"], "Clear the row's choice", () => decideCurrent(0)],
  [["A"], "Accept the undecided rows of the list", () => decideAll(ACCEPTED)],
  [["R"], "Reject the undecided rows of the list", () => decideAll(REJECTED)],
  [["u"], "Take the last step back", undo, true],
  [["o"], "Open the object in OSM", () => openLink("OSM")],
  [["l"], "Open the lead in NocoDB", () => openLink("NocoDB")],
  [["/"], "Search; Enter leaves the field", () => byId("search").select()],
  [["d"], "Download the decisions", () => byId("download").click(), true],
  [["?"], "These keys", showKeys, true],
];

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("dialog").open) return;
  if (event.target.matches("input, select")) {
    if (event.key === "Enter" || event.key === "Escape") byId("list").focus();
    return;
  }
  // Caps Lock must not turn one row's key into the whole list's.
  const key = /^[a-z]$/i.test(event.key) && !event.shiftKey ? event.key.toLowerCase() : event.key;
  const [, , run, worksAnywhere] = KEYS.find(([keys]) => keys.includes(key)) ?? [];
  if (/^[1-9]$/.test(key) && tabNames[key - 1]) showTab(tabNames[key - 1]);
  else if (run && (view.tab || worksAnywhere)) run();
  else return;
  event.preventDefault();
}

function noteWhatIsLeftOut() {
  for (const [name, rows] of [
    ["actions", actions],
    ["candidates", candidates],
  ]) {
    if (rows.length === facts.totals[name]) continue;
    const part = `This page shows only the first ${number(rows.length)} of ${number(facts.totals[name])} ${name}`;
    byId("notices").append(element("p", `${part}, in its lists and in the plot. ${name}.csv has them all.`));
  }
}

function start() {
  byId("keys").onclick = showKeys;
  byId("download").onclick = download;
  byId("download").hidden = !summary.plan_id;
  byId("accept-all").onclick = () => decideAll(ACCEPTED);
  byId("reject-all").onclick = () => decideAll(REJECTED);
  byId("search").oninput = findRows;
  byId("filter").onchange = () => {
    findRows();
    byId("list").focus();
  };
  byId("list").onscroll = drawLines;
  new ResizeObserver(drawLines).observe(byId("list"));
  addEventListener("keydown", onKey);
  addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
  addEventListener("storage", (event) => {
    if (event.key !== storeKey) return;
    steps.length = 0;
    restore();
    redraw();
  });
  restore();
  noteWhatIsLeftOut();
  drawOverview();
  const asked = location.hash.slice(1);
  showTab(tabNames.includes(asked) ? asked : "overview");
  document.body.classList.add("ready");
}

start();
