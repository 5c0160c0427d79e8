// One answer for all the undecided rows that a list has loaded.

// Suspicious rows are decided together only in their own group.
const isInBulk = (row) => !isSuspicious(row) || queue.group?.purpose === "suspicious" || row.pattern === queue.group?.pattern;
const bulkRows = () => undecidedOf(view.rows).filter(isInBulk).slice(0, facts.mostRows);

// Only a person can choose between rivals, unless one alone is suggested.
function uncontested(rows) {
  const mapping = rows.filter((row) => row.pair?.maps);
  const isInTheWay = (row) => (other) =>
    other !== row && (other.lead === row.lead || other.object === row.object) && (other.pair.suggested || !row.pair.suggested);
  const isContested = (row) => row.pair?.maps && ((row.kind === "collision" && !row.pair.suggested) || mapping.some(isInTheWay(row)));
  return rows.filter((row) => !obstacle(row, ACCEPTED) && !isContested(row));
}

function rowsToAnswer(answer, onlySuggested) {
  if (answer === REJECTED) return bulkRows();
  return queue.group?.kind === "delete" ? [] : uncontested(bulkRows()).filter((row) => !onlySuggested || row.pair?.suggested);
}

function drawBulkButtons() {
  const draw = (id, key, text, rows) => {
    fill(byId(id), `${text(number(rows.length))} `, element("kbd", key));
    return Object.assign(byId(id), { disabled: !rows.length });
  };
  const [suggested, all] = [true, false].map((onlySuggested) => rowsToAnswer(ACCEPTED, onlySuggested));
  draw("accept-suggested", "S", (count) => `Yes to the ${count} suggested`, suggested).hidden = !suggested.length;
  draw("accept-all", "A", (count) => `Yes to ${count}`, all).hidden = queue.group?.kind === "delete" || (all.length > 0 && all.length === suggested.length);
  draw("reject-all", "R", (count) => `No to ${count}`, rowsToAnswer(REJECTED));
}

function decideAll(answer, onlySuggested = false) {
  if (byId("tools").hidden) return say("The rows of this list are decided one at a time.");
  if (answer === ACCEPTED && queue.group.kind === "delete") return say("Deletes are approved one at a time.");
  const rows = rowsToAnswer(answer, onlySuggested);
  if (!rows.length) return say(onlySuggested ? "No undecided row of this list is suggested." : "Every row of this list is decided, or has a rival.");
  const [word, left] = [answer === ACCEPTED ? "yes" : "no", undecidedOf(view.rows).length - rows.length];
  const seen = rows.map((row) => row.seen).join();
  const run = () =>
    recording(async () => {
      if (rows.map((row) => row.seen).join() !== seen) throw new Refusal("A colleague has just decided one of them, so nothing was recorded.");
      await decideRows(rows, answer);
      // The other sides of a collision are open still.
      await quietly(answer === REJECTED && queue.group.kind === "collision" ? renewList() : readOn(true));
      say(`Recorded ${word} for ${counted(rows.length, "row")}.`);
      drawQueue();
      moveTo(Math.max(view.place, view.rows.findIndex((row) => row.isOpen)));
    });
  const line = (row) => [[element("bdi", row.title), row.pair && ` (lead ${row.lead})`], row.pair && element("bdi", row.pair.fields[0]), answerOf(row, answer).label].filter(Boolean);
  const text = ["Each gets the answer beside it, whether you have read it or not.", left > 0 && ` ${counted(left, "other stays", "others stay")} open.`];
  const heads = rows[0].pair ? ["Lead", "On the map", "Answer"] : ["Lead", "Answer"];
  openDialog(`Say ${word} to ${counted(rows.length, "row")}?`, [element("p", text), scrolled(table(heads, rows.map(line)))], { text: `Say ${word}`, run });
}
