// Deciding a list on a random sample, finding its samples again, and narrowing it down.

// Up to this many rows, what a sample would take is counted again after each decision in the list.
const RECOUNTED_ROWS = 5000;
const OPEN_STATES = ["sampling", "failing", "offered"];

const isSampling = () => OPEN_STATES.includes(queue.sample?.state);
const hasActions = ({ kind }) => ACTION_KINDS.includes(kind);
const inHundred = (share) => `${Number((100 * share).toPrecision(6))} in 100`;
const partName = ({ part }) => part && [": ", element("bdi", part)];

function verbsOf({ group, accept }) {
  if (!accept) return ["reject", "rejected"];
  return hasActions(group) ? ["approve", "approved"] : ["accept", "accepted"];
}

// A sample's own page

async function readChecked(id) {
  const { order, ...packed } = await read("checked", { sample: id });
  return takeIn(packed).sort((one, other) => order.indexOf(one.id) - order.indexOf(other.id));
}

async function showSample({ sample: id }, isCurrent) {
  const sample = await read("sample", { sample: id });
  const rows = await readChecked(id);
  if (!isCurrent()) return;
  const mine = openQueue({ title: [groupName(sample.group), partName(sample)], group: sample.group, sample, covered: 0 }, rows);
  await takeInSample(sample);
  if (mine !== queue) return;
  if (isSampling()) readRow(view.rows.length);
  else moveTo(0);
}

// The list holds the rows that were checked, and the one that is asked now.
async function takeInSample(sample) {
  const [mine, before] = [queue, queue.sample];
  mine.sample = sample;
  // The list has not seen a colleague's answers, nor one that was recorded under a new plan's number.
  const seen = before.answers + (view.rows.some((row) => row.id === before.shown_id && row.decision) ? 1 : 0);
  const checked = sample.answers > seen && (await readChecked(sample.id));
  const isListed = (checked || view.rows).some((row) => row.id === sample.shown_id);
  const ids = { [hasActions(sample.group) ? "actions" : "candidates"]: sample.shown_id };
  const shown = sample.shown_id && !isListed ? takeIn(await read("rows", ids)) : [];
  if (mine !== queue) return;
  const current = view.rows[view.place];
  if (checked) view.rows = checked;
  // After a new plan the same row has a new number, and takes the old one's place.
  const old = view.rows.findIndex((row) => row.id === sample.first_shown_id && !row.decision);
  const fresh = shown.filter((row) => !view.rows.includes(row));
  view.rows.splice(old < 0 ? view.rows.length : old, fresh.length, ...fresh);
  const isReplaced = current && !view.rows.includes(current);
  if (isReplaced) wentOnAt = performance.now();
  view.place = isReplaced ? view.rows.length - 1 : Math.max(0, view.rows.indexOf(current));
  drawQueue();
  if (isReplaced) moveTo(view.place);
}

function drawSampling() {
  const panel = byId("sampling");
  if (queue.sample) quietly(readFacets());
  else if (queue.size) quietly(readOffers(), readFacets());
  const parts = element("div", queue.sample ? samplePanel(queue.sample) : listPanel(queue.size));
  panel.classList.toggle("drawn", Boolean(queue.sample));
  // Drawing it again would take the focus from its buttons.
  if (parts.innerHTML !== panel.innerHTML) fill(panel, [...parts.childNodes]);
}

function stateInWords(sample) {
  const [verb, done] = verbsOf(sample);
  return {
    sampling: `${number(sample.answers_needed)} to go`,
    failing: "Too many are wrong to decide the rest at once",
    offered: `Enough to ${verb} the rest`,
    decided: `The other ${number(sample.rest)} were ${done} on it`,
    exhausted: "No row is left to check",
    given_up: "Given up; its answers stand",
    taken_back: "The decision on the rest was taken back",
  }[sample.state];
}

