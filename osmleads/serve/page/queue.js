// The list in sight: a group's open rows a page at a time, the latest decisions, or one business's rows.

const ROWS_AHEAD = 30;
const WATCHED_BEHIND = 10;
const WATCH_MS = 4000;

let queue = {};
const surroundings = new Map();

const groupOf = ({ at, ...group }) => group;

async function showList(values, isCurrent) {
  const [group, at] = [groupOf(values), Number(values.at ?? 0)];
  let page = await read("list", group);
  const isFarDown = page.after !== null && at > page.after;
  if (isFarDown) page = await read("list", { ...group, after: at - 1 });
  if (!isCurrent()) return;
  const mine = openQueue({ title: groupName(group), group, source: ["list", group], after: page.after, isFarDown }, takeIn(page));
  (at ? readRow : moveTo)(view.rows.findIndex((row) => row.id >= at));
  await countGroup(mine);
}

async function countGroup(mine) {
  const size = await read("group", mine.group);
  if (mine !== queue) return;
  Object.assign(mine, { size, decidedAtCount: decidedInList() });
  drawTitle();
  drawQueue();
}

// After a new plan the list is read anew, and stays with the business that was in sight.
async function renewList(row = view.rows[view.place]) {
  const mine = queue;
  if (!mine.source) return route();
  const page = await read(...mine.source);
  if (mine !== queue) return;
  Object.assign(mine, { after: page.after, isFarDown: false });
  view.rows = takeIn(page);
  mine.guests.clear();
  surroundings.clear();
  wentOnAt = performance.now();
  moveTo(view.rows.findIndex((each) => each.lead === row?.lead && each.object === row?.object));
  await (mine.group ? countGroup(mine) : drawQueue());
}

async function showUnwritten({ at, ...filter }, isCurrent) {
  const page = await read("unwritten", filter);
  if (!isCurrent()) return;
  const title = filter.state === "skipped" ? "Approved, but skipped" : "Approved, not yet written";
  openQueue({ title, source: ["unwritten", filter], after: page.after }, takeIn(page));
  (at ? readRow : moveTo)(view.rows.findIndex((row) => row.key === at));
}

async function showLatest({ at }, isCurrent) {
  const rows = takeIn(await read("latest"));
  if (isCurrent()) showKeyed({ title: "Everyone's latest decisions", showsAnswers: true }, rows, at);
}

async function showAbout({ text, at }, isCurrent) {
  const story = await read("story", { text });
  if (isCurrent()) showKeyed({ title: element("bdi", story.name ?? text) }, takeIn(story), at);
}

function showKeyed(fresh, rows, at) {
  openQueue(fresh, rows);
  (at ? readRow : moveTo)(rows.findIndex((row) => row.key === at));
}

function openQueue(fresh, rows) {
  queue = { ...fresh, guests: new Set() };
  Object.assign(view, { rows, place: 0, showsAnswers: fresh.showsAnswers });
  surroundings.clear();
  byId("overview").hidden = true;
  byId("work").hidden = false;
  drawTitle();
  document.title = `${byId("title").querySelector("h2").textContent} · osmleads`;
  drawQueue();
  byId("list").focus();
  return queue;
}

const decidedInList = () => view.rows.length - undecidedOf(view.rows).length;

function drawTitle() {
  const { title, group, size, isFarDown } = queue;
  const regions = Object.entries({ ...(group?.region && { [group.region]: 0 }), ...size?.rows_by_region }).sort();
  const options = regions.map(([region, rows]) => new Option(`${region} (${number(rows)})`, region, false, region === group.region));
  const chooser = element("select", new Option("All regions", ""), options);
  chooser.setAttribute("aria-label", "Region");
  chooser.onchange = () => (location.hash = address("list", { ...group, region: chooser.value }));
  fill(
    byId("title"),
    element("h2", title),
    size?.part && element("span", size.part),
    regions.length > 1 ? chooser : group?.region && element("bdi.quiet", group.region),
    Object.assign(element("span.quiet"), { id: "left" }),
    isFarDown && anchor(address("list", group), "From its start"),
  );
}

