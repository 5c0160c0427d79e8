// A tab's groups, the search in them, and the place among them.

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
  drawDecisions();
  moveTo(0);
  rememberPlace();
}

// The browser keeps it with the page's history entry, so that a reload leaves `A` on the same rows.
function rememberPlace() {
  const place = view.tab && {
    pattern: view.pattern,
    search: byId("search").value,
    filter: byId("filter").value,
    row: view.rows[view.place]?.id,
  };
  history.replaceState(place, "", `#${view.tab?.name ?? "overview"}`);
}

function returnTo(name, place) {
  if (!tabNames.includes(name)) return showTab("overview");
  if (!place) return showTab(name);
  if (place.pattern !== null && !tabs[name].groups.has(place.pattern)) return showTab("overview");
  byId("search").value = place.search;
  byId("filter").value = place.filter;
  showTab(name);
  showGroup(place.pattern);
  moveTo(view.rows.findIndex((row) => row.id === place.row));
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
