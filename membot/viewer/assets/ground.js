// Draws what never moves: floors, the graph, lifts and pads. Higher ground is lighter.
// The game's axes are left-handed, so from above, x runs right and y down, as on a canvas.

const OVERHEAD = 130; // ground this far above the bot's centre is another storey, drawn in outline
const PATH_WIDTH = 130; // of the band that stands for the floor along a link, where only the graph is known

function shade({ heights: [low, high] }, z) {
  const share = clamp((z - low) / Math.max(high - low, 400), 0, 1);
  return `hsl(${219 - 8 * share} ${27 - 3 * share}% ${16 + 19 * share}%)`;
}

function tracePolygon(pen, lens, corners) {
  pen.beginPath();
  for (const corner of corners) pen.lineTo(...lens.point(corner));
  pen.closePath();
}

function traceLine(pen, lens, from, to) {
  pen.moveTo(...lens.point(from));
  pen.lineTo(...lens.point(to));
}

function write(pen, text, x, y, fill, size = 11) {
  Object.assign(pen, { font: `${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  Object.assign(pen, { lineWidth: 3, lineJoin: "round", strokeStyle: "#0b0f16b0", fillStyle: fill });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** `ceiling` is the height above which ground is overhead. */
function drawGround(pen, lens, scene, ceiling, showGraph) {
  pen.fillStyle = colour("kill zone"); // first, so that it shows only where there is no floor
  for (const [x0, x1, y0, y1] of scene.kill_zones) {
    pen.fillRect(...lens.point([x0, y0]), (x1 - x0) * lens.scale, (y1 - y0) * lens.scale);
  }
  if (scene.floors.length) drawFloors(pen, lens, scene, ceiling);
  else drawBands(pen, lens, scene, ceiling);
  if (showGraph || !scene.floors.length) drawGraph(pen, lens, scene, showGraph ? 0.45 : 0.16);
  for (const [place, kind] of scene.points) {
    if (!kind) continue;
    const [x, y] = lens.point(place);
    Object.assign(pen, { strokeStyle: colour("muted"), lineWidth: 1.2 });
    pen.beginPath();
    pen.arc(x, y, 6, 0, 2 * Math.PI);
    pen.stroke();
    if (lens.labelled) write(pen, kind, x, y + 15, colour("muted"), 10);
  }
}

function drawFloors(pen, lens, scene, ceiling) {
  const floors = scene.floors.map(([corners, edges]) => {
    const byHeight = [...corners].sort((a, b) => a[2] - b[2]);
    return { corners, edges, foot: byHeight[0], top: byHeight.at(-1) };
  });
  floors.sort((a, b) => a.foot[2] - b.foot[2]);
  const overhead = floors.filter((floor) => floor.foot[2] > ceiling);
  const below = floors.filter((floor) => floor.foot[2] <= ceiling);
  // What is overhead goes down first, so that it shows only where there is no floor beneath it.
  for (const storey of [overhead, ...Map.groupBy(below, (floor) => floor.foot[2]).values()]) {
    for (const floor of storey) {
      pen.fillStyle = pen.strokeStyle = floorPaint(pen, lens, scene, floor);
      pen.lineWidth = 1; // hides the seams between cells
      tracePolygon(pen, lens, floor.corners);
      pen.fill();
      pen.stroke();
    }
    strokeEdges(pen, lens, storey, storey === overhead ? "#46566f" : "#6d82a3", []);
  }
  pen.fillStyle = "#a9c4ee12";
  pen.beginPath();
  for (const { corners } of overhead) corners.forEach((at, k) => pen[k ? "lineTo" : "moveTo"](...lens.point(at)));
  pen.fill();
  strokeEdges(pen, lens, overhead, "#6d82a390", [4, 5]);
}

function floorPaint(pen, lens, scene, { corners, foot, top }) {
  if (top[2] === foot[2]) return shade(scene, foot[2]);
  const reach = (corner) => Math.hypot(corner[0] - foot[0], corner[1] - foot[1]);
  const [uphill] = corners.filter((corner) => corner[2] === top[2]).sort((a, b) => reach(a) - reach(b));
  const slope = pen.createLinearGradient(...lens.point(foot), ...lens.point(uphill));
  slope.addColorStop(0, shade(scene, foot[2]));
  slope.addColorStop(1, shade(scene, top[2]));
  return slope;
}

function strokeEdges(pen, lens, floors, style, dashes) {
  Object.assign(pen, { strokeStyle: style, lineWidth: 1.4 });
  pen.setLineDash(dashes);
  pen.beginPath();
  for (const { edges } of floors) for (const [x0, y0, x1, y1] of edges) traceLine(pen, lens, [x0, y0], [x1, y1]);
  pen.stroke();
  pen.setLineDash([]);
}

function drawBands(pen, lens, scene, ceiling) {
  const ends = scene.links.map((link) => link.map((point) => scene.points[point][0]));
  const walks = ends.filter(([a, b]) => Math.abs(a[2] - b[2]) < Math.hypot(a[0] - b[0], a[1] - b[1]));
  const storeys = [...Map.groupBy(walks, ([a, b]) => Math.round((a[2] + b[2]) / 80) * 40)];
  storeys.sort(([a], [b]) => (b > ceiling) - (a > ceiling) || a - b);
  Object.assign(pen, { lineCap: "round", lineWidth: PATH_WIDTH * lens.scale });
  for (const [z, links] of storeys) {
    pen.strokeStyle = shade(scene, z);
    pen.beginPath();
    for (const [from, to] of links) traceLine(pen, lens, from, to);
    pen.stroke();
  }
  pen.lineCap = "butt";
}

function drawGraph(pen, lens, { points, links }, opacity) {
  Object.assign(pen, { strokeStyle: colour("muted"), fillStyle: colour("muted"), lineWidth: 0.7, globalAlpha: opacity });
  pen.beginPath();
  for (const [from, to] of links) traceLine(pen, lens, points[from][0], points[to][0]);
  pen.stroke();
  pen.globalAlpha = 2 * opacity;
  for (const [place] of points) pen.fillRect(...lens.point(place).map((side) => side - 1.5), 3, 3);
  pen.globalAlpha = 1;
}
