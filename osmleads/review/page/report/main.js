// Tabs, deciding, and the keys.

const tabNames = ["overview", ...Object.keys(tabs).filter((name) => tabs[name].rows.length)];
const WORDS = { [ACCEPTED]: "accepted", [REJECTED]: "rejected", "": "cleared" };

function showTab(name) {
  view.tab = tabs[name] ?? null;
  document.body.classList.remove("reading");
  byId("overview").hidden = Boolean(view.tab);
  byId("work").hidden = !view.tab;
  if (view.tab) showGroup(null);
  else drawDecisions();
  rememberPlace();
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
  byId("undo").disabled = !steps.length;
  notify("limit", limitNotice());
  if (view.tab) {
    drawGroups();
    drawBulkButtons(undecidedOf(view.rows).length);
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
  if (choice && !answerOf(row, choice)) return say("This row has no such answer.");
  if (!(choice in WORDS)) return showCommandFor(row, choice);
  choose([row], choice);
  say(
    choice || !row.recorded
      ? `${row.title}: ${WORDS[choice]}.`
      : `The ledger's decision stands: ${row.status}.`,
  );
  redraw(view.place + (choice ? 1 : 0));
}

// A download holds yes and no only.
function showCommandFor(row, choice) {
  const { label, outcome } = answerOf(row, choice);
  openDialog(label, [
    element("p", prose(outcome), " A download cannot hold this answer, so run:"),
    namedCommands([`resolve --by NAME --${choice} ${row.id}`, `plan ${summary.region}`]),
  ]);
}

function decideAll(choice) {
  const rows = undecidedOf(view.rows);
  if (!rows.length) return say("Every row of this list is decided, or cannot be.");
  const run = () => {
    const count = choose(choice === ACCEPTED ? rows.filter((row) => !isContested(row)) : rows, choice);
    const left = rows.length - count;
    const rest = left ? `; ${number(left)} left, as they have a rival or their object has a lead` : "";
    say(`${number(count)} ${WORDS[choice]}${rest}.`);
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

const openTab = (name) => name && showTab(name);

const PAGE_KEYS = [
  [["s"], "A row at random", () => moveTo(Math.floor(Math.random() * view.rows.length))],
  [["]", "ArrowRight"], "Next group (or →)", () => stepGroup(1)],
  [["[", "ArrowLeft"], "Previous group (or ←)", () => stepGroup(-1)],
  [["/"], "Search; Enter leaves the field", () => byId("search").select()],
  [["d"], "Download the decisions", () => byId("download").click(), true],
  [[..."123456789"], "The first tab, and so on", (key) => openTab(tabNames[key - 1]), true],
];

function noteWhatIsLeftOut() {
  for (const [name, rows] of [
    ["actions", actions],
    ["candidates", candidates],
  ]) {
    if (rows.length === facts.totals[name]) continue;
    const part = `This page shows only the first ${number(rows.length)} of ${number(facts.totals[name])} ${name}`;
    notify(name, `${part}, in its lists and in the plot. ${name}.csv has them all.`);
  }
}

function start() {
  connectControls(PAGE_KEYS);
  byId("download").onclick = download;
  byId("download").hidden = !summary.plan_id;
  byId("search").oninput = findRows;
  byId("filter").onchange = () => {
    findRows();
    byId("list").focus();
  };
  addEventListener("beforeunload", (event) => {
    rememberPlace();
    if (isUnsaved) event.preventDefault();
  });
  addEventListener("storage", (event) => {
    if (event.key !== storeKey) return;
    steps.length = 0;
    restore();
    redraw();
  });
  notify("plan", planNotices(facts.plan));
  restore();
  noteWhatIsLeftOut();
  drawOverview();
  returnTo(location.hash.slice(1), history.state);
  document.body.classList.add("ready");
}

start();
