// This script draws what never moves: floors, the graph, lifts and pads. Higher ground is lighter.
// The game's axes are left-handed, so from above, x runs right and y down, as on a canvas.

const OVERHEAD = 130; // ground this far above the bot's centre is another storey, drawn in outline
const PATH_WIDTH = 130; // units; where only the graph is known, a band this wide along each link stands for the floor

function shade({ heights: [low, high] }, z) {
  const share = clamp((z - low) / Math.max(high - low, 400), 0, 1);
  return `hsl(${219 - 8 * share} ${27 - 3 * share}% ${16 + 19 * share}%)`;
}

function tracePolygon(ctx, camera, corners) {
  ctx.beginPath();
  for (const corner of corners) ctx.lineTo(...camera.point(corner));
  ctx.closePath();
}

function traceLine(ctx, camera, from, to) {
  ctx.moveTo(...camera.point(from));
  ctx.lineTo(...camera.point(to));
}

function write(ctx, text, x, y, fill, size = 11) {
  Object.assign(ctx, { font: `${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  Object.assign(ctx, { lineWidth: 3, lineJoin: "round", strokeStyle: "#0b0f16b0", fillStyle: fill });
  ctx.strokeText(text, x, y);
  ctx.fillText(text, x, y);
}

/** Draws the scene's ground. Whatever is higher than `ceiling` counts as overhead. */
function drawGround(ctx, camera, scene, ceiling, showGraph) {
  ctx.fillStyle = colour("kill zone"); // first, so that it shows only where there is no floor
  for (const [x0, x1, y0, y1] of scene.kill_zones) {
    ctx.fillRect(...camera.point([x0, y0]), (x1 - x0) * camera.scale, (y1 - y0) * camera.scale);
  }
  if (scene.floors.length) drawFloors(ctx, camera, scene, ceiling);
  else drawBands(ctx, camera, scene, ceiling);
  if (showGraph || !scene.floors.length) drawGraph(ctx, camera, scene, showGraph ? 0.45 : 0.16);
  for (const [place, kind] of scene.points) {
    if (!kind) continue;
    const [x, y] = camera.point(place);
    Object.assign(ctx, { strokeStyle: colour("muted"), lineWidth: 1.2 });
    ctx.beginPath();
    ctx.arc(x, y, 6, 0, 2 * Math.PI);
    ctx.stroke();
    if (camera.labelled) write(ctx, kind, x, y + 15, colour("muted"), 10);
  }
}

function drawFloors(ctx, camera, scene, ceiling) {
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
      ctx.fillStyle = ctx.strokeStyle = floorPaint(ctx, camera, scene, floor);
      ctx.lineWidth = 1; // hides the seams between cells
      tracePolygon(ctx, camera, floor.corners);
      ctx.fill();
      ctx.stroke();
    }
    strokeEdges(ctx, camera, storey, storey === overhead ? "#46566f" : "#6d82a3", []);
  }
  ctx.fillStyle = "#a9c4ee12";
  ctx.beginPath();
  for (const { corners } of overhead) corners.forEach((at, k) => ctx[k ? "lineTo" : "moveTo"](...camera.point(at)));
  ctx.fill();
  strokeEdges(ctx, camera, overhead, "#6d82a390", [4, 5]);
}

function floorPaint(ctx, camera, scene, { corners, foot, top }) {
  if (top[2] === foot[2]) return shade(scene, foot[2]);
  const reach = (corner) => Math.hypot(corner[0] - foot[0], corner[1] - foot[1]);
  const [uphill] = corners.filter((corner) => corner[2] === top[2]).sort((a, b) => reach(a) - reach(b));
  const slope = ctx.createLinearGradient(...camera.point(foot), ...camera.point(uphill));
  slope.addColorStop(0, shade(scene, foot[2]));
  slope.addColorStop(1, shade(scene, top[2]));
  return slope;
}

function strokeEdges(ctx, camera, floors, style, dashes) {
  Object.assign(ctx, { strokeStyle: style, lineWidth: 1.4 });
  ctx.setLineDash(dashes);
  ctx.beginPath();
  for (const { edges } of floors) for (const [x0, y0, x1, y1] of edges) traceLine(ctx, camera, [x0, y0], [x1, y1]);
  ctx.stroke();
  ctx.setLineDash([]);
}

function drawBands(ctx, camera, scene, ceiling) {
  const ends = scene.links.map((link) => link.map((point) => scene.points[point][0]));
  const walks = ends.filter(([a, b]) => Math.abs(a[2] - b[2]) < Math.hypot(a[0] - b[0], a[1] - b[1]));
  const storeys = [...Map.groupBy(walks, ([a, b]) => Math.round((a[2] + b[2]) / 80) * 40)];
  storeys.sort(([a], [b]) => (b > ceiling) - (a > ceiling) || a - b);
  Object.assign(ctx, { lineCap: "round", lineWidth: PATH_WIDTH * camera.scale });
  for (const [z, links] of storeys) {
    ctx.strokeStyle = shade(scene, z);
    ctx.beginPath();
    for (const [from, to] of links) traceLine(ctx, camera, from, to);
    ctx.stroke();
  }
  ctx.lineCap = "butt";
}

function drawGraph(ctx, camera, { points, links }, opacity) {
  const style = colour("muted");
  Object.assign(ctx, { strokeStyle: style, fillStyle: style, lineWidth: 0.7, globalAlpha: opacity });
  ctx.beginPath();
  for (const [from, to] of links) traceLine(ctx, camera, points[from][0], points[to][0]);
  ctx.stroke();
  ctx.globalAlpha = 2 * opacity;
  for (const [place] of points) ctx.fillRect(...camera.point(place).map((side) => side - 1.5), 3, 3);
  ctx.globalAlpha = 1;
}
