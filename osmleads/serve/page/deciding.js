// Each decision goes to the ledger at once, and the page moves on when it is there.

const STEPS_KEPT = 100;
const TAKE_BACK = "take_back";
// An answer that comes sooner after the page has gone on is a doubled key, and nobody has read its row.
const LEAST_READING_MS = 500;
const ANSWER_KEYS = { accept: "a", reject: "r", replaced: "t" };

// For each act, its `rows` as it left them, or the `sample` whose rest it decided. They outlast a reload.
const steps = JSON.parse(sessionStorage.getItem("acts")) ?? [];
let recorded = 0;
let isRecording = false;
let wentOnAt = -Infinity;

function obstacle(row, answer) {
  if (row.lock) return row.lock;
  const other = answer === ACCEPTED && row.pair?.takenBy;
  return other ? `Lead ${other} follows this map entry already, so this lead cannot.` : null;
}

function answersOf(row) {
  if (row.lock) return element("p.note", prose(row.lock));
  const answer = (each) => {
    const { name, label } = each;
    const decide = singleClick(() => decideCurrent(name));
    const selector = { accept: ".yes", reject: ".no" }[name] ?? ".other";
    const title = element("b", label, element("kbd", ANSWER_KEYS[name]));
    const made = button(selector, decide, title, element("span", outcomeOf(row, each)));
    made.setAttribute("aria-pressed", row.decision === name);
    return Object.assign(made, { disabled: Boolean(obstacle(row, name)) });
  };
  const hindrance = row.decision !== ACCEPTED && answerOf(row, ACCEPTED) && obstacle(row, ACCEPTED);
  const reopen = row.decision && button(".reopen", singleClick(() => decideCurrent("")), "Make it undecided ", element("kbd", "c"));
  return [hindrance && element("p.note", hindrance), reopen, element("div.outcomes", row.answers.map(answer))];
}

// One act at a time: a key that is pressed meanwhile would decide a row that nobody has seen.
async function recording(act) {
  if (isRecording) return say("The last decision is still being recorded.");
  isRecording = true;
  recorded += 1;
  document.body.classList.add("waiting");
  notify("refusal");
  notify("renewed");
  try {
    await act();
  } catch (refusal) {
    refused(refusal);
    await quietly(watch());
  } finally {
    isRecording = false;
    document.body.classList.remove("waiting");
    sessionStorage.setItem("acts", JSON.stringify(steps.slice(-STEPS_KEPT)));
    byId("undo").disabled = !steps.length;
  }
}

const asSeen = (row, answer) => ({ table: row.pair ? "candidate" : "action", id: row.id, seen: row.seen, answer: answer || TAKE_BACK });

async function record(decisions) {
  const mine = queue;
  const result = await write("decisions", { decisions, sample: queue.sample?.id });
  const rows = takeIn(result);
  if (result.sample && mine === queue) await takeInSample(result.sample);
  // A winner settles its rivals, and taking it back opens them again.
  if (rows.some((row) => row.pair?.maps) && !byId("work").hidden) await quietly(watch());
  return rows;
}

async function decideRows(rows, answer) {
  const decided = await record(rows.map((row) => asSeen(row, answer)));
  steps.push({ rows: decided.map((row) => ({ key: row.key, decision: asSeen(row, "undo") })) });
}

function decideCurrent(answer) {
  const row = view.rows[view.place];
  if (!row) return;
  if (answer && performance.now() - wentOnAt < LEAST_READING_MS) return say("Too quick: this is the next row. Nothing was recorded for it.");
  const hindrance = obstacle(row, answer);
  if (hindrance) return say(hindrance);
  if (answer && !answerOf(row, answer)) return say("This row has no such answer.");
  if (answer === row.decision) return say(row.standing ? standingText(row) : "It is undecided.");
  const run = () =>
    recording(async () => {
      await decideRows([row], answer);
      say(answer ? [element("bdi", row.title), `: ${answerOf(row, answer).label}. Recorded.`] : takenBack(row));
      if (byId("work").hidden) return;
      // An answer to one side of a collision may leave another side open.
      const otherSide = answer && !queue.sample && view.rows[view.place] === row && competitorsOf(row).find((each) => each.isOpen);
      if (otherSide) showRow(otherSide);
      const goesOn = answer && view.rows[view.place] === row && nextOpenPlace() > 0;
      if (goesOn || otherSide) wentOnAt = performance.now();
      drawQueue();
      moveTo(goesOn ? nextOpenPlace() : view.place);
    });
  // A colleague's decision may have appeared a moment before the key was pressed.
  if (row.decision && row.standing.who !== facts.by) {
    return openDialog("Overrule this decision?", element("p", standingText(row)), { text: "Overrule it", run });
  }
  return answer && isSampling() && (answer === ACCEPTED) !== queue.sample.accept ? warnOfWrong(run) : run();
}

function takenBack(row) {
  const now = row.decision ? standingText(row) : "It is undecided again.";
  const cost = isSampling() && !row.decision && " The sample counts it as wrong until you answer it again.";
  return [element("bdi", row.title), ": taken back. ", now, cost];
}

// It sends what the act left behind as what was seen, so it never overturns a colleague's later decision.
// A step that is refused stays the last one, or the next press would reverse an unrelated act.
function undo() {
  if (!steps.length) return say("There is nothing to take back.");
  recording(async () => {
    const step = steps.at(-1);
    if (step.sample) return takeRestBack(step.sample);
    if (!step.rows) throw new Refusal("A skip cannot be taken back. To take an earlier answer back, go to its row and make it undecided.");
    const rows = await record(step.rows.map(({ decision }) => decision));
    steps.pop();
    for (const row of rows) {
      const earlier = steps.flatMap((each) => each.rows ?? []).findLast(({ key }) => key === row.key);
      if (earlier) Object.assign(earlier.decision, { id: row.id, seen: row.seen });
    }
    if (byId("work").hidden) await route();
    else if (rows.some((row) => row.isReplaced)) await renewList(rows[0]);
    else {
      if (rows.length === 1) showRow(rows[0]);
      drawQueue();
    }
    say(rows.length === 1 ? takenBack(rows[0]) : `${number(rows.length)} taken back.`);
  });
}
