// Finding a business, and its story.

const STATES = { mapped: "mapped", unmapped: "not mapped", trashed: "in the trash", gone: "removed", no_lead: "has no lead" };

async function showFound({ text = "" }, isCurrent) {
  byId("search").value = text;
  const { hits, has_more: hasMore } = await read("find", { text });
  if (!isCurrent()) return;
  const line = (hit) => {
    const details = [hit.address ?? hit.city, hit.phone, hit.website, ...hit.regions].filter(Boolean);
    const remark = details.map((detail, place) => [place > 0 && " · ", element("bdi", detail)]);
    const id = hit.noco_record_id ? `lead ${hit.noco_record_id}` : hit.subject;
    return entry(address("story", { text: hit.subject }), element("bdi", hit.name || "(no name)"), id, remark, STATES[hit.state]);
  };
  const note = hasMore
    ? "These are the first; give more of it to narrow them down."
    : "Leads are searched as of the last `load noco`, and objects as of their region's last plan.";
  const title = hits.length ? counted(hits.length, "business", "businesses") : "Nothing matches";
  showSheet(text, ".narrow", [element("p.quiet", "A name, phone, site, lead id or OSM id"), card("", title, note, hits.map(line))]);
}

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
