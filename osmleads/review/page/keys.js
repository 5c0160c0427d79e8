// The keys and buttons that both pages have. Each page adds its own.

const screenful = () => Math.max(1, Math.floor(byId("list").clientHeight / LINE_HEIGHT) - 3);
const openLink = (place) =>
  byId("detail")
    .querySelectorAll(".places a")
    .forEach((a) => a.nextSibling?.data.includes(place) && a.click());
const nextOpenPlace = () => view.rows.findIndex((row, place) => place > view.place && row.isOpen);

function nextUndecided() {
  const place = nextOpenPlace();
  if (place < 0) say("No undecided row follows in this list.");
  else moveTo(place);
}

// Each has its keys, its line in the help, what it does, and whether it also works without a list.
const KEYS = [
  [["j", "ArrowDown"], "Next row (or ↓)", () => moveTo(view.place + 1)],
  [["k", "ArrowUp"], "Previous row (or ↑)", () => moveTo(view.place - 1)],
  [["PageDown"], "", () => moveTo(view.place + screenful())],
  [["PageUp"], "", () => moveTo(view.place - screenful())],
  [["Home"], "", () => moveTo(0)],
  [["End"], "", () => moveTo(view.rows.length)],
  [["n"], "Next undecided row", nextUndecided],
  [["o"], "Open it in OpenStreetMap", () => openLink("map")],
  [["l"], "Open the lead in NocoDB", () => openLink("NocoDB")],
  [["?"], "These keys", showKeys, true],
];

function showKeys() {
  const line = ([keys, text]) => element("li", element("kbd", keys[0]), text);
  openDialog("Keys", element("ul.keys", KEYS.filter(([, text]) => text).map(line)));
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("dialog").open) return;
  const hasList = !byId("work").hidden;
  if (event.target.matches("input, select")) {
    const isDone = event.key === "Escape" || (event.key === "Enter" && !event.target.form);
    if (isDone) byId(hasList ? "list" : "overview").focus();
    return;
  }
  // With the focus in it, a long detail scrolls.
  if (event.target.id === "detail" && /^Page(Up|Down)$/.test(event.key)) return;
  // Caps Lock must not turn one row's key into the whole list's.
  const key = /^[a-z]$/i.test(event.key) && !event.shiftKey ? event.key.toLowerCase() : event.key;
  // A key that is held down decides one row, not the unread ones below it.
  if (event.repeat && /^([acdrtu]|Enter)$/i.test(key)) return event.preventDefault();
  const [, , run] = KEYS.find(([keys, , , worksAnywhere]) => keys.includes(key) && (hasList || worksAnywhere)) ?? [];
  if (!run) return;
  event.preventDefault();
  run(key);
}

function connectControls(pageKeys) {
  KEYS.push(...pageKeys);
  byId("keys").onclick = showKeys;
  byId("to-list").onclick = backToList;
  byId("previous").onclick = () => moveTo(view.place - 1);
  byId("next").onclick = () => moveTo(view.place + 1);
  byId("list").onscroll = drawLines;
  new ResizeObserver(drawLines).observe(byId("list"));
  addEventListener("keydown", onKey);
}