const tally = ({ answers, wrong }) => `${number(answers)} checked, ${wrong ? number(wrong) : "none"} wrong`;
const origin = (sample) => ["Drawn by ", element("bdi", sample.drawn_by), ` on ${sample.drawn_on}, to ${verbsOf(sample)[0]} ${counted(sample.members, "row")}`];

function samplePanel(sample) {
  const { state, answers, rest, answers_needed: needed } = sample;
  const skip = button("", singleClick(skipShown), "Skip");
  const giveUp = button("", offerGivingUp, "Give it up");
  const narrow = narrowButton(state === "failing" ? ".primary" : "");
  const listRest = queue.covered < rest && button("", singleClick(listCovered), queue.covered ? "List more of them" : "List them");
  const actions = {
    sampling: [skip, narrow, giveUp],
    failing: [narrow, skip, giveUp],
    offered: [button(".primary", offerRest, `${capital(verbsOf(sample)[0])} the other ${number(rest)} `, element("kbd", "s")), giveUp],
    decided: [listRest, button("", offerTakingBack, "Take them back")],
    given_up: [narrow],
    taken_back: [narrow],
  }[state];
  const standing = element(
    "p",
    state === "sampling" && meter(answers / (answers + needed || 1)),
    `${tally(sample)} · `,
    element(state === "failing" ? "b.failing" : "b", stateInWords(sample)),
  );
  return [
    element("div.tally", standing, element("small.quiet", origin(sample))),
    actions,
    !isSampling() && anchor(address("list", sample.group), "What still waits"),
  ];
}

function sampleEntry(sample) {
  const { group, id } = sample;
  const name = [groupName(group), partName(sample), group.region && [" in ", element("bdi", group.region)]];
  const remark = [stateInWords(sample), ` · ${tally(sample)}`, element("br"), origin(sample)];
  return entry(address("sample", { sample: id }), name, OPEN_STATES.includes(sample.state) ? "Go on" : "Read", remark);
}

function stepSample(step, message) {
  const [mine, { id, shown_id: row }] = [queue, queue.sample];
  const show = (sample) => mine === queue && takeInSample(sample);
  return recording(async () => {
    try {
      await show(await write("sample", { sample: id, step, row }));
    } catch (refusal) {
      // A refusal may come of a recount, after which the sample needs more answers.
      await quietly(read("sample", { sample: id }).then(show));
      throw refusal;
    }
    if (step !== "give_up") steps.push(step === "decide_rest" ? { sample: id } : {});
    if (mine === queue) moveTo(view.rows.length);
    say(message);
  });
}

function skipShown() {
  const isDecided = view.rows.find((row) => row.id === queue.sample.shown_id)?.decision;
  const run = () => stepSample("skip", isDecided ? "It counts with the answer that it has." : "Skipped. It counts as wrong, and still waits.");
  return isDecided ? run() : warnOfWrong(run, "Skip this row?", "Skip it");
}

// What a sample says holds only if a wrong row stays counted, so a slip has to be caught before it is recorded.
function warnOfWrong(run, title = "Is this row an exception?", confirmation = "Count it as wrong") {
  const { state, answers_needed: needed, answers_needed_if_wrong: then } = queue.sample;
  if (state === "failing") return run();
  const text =
    `This sample expects you to ${verbsOf(queue.sample)[0]} each row. Any other counts as wrong for good, even if you change your mind. ` +
    `You then have ${number(then)} more to check instead of ${number(needed)}.`;
  openDialog(title, element("p", text), { text: confirmation, run });
}

function offerRest() {
  const { rest, most_wrong_in_rest: wrong, answers } = queue.sample;
  const [verb, done] = verbsOf(queue.sample);
  const text =
    `Going by the ${number(answers)} that were checked, ${wrong ? `at most ${number(wrong)}` : "none"} of the others would be ${done} by mistake. ` +
    "Such an estimate is right at least 19 times in 20. You can take this step back until the rows are written to NocoDB.";
  const run = () => stepSample("decide_rest", `The rest is ${done}.`);
  openDialog(`${capital(verb)} the other ${number(rest)}?`, element("p", text), { text: `${capital(verb)} them`, run });
}