function drawQueue() {
  const { size, sample, decidedAtCount } = queue;
  fill(byId("left"), size && `${number(Math.max(0, size.rows - decidedInList() + decidedAtCount))} left`);
  drawSampling();
  byId("tools").hidden = Boolean(sample) || !queue.group;
  drawBulkButtons();
  const isDone = queue.group && !sample && !queue.after && !undecidedOf(view.rows).length;
  notify("done", isDone && element("p", "Nothing waits in this list any more. ", anchor("#/", "See what comes next"), element("kbd", "h")));
  drawRows();
}

// After each move: keep the place in the address, and fetch what the next rows will need.
function onMove() {
  const row = view.rows[view.place];
  notify("plan", row?.plan ? [...planNotices(row.plan, "Plan again on the home page"), deleteLimitNotice(row.plan, row.plan.acceptedDeletes)] : []);
  if (!row) return;
  const { page, values } = place();
  if (page !== "sample") history.replaceState(null, "", address(page, { ...values, at: page === "list" ? row.id : row.key }));
  clearTimeout(onMove.timer);
  onMove.timer = setTimeout(() => quietly(lookAround(), readOn()), 60);
}

async function lookAround() {
  for (const row of view.rows.slice(view.place, view.place + 2)) {
    if (surroundings.has(row.key) || row.kind === "unmatched") continue;
    const found = await read("surroundings", idsOf([row]));
    surroundings.set(row.key, { neighbours: found.neighbours, rivals: takeIn(found) });
    if (row === view.rows[view.place]) drawSurroundings(row);
  }
}

// The answers stay as they are, since a finger may be on one.
const drawSurroundings = (row) => fill(byId("detail"), detailOf(row));

async function readOn(isScrolledDown = false) {
  const mine = queue;
  if (!mine.after || mine.isReading || (!isScrolledDown && view.rows.length - view.place > ROWS_AHEAD)) return;
  mine.isReading = true;
  const page = await read(mine.source[0], { ...mine.source[1], after: mine.after }).finally(() => (mine.isReading = false));
  if (mine !== queue) return;
  mine.after = page.after;
  const listed = new Set(view.rows);
  const rows = takeIn(page);
  view.rows.push(...rows.filter((row) => !listed.has(row)));
  for (const row of rows) mine.guests.delete(row);
  drawQueue();
}

// Brings colleagues' decisions, and what a decision did to its rivals.
async function watch() {
  if (byId("work").hidden || !(view.rows.length || queue.sample)) return queue.watch?.();
  const near = view.rows.slice(Math.max(0, view.place - WATCHED_BEHIND), view.place + ROWS_AHEAD);
  const [mine, asked, before] = [queue, recorded, rowsChanged];
  const [rows, sample] = await Promise.all([
    read("rows", idsOf([...near, ...(near.length ? rivalsOf(view.rows[view.place]) : [])])),
    isSampling() && read("sample", { sample: queue.sample.id }),
  ]);
  // An answer that left before one of our decisions would show the row as it was.
  if (mine !== queue || asked !== recorded) return;
  takeIn(rows);
  if (mine.source && near.some((row) => row.isReplaced)) {
    await renewList();
    notify("refusal");
    notify("renewed", "A new plan has come in, so this list shows its rows now. Your decisions carry over wherever nothing changed.");
  } else if (sample && (sample.shown_id !== mine.sample.shown_id || sample.wrong !== mine.sample.wrong)) await takeInSample(sample);
  else if (before !== rowsChanged) drawQueue();
}

const rivalsOf = (row) => surroundings.get(row.key)?.rivals ?? [];
const neighboursOf = (row) => surroundings.get(row.key)?.neighbours ?? [];
const moreAbout = (row) => anchor(address("story", { text: row.lead ?? row.object }), "Its story");

// A collision has one line in its group's list, which shows the side that is selected.
function showRow(row) {
  if (!view.rows.includes(row)) {
    const sibling = queue.source ? view.rows.findIndex((each) => competitorsOf(each).includes(row)) : -1;
    if (sibling >= 0) view.rows[sibling] = row;
    else {
      view.rows.splice(view.place + 1, 0, row);
      queue.guests.add(row);
    }
  }
  readRow(view.rows.indexOf(row));
}
