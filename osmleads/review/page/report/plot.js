// Where the changes fall: one dot a row, on the region's boundary.

const PLOTTED = ["create", "refresh", "candidate", "restore", "delete"];

function plotCard() {
  const rows = []
    .concat(...PLOTTED.map((name) => tabs[name].rows))
    .filter((row) => row.lat !== null && row.lon !== null);
  if (!rows.length) return null;
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", "A dot for each change and question");
  let view;
  new ResizeObserver(() => canvas.clientWidth && drawPlot(canvas, rows, (view = fit(canvas, rows)))).observe(
    canvas,
  );
  const rowAt = ({ offsetX, offsetY }) => {
    let [nearest, least] = [null, 8];
    for (const row of rows) {
      const away = Math.hypot(view.x(row.lon) - offsetX, view.y(row.lat) - offsetY);
      if (away <= least) [nearest, least] = [row, away];
    }
    return nearest;
  };
  canvas.onmousemove = (event) => {
    const row = rowAt(event);
    canvas.title = row ? visible(`${row.kind}: ${row.name ?? ""}`) : "";
    canvas.classList.toggle("pointing", Boolean(row));
  };
  canvas.onclick = (event) => rowAt(event) && showRow(rowAt(event));
  const key = PLOTTED.filter((name) => tabs[name].rows.length).map((name) =>
    element("span", element(`i.${name}`), TITLES[name].toLowerCase()),
  );
  const note = "A cluster of deletes can be a fault in the map. Click a dot to open it.";
  return card(".plot", "Where changes fall", note, element("div.canvas", canvas), element("p.legend", key));
}

function fit(canvas, rows) {
  const extreme = (pick, value) => rows.reduce((found, row) => pick(found, value(row)), value(rows[0]));
  const range = (value) => [extreme(Math.min, value), extreme(Math.max, value)];
  const width = ([low, high]) => high - low;
  // A region that crosses the date line is narrower when longitudes run from 0 to 360.
  const eastward = (lon) => (lon + 360) % 360;
  const isAcross = width(range((row) => eastward(row.lon))) < width(range((row) => row.lon)) - 1;
  const unwrap = isAcross ? eastward : (lon) => lon;
  const [west, east] = range((row) => unwrap(row.lon));
  const [south, north] = range((row) => row.lat);
  const squeeze = Math.cos((((south + north) / 2) * Math.PI) / 180);
  const scale = Math.min(
    (canvas.clientWidth - 40) / Math.max((east - west) * squeeze, 0.005),
    (canvas.clientHeight - 40) / Math.max(north - south, 0.005),
  );
  return {
    scale,
    x: (lon) => canvas.clientWidth / 2 + (unwrap(lon) - (west + east) / 2) * squeeze * scale,
    y: (lat) => canvas.clientHeight / 2 - (lat - (south + north) / 2) * scale,
  };
}

function drawPlot(canvas, rows, view) {
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  // Drawn in memory: a hundred thousand dots are slow as commands to the graphics card.
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.beginPath();
  for (const ring of facts.boundary ?? []) {
    ring.forEach(([lon, lat], place) => pen[place ? "lineTo" : "moveTo"](view.x(lon), view.y(lat)));
    pen.closePath();
  }
  pen.fillStyle = colour("ground");
  pen.strokeStyle = colour("line");
  pen.fill("evenodd");
  pen.stroke();
  pen.globalAlpha = 0.8;
  for (const name of PLOTTED) {
    pen.fillStyle = colour(name);
    const radius = (rows.length > 5000 ? 1.5 : 3.5) + (name === "delete" ? 1.5 : 0);
    const drawn = new Set();
    for (const row of rows) {
      if (tabOf(row).name !== name) continue;
      const x = view.x(row.lon);
      const y = view.y(row.lat);
      const spot = (x >> 1) * 4096 + (y >> 1);
      if (drawn.has(spot)) continue;
      drawn.add(spot);
      if (radius < 2) {
        pen.fillRect(x - 1, y - 1, 2, 2);
      } else {
        pen.beginPath();
        pen.arc(x, y, radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }
  const metres = 10 ** Math.floor(Math.log10((200 / view.scale) * METRES_A_DEGREE));
  pen.fillStyle = colour("quiet");
  pen.font = "11px sans-serif";
  pen.fillRect(10, 26, (metres / METRES_A_DEGREE) * view.scale, 2);
  pen.fillText(metresText(metres), 10, 20);
}