function offerGivingUp() {
  const text =
    "The answers given so far stand, and the other rows go on waiting. This cannot be taken back: the same list gets no " +
    `second sample to ${verbsOf(queue.sample)[0]} them, and a sample of a part of it takes more answers than a first one.`;
  openDialog("Give this sample up?", element("p", text), { text: "Give it up", run: () => stepSample("give_up", "The sample is given up.") });
}

function offerTakingBack() {
  const text = "They will wait for a decision again, except those that were written to NocoDB or decided again since. The rows that were checked keep their answers.";
  const run = () => recording(() => takeRestBack(queue.sample.id));
  openDialog(`Take ${number(queue.sample.rest)} back?`, element("p", text), { text: "Take them back", run });
}

async function takeRestBack(id) {
  const { taken_back: count, left, why_left: why } = await write("sample", { sample: id, step: "take_back" });
  const step = steps.findIndex((each) => each.sample === id);
  if (step >= 0) steps.splice(step, 1);
  await route();
  say(prose(`${number(count)} taken back.${left ? ` Each of ${number(left)} more stays, as ${why}.` : ""}`));
}

async function listCovered() {
  const [mine, start] = [queue, queue.covered];
  const page = await read("covered", { sample: mine.sample.id, start }).catch(refused);
  if (!page || mine !== queue || start !== mine.covered) return;
  const [rows, place] = [takeIn(page), view.rows.length];
  mine.covered += rows.length;
  view.rows.push(...rows.filter((row) => !view.rows.includes(row)));
  drawQueue();
  moveTo(place);
}

// A list's offer

// It takes as long as drawing the sample would, so the list does not wait for it.
async function readOffers() {
  const [mine, decided] = [queue, decidedInList()];
  const isKnown = mine.offered && (mine.offered.decided === decided || mine.size.rows > RECOUNTED_ROWS);
  if (isKnown || mine.isCounting || !mine.size.can_be_sampled) return;
  mine.isCounting = true;
  mine.offered = { ...(await read("offers", mine.group).finally(() => (mine.isCounting = false))), decided };
  if (mine === queue) drawSampling();
}

async function readFacets() {
  const mine = queue;
  if (mine.facets) return;
  mine.facets = [];
  Object.assign(mine, await read("facets", mine.group));
  if (mine === queue) drawSampling();
}

function promise(group, offers) {
  const [one, other] = offers;
  const isAlike = other?.answers === one.answers && other.rows === one.rows;
  const line = ({ accept, answers, rows }) => `${number(answers)} to ${isAlike ? "decide" : verbsOf({ group, accept })[0]} ${number(rows)}`;
  return `Check ${(isAlike ? [one] : offers).map(line).join(", or ")}`;
}

function listPanel(size) {
  if (!size) return [];
  const { offers = [], decided } = queue.offered ?? {};
  const open = size.samples.filter(({ state }) => OPEN_STATES.includes(state));
  const showSamples = () => openDialog("Samples of these rows", entriesInDialog(size.samples.map(sampleEntry)));
  return [
    offers.length > 0 && [
      decided === decidedInList() && element("span.quiet", promise(queue.group, offers)),
      button(".primary", offerDraw, "Decide on a sample ", element("kbd", "s")),
    ],
    size.samples.length > 0 && button("", showSamples, counted(size.samples.length, "sample"), open.length > 0 && `, ${number(open.length)} open`),
    narrowButton(""),
  ];
}

