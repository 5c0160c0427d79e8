// Deciding a group on a random sample: drawing it, its bound, the rest, and splitting.

const FACETS = { pattern: "By pattern", score: "By score", reasons: "By reasons", region: "By region" };

// Rounded up, since it is a bound.
const atMost = (share) => `${Math.ceil(10000 * share - 1e-9) / 100}%`;
const isSampling = () => ["sampling", "failing", "offered"].includes(queue.sample?.state);

async function showSample({ sample: id }, isCurrent) {
  const sample = await read("sample", { sample: id });
  if (!isCurrent()) return;
  openQueue({ title: groupName(sample.group), group: sample.group }, []);
  await takeInSample(sample);
  readRow(0);
}

// The list holds what was answered here, and the one row that is asked now.
async function takeInSample(sample) {
  const { kind } = sample.group;
  const mine = Object.assign(queue, { sample });
  const isListed = view.rows.some((row) => row.id === sample.shown_id);
  const ids = { [ACTION_KINDS.includes(kind) ? "actions" : "candidates"]: sample.shown_id };
  const shown = sample.shown_id && !isListed ? takeIn(await read("rows", ids)) : [];
  if (mine !== queue) return;
  // After a new plan the same row has a new number, and takes the old one's place.
  const old = view.rows.findIndex((row) => row.id === sample.first_shown_id && !row.decision);
  const fresh = shown.filter((row) => !view.rows.includes(row));
  view.rows.splice(old < 0 ? view.rows.length : old, fresh.length, ...fresh);
  drawQueue();
  if (old >= 0 && fresh.length) moveTo(old);
}

function drawSampling() {
  const panel = byId("sampling");
  const parts = queue.sample ? sampleParts(queue.sample) : sampleOffer(queue.size);
  panel.classList.toggle("drawn", Boolean(queue.sample));
  // Drawing it again would take the focus from its buttons.
  if (element("div", parts).textContent !== panel.textContent) {
    fill(panel, queue.sample ? sampleParts(queue.sample) : sampleOffer(queue.size));
  }
}

function sampleOffer(size) {
  if (!size || size.rows < 2) return [];
  const isWorthIt = size.can_be_sampled && size.decisions < size.rows;
  return [
    isWorthIt && element("span.quiet", `${number(size.decisions)} right answers can decide all ${number(size.rows)}.`),
    isWorthIt && button(".primary", offerDraw, "Decide on a sample ", element("kbd", "s")),
    button("", () => offerSplit(), "Split"),
  ];
}

function offerDraw() {
  const { size, group, sample } = queue;
  if (sample?.state === "offered") return offerRest();
  if (sample || !size?.can_be_sampled) return say("This list cannot be decided on a new sample.");
  const draw = (accept) =>
    singleClick(() => {
      byId("dialog").close();
      recording(async () => (location.hash = address("sample", { sample: (await write("draw", { ...group, accept })).id })));
    });
  openDialog(`Decide ${counted(size.rows, "row")} on a sample`, [
    element(
      "p",
      "osmleads draws rows at random, and you decide each as usual. Once it is 95% sure that under " +
        `${atMost(size.tolerance)} of the group are wrong, it offers you the rest. That takes ${number(size.decisions)} ` +
        "answers if none is wrong. The draw is recorded, and cannot be repeated.",
    ),
    element("p", "What do you expect of these rows?"),
    element("p.facets", button(".yes", draw(true), "To accept them"), button(".no", draw(false), "To reject them")),
  ]);
}

function sampleParts(sample) {
  const { state, answers, wrong, rest, answers_needed: needed } = sample;
  const [verb, done] = sample.accept ? ["Accept", "accepted"] : ["Reject", "rejected"];
  const bound = element(
    "span",
    `${number(answers - wrong)} ${done}, ${number(wrong)} not · `,
    element("b", `at most ${atMost(sample.bound)} wrong`),
    element("span.quiet", ` (95% sure; ${atMost(sample.tolerance)} allowed)`),
  );
  const skip = button("", singleClick(skipShown), "Skip");
  const split = (selector) => button(selector, () => offerSplit(sample), "Split");
  const others = anchor(address("list", sample.group), "The group's open rows");
  return {
    sampling: [meter(answers / (answers + needed || 1)), bound, element("span", `${number(needed)} to go`), skip, split("")],
    failing: [bound, element("span.note", "Too many are wrong for one decision."), skip, split(".primary")],
    offered: [bound, button(".primary", offerRest, `${verb} the other ${number(rest)} `, element("kbd", "s"))],
    decided: [bound, element("span", `${number(rest)} were ${done} on it.`), button("", offerTakingBack, "Take them back"), others],
    exhausted: [element("span", "Every row of this sample is answered."), others],
    given_up: [bound, element("span", "It was given up."), split(""), others],
    taken_back: [element("span", "Its decision was taken back, except where it had been written or decided again."), others],
  }[state];
}

