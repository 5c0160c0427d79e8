// The address says what is shown, so a reload or a link keeps the place.

const PAGES = {
  "": showHome,
  list: showList,
  sample: showSample,
  latest: showLatest,
  unwritten: showUnwritten,
  about: showAbout,
  find: showFound,
  story: showStory,
};

let visit = 0;

function place() {
  const [page, search] = location.hash.slice(2).split("?");
  return { page, values: Object.fromEntries(new URLSearchParams(search)) };
}

function refused(error) {
  if (!(error instanceof Refusal)) throw error;
  const line = element("p", prose(error.message));
  line.setAttribute("role", "alert");
  notify(error instanceof Silence ? "silence" : "refusal", line);
  say("");
}

// What runs unasked says nothing when it fails; the next act will.
const quietly = (...work) => Promise.all(work).catch((error) => error instanceof Refusal || Promise.reject(error));

async function route() {
  const mine = (visit += 1);
  const { page, values } = place();
  document.body.classList.remove("reading", "ready");
  byId("work").hidden = true;
  byId("overview").hidden = false;
  fill(byId("overview"), element("p.empty", "Loading…"));
  fill(byId("notices"));
  say("");
  byId("dialog").close();
  if (page !== "find") byId("search").value = "";
  queue = {};
  try {
    await (Object.hasOwn(PAGES, page) ? PAGES[page] : showHome)(values, () => mine === visit);
  } catch (refusal) {
    if (mine !== visit) return;
    fill(byId("overview"), element("p.empty", button("", route, "Try again"), " ", anchor("#/", "Home")));
    refused(refusal);
  }
  if (mine === visit) document.body.classList.add("ready");
}

function showSheet(title, selector, content) {
  document.title = `${title} · osmleads`;
  fill(byId("overview"), element(`div.sheet${selector}`, element("h2", element("bdi", title)), content));
  if (document.activeElement !== byId("search") || place().page === "find") byId("overview").focus();
}

function stepEntry(step) {
  const entries = [...byId("overview").querySelectorAll(".entry")].filter((each) => each.checkVisibility());
  entries[Math.max(0, entries.indexOf(document.activeElement) + step)]?.focus();
}

const openStory = () => byId("detail").querySelector(".places a[href^='#']")?.click();

const PAGE_KEYS = [
  [["a"], "Say yes, and go on", () => decideCurrent(ACCEPTED)],
  [["r"], "Say no, and go on", () => decideCurrent(REJECTED)],
  [["t"], "A new tenant has moved in", () => decideCurrent("replaced")],
  [["c"], "Make the row undecided again", () => decideCurrent("")],
  [["S"], "Say yes to the suggested rows of the list", () => decideAll(ACCEPTED, true)],
  [["A"], "Say yes to the undecided rows of the list", () => decideAll(ACCEPTED)],
  [["R"], "Say no to the undecided rows of the list", () => decideAll(REJECTED)],
  [["u"], "Take the last step back", undo, true],
  [["j"], "", () => stepEntry(1), true],
  [["k"], "", () => stepEntry(-1), true],
  [["s"], "Decide the group on a sample", offerDraw],
  [["e"], "Read the business's story", openStory],
  [["/"], "Find a business", () => byId("search").select(), true],
  [["h"], "Home: all regions, and what comes next", () => (location.hash === "#/" ? route() : (location.hash = "#/")), true],
  [["d"], "Everyone's latest decisions", () => byId("latest").click(), true],
];

function start() {
  connectControls(PAGE_KEYS);
  byId("undo").disabled = !steps.length;
  byId("undo").onclick = singleClick(undo);
  byId("accept-suggested").onclick = () => decideAll(ACCEPTED, true);
  byId("accept-all").onclick = () => decideAll(ACCEPTED);
  byId("reject-all").onclick = () => decideAll(REJECTED);
  byId("finder").onsubmit = (event) => {
    event.preventDefault();
    const text = byId("search").value.trim();
    if (text) location.hash = address("find", { text });
  };
  byId("work").addEventListener("move", onMove);
  byId("list").addEventListener("scroll", ({ target }) => {
    if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) quietly(readOn(true));
  });
  addEventListener("hashchange", route);
  addEventListener("beforeunload", (event) => isRecording && event.preventDefault());
  setInterval(() => !document.hidden && !isRecording && quietly(watch()), WATCH_MS);
  route();
}

// A proxy may offer /leads/ as /leads too, from where api/ would lead to another application.
if (location.pathname.endsWith("/")) start();
else location.replace(`${location.origin}${location.pathname}/${location.hash}`);