function offerDraw() {
  const mine = queue;
  const { group, sample, size } = mine;
  if (sample?.state === "offered") return offerRest();
  if (sample) return say(`${stateInWords(sample)}.`);
  if (!group) return say("The rows of this list are decided one at a time.");
  const draw = (accept) =>
    singleClick(() => {
      byId("dialog").close();
      recording(async () => (location.hash = address("sample", { sample: (await write("draw", { ...group, accept })).id })));
    });
  const way = ({ accept, answers, rows }) => {
    const [verb] = verbsOf({ group, accept });
    const cost = `Check ${number(answers)}. If you ${verb} each of them, you can ${verb} the other ${number(rows - answers)} at once.`;
    return button(accept ? ".yes" : ".no", draw(accept), element("b", `I expect to ${verb} them`), element("span", cost));
  };
  recording(async () => {
    say("Counting what a sample would take…");
    const { offers, tolerance } = (mine.offered = { ...(await read("offers", group)), decided: decidedInList() });
    if (mine !== queue) return;
    drawSampling();
    const hasOpen = size?.samples.some(({ state }) => OPEN_STATES.includes(state));
    if (!offers.length) return say(hasOpen ? "These rows have an open sample. Go on with it: see the button above the list." : "No sample would save work here. Answer the rows one by one.");
    say("");
    const isPartial = size && offers.some(({ rows }) => rows < size.rows + mine.decidedAtCount - decidedInList());
    openDialog("Decide on a sample", [
      element("p", `You check rows that are picked at random, until it is safe to say that fewer than ${inHundred(tolerance)} would be decided wrongly. Each exception that you find means more rows to check.`),
      element("div.ways", offers.map(way)),
      isPartial && element("p.quiet", "The list has more rows than that. Those that need a look of their own or belong to another sample go on waiting, and one that waits in two regions counts once."),
    ]);
  });
}

// Narrowing down

const narrowButton = (selector) => queue.facets?.length > 0 && button(selector, offerSplit, "Narrow down");

function entriesInDialog(entries) {
  return Object.assign(element("div.scrolled", entries), { onclick: ({ target }) => target.closest("a") && byId("dialog").close() });
}

function partEntry(by, { group, part, rows, offers }) {
  const standingName = by === "pattern" && element("code", group.pattern);
  const cost = offers && (offers.length ? promise(group, offers) : "One by one");
  return entry(address("list", group), element("bdi", by === "region" ? group.region : part), number(rows), standingName, cost);
}

// Choosing a part gives an open sample up, which frees its rows for the parts' own samples.
function offerSplit() {
  const { group, facets } = queue;
  const givingUp = isSampling() && queue.sample.id;
  const list = entriesInDialog([]);
  list.addEventListener("click", (event) => {
    const target = event.target.closest("a");
    if (!target || !givingUp) return;
    event.preventDefault();
    recording(async () => {
      await write("sample", { sample: givingUp, step: "give_up" });
      location.hash = target.hash;
    });
  });
  const show = async (by, chosen) => {
    for (const each of buttons) each.setAttribute("aria-pressed", each === chosen);
    const readParts = (more) => read("parts", { ...group, by, ...more });
    const isChosen = () => chosen.ariaPressed === "true" && list.isConnected;
    fill(list, element("p.quiet", "Counting…"));
    const { parts, more } = await readParts();
    if (!isChosen()) return;
    const entries = parts.map((part) => partEntry(by, part));
    const note = parts.length < 2 ? "The rows that still wait no longer differ in this." : more > 0 && `${counted(more, "smaller part is", "smaller parts are")} not listed.`;
    fill(list, parts.length > 1 && entries, note && element("p.quiet", note));
    // The lines are filled in place, since one may have the focus by now.
    for (const part of (await readParts({ with_offers: true, giving_up: givingUp })).parts) {
      const fresh = partEntry(by, part);
      entries.find(({ href }) => href === fresh.href)?.replaceChildren(...fresh.childNodes);
    }
  };
  const titles = { pattern: group.kind === "refresh" ? "By what changes" : "By trade", score: "By how likely", reasons: "By reasons", region: "By region" };
  const buttons = facets.map((by) =>
    button("", ({ target }) => show(by, target).catch((refusal) => fill(list, element("p.note", prose(refusal.message)))), titles[by]),
  );
  openDialog("Narrow down", [
    element("p", "Choose a part to work on by itself.", givingUp && " That gives this sample up; its answers stand."),
    element("p.facets", buttons),
    list,
  ]);
  buttons[0].click();
}
