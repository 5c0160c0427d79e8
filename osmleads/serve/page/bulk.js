// One answer for all the undecided rows that a list has loaded.

// Suspicious rows are decided together only in their own group.
const isInBulk = (row) => !isSuspicious(row) || queue.group?.purpose === "suspicious" || row.pattern === queue.group?.pattern;
// A guest was only shown here, and belongs to another list.
const bulkRows = () => undecidedOf(view.rows).filter((row) => isInBulk(row) && !queue.guests.has(row)).slice(0, facts.mostRows);

// Only a person can choose between rivals, unless one alone is suggested.
function uncontested(rows) {
  const mapping = rows.filter((row) => row.pair?.maps);
  const isInTheWay = (row) => (other) =>
    other !== row && (other.lead === row.lead || other.object === row.object) && (other.pair.suggested || !row.pair.suggested);
  const isContested = (row) => row.pair?.maps && ((row.kind === "collision" && !row.pair.suggested) || mapping.some(isInTheWay(row)));
  return rows.filter((row) => !obstacle(row, ACCEPTED) && !isContested(row));
}

const isOneByOne = () => queue.group.kind === "delete" || queue.group.purpose === "unlikely";

function rowsToAnswer(answer, onlySuggested) {
  if (!queue.group || queue.group.kind === "unmatched") return [];
  if (answer === REJECTED) return bulkRows();
  return isOneByOne() ? [] : uncontested(bulkRows()).filter((row) => !onlySuggested || row.pair?.suggested);
}

// The words of the rows' own button, if they all have the same.
function labelFor(rows, answer) {
  const [first, ...others] = new Set(rows.map((row) => answerOf(row, answer).label));
  return others.length ? (answer === ACCEPTED ? "Yes" : "No") : first;
}

function drawBulkButtons() {
  const draw = (id, key, answer, rows, which = `All ${number(rows.length)}`) => {
    fill(byId(id), `${which}: ${labelFor(rows, answer)} `, element("kbd", key));
    byId(id).hidden = !rows.length;
  };
  const [suggested, all] = [true, false].map((onlySuggested) => rowsToAnswer(ACCEPTED, onlySuggested));
  draw("accept-suggested", "S", ACCEPTED, suggested, `The ${number(suggested.length)} suggested`);
  draw("accept-all", "A", ACCEPTED, all.length > suggested.length ? all : []);
  draw("reject-all", "R", REJECTED, rowsToAnswer(REJECTED));
}

function decideAll(answer, onlySuggested = false) {
  if (byId("tools").hidden) return say("The rows of this list are decided one at a time.");
  if (answer === ACCEPTED && isOneByOne()) return say("In this list a yes is given one row at a time.");
  const rows = rowsToAnswer(answer, onlySuggested);
  if (!rows.length) return say(onlySuggested ? "No undecided row of this list is suggested." : "Every row of this list is decided, or has a rival.");
  const [word, left] = [`“${labelFor(rows, answer)}”`, undecidedOf(view.rows).length - rows.length];
  const seen = rows.map((row) => row.seen).join();
  const run = () =>
    recording(async () => {
      if (rows.map((row) => row.seen).join() !== seen) throw new Refusal("A colleague has just decided one of them, so nothing was recorded.");
      await decideRows(rows, answer);
      // The other sides of a collision are open still.
      await quietly(queue.group.kind === "collision" ? renewList() : readOn(true));
      say(`Recorded ${word} for ${counted(rows.length, "row")}.`);
      drawQueue();
      moveTo(Math.max(view.place, view.rows.findIndex((row) => row.isOpen)));
    });
  const line = (row) => [[element("bdi", row.title), row.pair && ` (lead ${row.lead})`], row.pair && element("bdi", row.pair.fields[0]), answerOf(row, answer).label].filter(Boolean);
  const text = ["Each gets the answer beside it, whether you have read it or not.", left > 0 && ` ${counted(left, "other stays", "others stay")} open.`];
  const heads = rows[0].pair ? ["Lead", "On the map", "Answer"] : ["Lead", "Answer"];
  openDialog(`Answer ${counted(rows.length, "row")} with ${word}?`, [element("p", text), scrolled(table(heads, rows.map(line)))], { text: "Record it", run });
}
