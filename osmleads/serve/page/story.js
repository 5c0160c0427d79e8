// A business's story.

// The server sets users' own text between isolating marks. In the rest, another lead or map entry links to its story.
function told(text, own) {
  const linked = (piece, place) =>
    place % 2 && !own.includes(piece.toLowerCase()) ? anchor(address("story", { text: piece.replace(/^lead /i, "") }), piece) : prose(piece);
  return text
    .split(/\u2068(.*?)\u2069/s)
    .map((part, place) => (place % 2 ? element("bdi", part) : part.split(/\b((?:[Ll]ead |node\/|way\/|relation\/)\d+)\b/).map(linked)));
}

async function showStory({ text }, isCurrent) {
  const story = await read("story", { text });
  if (!isCurrent()) return;
  const own = [`lead ${story.lead}`, story.lead === null || story.follows ? story.object : null];
  const said = ([term, texts]) =>
    element("tr", Object.assign(element("th", term), { scope: "row" }), element("td", texts.map((each) => element("p", told(each, own)))));
  const terms = (pairs) => element("table.story", pairs.map(said));
  const line = (row) =>
    entry(address("about", { text, at: row.key }), [decisionMark(row), row.question], statusWords(row), element("span.gist", gist(row)), element("bdi", row.region));
  const rows = takeIn(story);
  const places = [story.is_in_table && [leadLink(story.lead), " in NocoDB"], story.object && [objectLink(story.object), " on the map"]];
  showSheet(story.name ?? text, ".narrow", [
    element("p.quiet", places.filter(Boolean).map((each, place) => [place > 0 && " · ", each])),
    element(
      "div.stack",
      element("section.card.answer", element("p", told(story.headline, own)), terms(story.answers)),
      rows.length > 0 && card("", "Its changes and questions", "", rows.map(line)),
      card("", "Details", "", terms(story.details)),
      story.timeline.length > 0 && card("", "History", "Oldest first. A monthly map counts on the day that it shows.", terms(story.timeline)),
    ),
  ]);
}
