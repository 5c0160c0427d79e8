// A few hundred metres around a row: its object, its lead and their neighbours. It needs no tiles.

const METRES_A_DEGREE = 111195;
const MAP = { width: 320, height: 220, leastRadius: 70, labels: 7, labelLength: 22 };

function drawn(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...nodes(children));
  return made;
}

// Metres east and north of the row's object.
function offsetFrom(row, [lat, lon]) {
  const east = ((lon - row.lon + 540) % 360) - 180;
  return [east * Math.cos((row.lat * Math.PI) / 180) * METRES_A_DEGREE, (lat - row.lat) * METRES_A_DEGREE];
}

const metresText = (metres) => (metres < 1000 ? `${Math.round(metres)} m` : `${number(Math.round(metres / 100) / 10)} km`);

function smallMap(row, neighbours) {
  if (row.lat === null || row.lon === null) return null;
  const leadAt = row.pair?.leadAt && offsetFrom(row, row.pair.leadAt);
  const apart = leadAt ? Math.hypot(...leadAt) : 0;
  const middle = leadAt ? leadAt.map((metres) => metres / 2) : [0, 0];
  const scale = MAP.height / 2 / Math.max(MAP.leastRadius, 0.7 * apart);
  const spot = ([east, north]) => [
    MAP.width / 2 + (east - middle[0]) * scale,
    MAP.height / 2 - (north - middle[1]) * scale,
  ];
  const [objectX, objectY] = spot([0, 0]);
  const [leadX, leadY] = spot(leadAt ?? [0, 0]);
  const inSight = neighbours
    .map(({ name, lat, lon }) => [name, ...spot(offsetFrom(row, [lat, lon]))])
    .filter(([, x, y]) => x > 4 && x < MAP.width - 4 && y > 10 && y < MAP.height - 24);
  const unit = 10 ** Math.floor(Math.log10(110 / scale));
  const metres = unit * [5, 2, 1].find((times) => times * unit * scale <= 110);
  const distance = leadAt ? `${metresText(apart)} apart` : row.pair && "The lead has no position";
  const picture = drawn(
    "svg",
    { viewBox: `0 0 ${MAP.width} ${MAP.height}`, role: "img", "aria-label": distance || "Its neighbours" },
    [1, 2].map((ring) => drawn("circle", { class: "ring", cx: objectX, cy: objectY, r: ring * metres * scale })),
    inSight.map(([name, cx, cy]) => drawn("circle", { class: "neighbour", cx, cy, r: 3 }, drawn("title", {}, name))),
    mapLabels(inSight, [objectX, objectY], [leadX, leadY]),
    leadAt && drawn("line", { class: "between", x1: leadX, y1: leadY, x2: objectX, y2: objectY }),
    leadAt && drawn("rect", { class: "lead", x: leadX - 8, y: leadY - 8, width: 16, height: 16, rx: 3 }),
    drawn("circle", { class: "object", cx: objectX, cy: objectY, r: 6 }),
    drawn("path", { class: "scale", d: `M10 ${MAP.height - 14}v4h${metres * scale}v-4` }),
    drawn("text", { x: 16 + metres * scale, y: MAP.height - 9 }, metresText(metres)),
  );
  const key = Object.entries({ lead: leadAt && "lead", object: "map entry", neighbour: inSight.length > 0 && "others" });
  const legend = key.map(([mark, name]) => name && element("span", element(`i.${mark}`), name));
  return element("figure.map", picture, element("figcaption.legend", legend, distance && element("b", distance)));
}

// The nearest neighbours get their names, as far as these cover nothing.
function mapLabels(neighbours, ...marks) {
  const taken = marks.map(([x, y]) => [x - 9, x + 9, y]);
  const labels = [];
  for (const [name, x, y] of neighbours) {
    const letters = [...(name ?? "")];
    const text = letters.length > MAP.labelLength ? `${letters.slice(0, MAP.labelLength - 1).join("")}…` : name;
    if (!text || labels.length === MAP.labels) continue;
    const width = 5.6 * text.length;
    const isFree = (left) =>
      left > 0 &&
      left + width < MAP.width &&
      taken.every(([from, to, at]) => left > to || left + width < from || Math.abs(at - y) > 13);
    const left = [x + 6, x - 6 - width].find(isFree);
    if (left === undefined) continue;
    taken.push([left, left + width, y]);
    const anchor = left > x ? { x: x + 6 } : { x: x - 6, "text-anchor": "end" };
    labels.push(drawn("text", { ...anchor, y: y + 3.5 }, text));
  }
  return labels;
}
