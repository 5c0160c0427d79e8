// Finding a business.

function hitEntry(hit) {
  const town = hit.city && !hit.address?.includes(hit.city) && hit.city;
  const place = hit.address || town ? [hit.address, town] : hit.regions;
  const details = [...place, hit.phone, hit.email, hit.website].filter(Boolean);
  const remark = details.map((detail, index) => [index > 0 && " · ", element("bdi", detail)]);
  const figure = hit.noco_record_id ? `Lead ${hit.noco_record_id}` : "Map entry";
  return entry(address("story", { text: hit.subject }), element("bdi", hit.name || "(no name)"), figure, remark, hit.standing);
}

async function showFound({ text = "" }, isCurrent) {
  byId("search").value = text;
  const { hits, has_more: hasMore } = await read("find", { text });
  if (!isCurrent()) return;
  const [title, note] = hasMore
    ? ["Many businesses match", "These fit best. Add a street or a town to narrow them down."]
    : hits.length
      ? [counted(hits.length, "business matches", "businesses match"), hits.length > 1 && "The best fit comes first."]
      : ["Nothing matches", "Try fewer words, or a part of the name. A new lead can be found after the next `osmleads load noco`."];
  const hint = "Search by a name with its street or town, a phone, an email, a site, “lead 3”, or a link to NocoDB or OpenStreetMap.";
  showSheet(text, ".narrow", [element("p.quiet", hint), card("", title, note, hits.map(hitEntry))]);
}