function stepSample(step, message) {
  const { id, shown_id: row } = queue.sample;
  return recording(async () => {
    await takeInSample(await write("sample", { sample: id, step, row }));
    steps.push(step === "decide_rest" ? { sample: id } : {});
    moveTo(view.rows.length);
    say(message);
  });
}

function skipShown() {
  const run = () => stepSample("skip", "Counted as the ledger has it: an undecided row is wrong.");
  return view.rows.find((row) => row.id === queue.sample.shown_id)?.decision ? run() : warnOfWrong(run);
}

// The bound holds only if a wrong row stays counted, so a slip has to be caught before it is recorded.
function warnOfWrong(run) {
  const { state, answers_needed: needed, answers_needed_if_wrong: then } = queue.sample;
  if (state === "failing") return run();
  const text =
    "The sample counts this row as wrong for good, even if you take the answer back. " +
    `It then needs ${counted(then, "more right answer")} instead of ${number(needed)}.`;
  openDialog("Is this row wrong?", element("p", text), { text: "It is wrong", run });
}

async function takeRestBack(id) {
  const { taken_back: count, left, why_left: why, ...sample } = await write("sample", { sample: id, step: "take_back" });
  const step = steps.findIndex((each) => each.sample === id);
  if (step >= 0) steps.splice(step, 1);
  if (queue.sample?.id === id) await takeInSample(sample);
  else await route();
  say(prose(`${number(count)} taken back.${left ? ` Each of ${number(left)} more stays, as ${why}.` : ""}`));
}

function offerRest() {
  const { accept, rest, most_wrong_in_rest: wrong, answers } = queue.sample;
  const verb = accept ? "Accept" : "Reject";
  const text = `By your ${counted(answers, "answer")}, it is 95% sure that at most ${number(wrong)} of them are wrong. The ledger keeps the sample with each.`;
  const run = () => stepSample("decide_rest", `The rest is ${verb.toLowerCase()}ed. Press h for what comes next.`);
  openDialog(`${verb} the other ${number(rest)}?`, element("p", text), { text: `${verb} them`, run });
}

function offerTakingBack() {
  const text = "They wait for a decision again, unless they were applied or decided again since. Your own answers stand.";
  const run = () => recording(() => takeRestBack(queue.sample.id));
  openDialog(`Take ${number(queue.sample.rest)} back?`, element("p", text), { text: "Take them back", run });
}

// Choosing a part gives an open sample up, which frees its rows for the parts' own samples.
function offerSplit(sample) {
  const { group } = queue;
  const list = scrolled();
  const choose = (event) => {
    const target = event.target.closest("a");
    if (!target) return;
    event.preventDefault();
    byId("dialog").close();
    recording(async () => {
      if (isSampling()) await write("sample", { sample: sample.id, step: "give_up" });
      location.hash = target.hash;
    });
  };
  const facets = Object.entries(FACETS).filter(([by]) => (by === "score" ? !ACTION_KINDS.includes(group.kind) : !group[by]));
  const buttons = facets.map(([by, title]) =>
    button("", async ({ target }) => {
      for (const each of buttons) each.setAttribute("aria-pressed", each === target);
      const show = ({ groups }) => fill(list, groups.map(groupEntry));
      await read("parts", { ...group, by }).then(show, (refusal) => fill(list, refusal.message));
    }, title),
  );
  openDialog("Split the group", [
    element("p", "A part may be uniform where the whole is not.", isSampling() && " Choosing one gives this sample up; its answers stand."),
    element("p.facets", buttons),
    Object.assign(list, { onclick: choose }),
  ]);
  buttons[0]?.click();
}
