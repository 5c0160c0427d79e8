// Finding a business.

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
