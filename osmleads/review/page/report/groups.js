// A tab's groups, and the search in them.

const MOST_GROUPS = 300;
const FILTERS = { undecided: "", accepted: ACCEPTED, rejected: REJECTED };

function findRows() {
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const wanted = FILTERS[byId("filter").value];
  const rows = view.tab.groups.get(view.pattern) ?? view.tab.rows;
  view.rows = rows.filter(
    (row) =>
      (wanted === undefined || row.decision === wanted) && words.every((word) => textOf(row).includes(word)),
  );
  drawGroups();
  moveTo(0);
}

function showGroup(pattern) {
  view.pattern = pattern;
  findRows();
  byId("groups").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

function stepGroup(step) {
  const patterns = [null, ...view.tab.groups.keys()];
  const place = patterns.indexOf(view.pattern) + step;
  if (place >= 0 && place < patterns.length) showGroup(patterns[place]);
}

function showRow(row) {
  if (view.tab !== tabOf(row) || !view.rows.includes(row)) {
    byId("search").value = "";
    byId("filter").value = "all";
    showTab(tabOf(row).name);
  }
  readRow(view.rows.indexOf(row));
}

function drawGroups() {
  const entry = ([pattern, rows]) => {
    const share = (decision) => rows.filter((row) => row.decision === decision).length / rows.length;
    const done = element(
      "span.done",
      sized("i.yes", "width", share(ACCEPTED)),
      sized("i.no", "width", share(REJECTED)),
    );
    const made = button(
      "",
      () => showGroup(pattern),
      element("span", pattern ?? "All"),
      element("b", number(rows.length)),
      done,
    );
    made.setAttribute("aria-current", pattern === view.pattern);
    return made;
  };
  const groups = [...view.tab.groups];
  const rest = groups.length - MOST_GROUPS;
  const more = rest > 0 && element("p.quiet", `${number(rest)} smaller groups are under All only.`);
  fill(byId("groups"), [[null, view.tab.rows], ...groups.slice(0, MOST_GROUPS)].map(entry), more);
}
