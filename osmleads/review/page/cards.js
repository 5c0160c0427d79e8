// The cards of an overview.

const MOST_BARS = 8;

function card(selector, title, note, ...body) {
  return element(
    `section.card${selector}`,
    element("h2", title),
    note && element("p.quiet", prose(note)),
    body,
  );
}

function sized(selector, side, share, title = "") {
  const made = Object.assign(element(selector), { title });
  made.style[side] = `${100 * share}%`;
  return made;
}

function bars(entries, emptyText) {
  if (!entries.length) return element("p.quiet", emptyText);
  const most = Math.max(...entries.map(([, count]) => count));
  const lines = entries.map(([label, count]) =>
    element(
      "div.bar",
      element("span", prose(label)),
      element("div", sized("i", "width", count / most)),
      element("b", number(count)),
    ),
  );
  const rest = lines.slice(MOST_BARS);
  return [
    lines.slice(0, MOST_BARS),
    rest.length > 0 && element("details", element("summary", `${rest.length} more`), rest),
  ];
}

// Rounded down, so that 100% means all.
const percent = (part, whole) => `${Math.floor((1000 * part) / whole) / 10}%`;

function coverageCard({ osm_leads: leads, kept_current: kept, limits }) {
  if (!leads) return null;
  const limit = (each) =>
    element(
      "div.limit",
      element(
        "div.bar",
        element("span", each.reason),
        element("div", sized("i", "width", each.leads / limits[0].leads)),
        element("b", number(each.leads)),
      ),
      element("p.quiet", prose(each.remedy)),
    );
  const rest = limits.length ? " Why the others were not:" : "";
  const note = `At the last plan, ${number(kept)} of ${number(leads)} leads from OpenStreetMap were kept current.${rest}`;
  return card(".coverage", `Kept current: ${percent(kept, leads)}`, note, limits.map(limit));
}

// Each plan's counts. One that an earlier release made has none.
function newLeadsCard(counts) {
  const total = (name) => sum(counts.map((each) => each?.[name] ?? 0));
  const creates = total("creates");
  const line = (part) =>
    element(
      "div.bar",
      element("span", `With a ${part}`),
      element("div", sized("i", "width", total(`with_${part}`) / creates)),
      element("b", percent(total(`with_${part}`), creates)),
    );
  const note = `The last plan proposed ${number(creates)}. A contact is a phone, a site or an email.`;
  return creates > 0 && card(".new-leads", "New leads", note, ["contact", "city", "street"].map(line));
}

const scrolled = (content) => Object.assign(element("div.scrolled", content), { tabIndex: 0 });
