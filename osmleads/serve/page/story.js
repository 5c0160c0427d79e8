// A business's story.

async function showStory({ text }, isCurrent) {
  const story = await read("story", { text });
  if (!isCurrent()) return;
  const terms = (pairs) => element("dl.story", pairs.map(([term, lines]) => [element("dt", term), element("dd", [lines].flat().join("\n"))]));
  const line = (row) =>
    entry(address("about", { text, at: row.key }), [decisionMark(row), `${spaced(row.kind)}: ${row.pattern}`], row.status, gist(row), row.region);
  const rows = takeIn(story);
  const places = [story.lead && [leadLink(story.lead), " in NocoDB "], story.object && [objectLink(story.object), " in OSM"]];
  showSheet(story.name ?? text, ".narrow", [
    element("p.quiet", places),
    element(
      "div.stack",
      card("", "Today", "", element("p", story.headline), terms(story.sections)),
      rows.length > 0 && card("", "Its actions and candidates", "", rows.map(line)),
      story.timeline.length > 0 && card("", "History", "In UTC. An extract counts at the time of its data.", terms(story.timeline)),
    ),
  ]);
}
