// The tabs and the keys.

const tabNames = ["overview", ...Object.keys(tabs).filter((name) => tabs[name].rows.length)];

function showTab(name) {
  view.tab = tabs[name] ?? null;
  document.body.classList.remove("reading");
  byId("overview").hidden = Boolean(view.tab);
  byId("work").hidden = !view.tab;
  const entry = (each) => {
    const count = tabs[each] && element(`span.count.${each}`, number(tabs[each].rows.length));
    const made = button("", () => showTab(each), TITLES[each] ?? "Overview", count);
    made.setAttribute("aria-current", each === name);
    return made;
  };
  fill(byId("tabs"), tabNames.map(entry));
  history.replaceState(null, "", `#${name}`);
  if (view.tab) showGroup(null);
}

const PAGE_KEYS = [
  [["s"], "A row at random", () => moveTo(Math.floor(Math.random() * view.rows.length))],
  [["]", "ArrowRight"], "Next group (or →)", () => stepGroup(1)],
  [["[", "ArrowLeft"], "Previous group (or ←)", () => stepGroup(-1)],
  [["/"], "Search; Enter leaves the field", () => byId("search").select()],
  [[..."123456789"], "The first tab, and so on", (key) => tabNames[key - 1] && showTab(tabNames[key - 1]), true],
];

function partNotice([name, rows]) {
  const part = `This page shows only the first ${number(rows.length)} of ${number(facts.totals[name])} ${name}`;
  return rows.length < facts.totals[name] && `${part}, in its lists and in the plot. ${name}.csv has them all.`;
}

function start() {
  connectControls(PAGE_KEYS);
  byId("search").oninput = findRows;
  byId("filter").onchange = () => {
    findRows();
    byId("list").focus();
  };
  const count = (rows, decision) => rows.filter((row) => row.decision === decision).length;
  const [accepted, rejected] = [ACCEPTED, REJECTED].map((decision) => number(count(allRows, decision)));
  const progress = `${accepted} accepted · ${rejected} rejected · ${number(undecidedOf(allRows).length)} undecided`;
  fill(byId("progress"), summary.plan_id && progress);
  notify(
    "plan",
    !summary.plan_id && `Report only: nothing was recorded. \`${command(facts.plan.again)}\` makes a plan.`,
    facts.plan.supersededBy && `This plan is superseded by plan ${facts.plan.supersededBy}. Only a rejection can still be taken back in it.`,
    planNotices(facts.plan, `Run \`${command(facts.plan.again)}\``),
    deleteLimitNotice(facts.plan, count(tabs.delete.rows, ACCEPTED)),
    Object.entries({ actions, candidates }).map(partNotice),
  );
  drawOverview();
  showTab(tabNames.find((name) => location.hash === `#${name}`) ?? "overview");
  document.body.classList.add("ready");
}

start();
