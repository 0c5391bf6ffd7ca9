// This script draws the map from above: it places the camera, and draws all that moves.

const TRAIL_SECONDS = 12;
const MARK_SECONDS = 8; // how long the place of a kill or a death is marked
const VIEW_CONE = (85 * Math.PI) / 180;
const MARGIN = 40;
const LABELLED_SCALE = 0.075; // pixels a unit; on a smaller map the items' labels would hide one another
const FOLLOW_SPAN = 1800; // units across the view's shorter side when following

const radians = (degrees) => (degrees * Math.PI) / 180;
const between = (from, to, share) => from.map((value, axis) => value + (to[axis] - value) * share);
const turned = (from, to, share) => from + (((to - from + 540) % 360) - 180) * share;

class MapView {
  follow = false;
  showGraph = false;
  #zoom = 1;
  #pan = [0, 0];
  #camera = null;
  #pointers = new Map(); // the latest event of each finger or mouse that is down
  #ground = document.createElement("canvas");
  #groundKey = [];

  constructor(canvas, match, changed) {
    Object.assign(this, { canvas, match, changed });
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-clamp(event.deltaY, -100, 100) / 500));
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
    };
    canvas.onpointermove = (event) => this.#pointers.has(event.pointerId) && this.#camera && this.#drag(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
    canvas.ondblclick = () => this.recentre();
  }

  /** Pans or zooms. Two fingers zoom; one pans only once the map is zoomed in, and until then scrolls the page. */
  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find((each) => each !== event);
    const apart = ({ x, y }) => Math.max(Math.hypot(x - other.x, y - other.y), 1);
    if (other) return this.zoomBy(apart(event) / apart(before));
    if (event.pointerType === "touch" && this.#zoom <= 1) return;
    const { scale, reach } = this.#camera;
    const moved = [event.x - before.x, event.y - before.y];
    this.#pan = this.#pan.map((value, axis) => clamp(value - moved[axis] / scale, -reach[axis], reach[axis]));
    this.changed();
  }

  zoomBy(factor) {
    this.#zoom = clamp(this.#zoom * factor, 0.4, 16);
    this.canvas.classList.toggle("zoomed", this.#zoom > 1);
    this.changed();
  }

  recentre() {
    [this.#zoom, this.#pan] = [1, [0, 0]];
    this.zoomBy(1);
  }

  /** Shows the moment `time`, which lies from frame `index` up to the next. */
  draw(index, time) {
    const { frames } = this.match;
    const frame = frames[index];
    const next = frames[index + 1]?.continues ? frames[index + 1] : frame;
    const share = next.time > frame.time ? (time - frame.time) / (next.time - frame.time) : 0;
    const here = between(frame.place, next.place, share);
    const yaw = radians(turned(frame.yaw, next.yaw, share));
    const camera = (this.#camera = this.#placeCamera(frame.scene, here));
    const ctx = fitCanvas(this.canvas);
    const players = frame.players.map(([place, heading, name, , firing, target, team]) => {
      const later = next.players.find((other) => other[2] === name && canRun(frame, next, place, other[0]));
      const at = later ? between(place, later[0], share) : place;
      const style = colour(team || "enemy");
      return { at, yaw: radians(later ? turned(heading, later[1], share) : heading), name, firing, target, style };
    });
    const target = players.find((player) => player.target);

    this.#drawGround(ctx, camera, frame);
    drawItems(ctx, camera, frame);
    drawBases(ctx, camera, frame.scene);
    drawTrail(ctx, camera, frames, index, here);
    drawCone(ctx, camera, here, yaw);
    if (frame.goal) drawRay(ctx, camera, here, frame.goal, colour("self") + "70", 1, [2, 4]);
    if (frame.trace) drawTrace(ctx, camera, frame.trace, colour(OTHER_TEAM[frame.team] ?? "enemy"));
    if (frame.expects) drawExpected(ctx, camera, frame);
    drawTimers(ctx, camera, frame.timers, time);
    for (const player of players.filter((each) => each.firing)) {
      drawRay(ctx, camera, player.at, ahead(player.at, player.yaw, 320), player.style, 1.6, [7, 5]);
    }
    if (frame.firing || frame.aimed_at) {
      const [width, dashes] = frame.dealt ? [2.6, []] : [1.3, [7, 5]];
      const end = frame.aimed_at ?? target?.at ?? ahead(here, yaw, 320);
      drawRay(ctx, camera, here, end, colour("weapon"), width, dashes);
    }
    const ownNameAt = placeName(ctx, camera, here, frame.name, target?.at[1] < here[1] ? 1 : -1);
    drawUnseen(ctx, camera, frame, next, share, here);
    drawProjectiles(ctx, camera, frame.projectiles, Math.min(time - frame.time, 0.25));
    for (const { at, yaw: heading, name, style } of players) {
      const label = name + storeyMark(at, here);
      drawBody(ctx, camera, at, heading, style, label, placeName(ctx, camera, at, label, at[1] > here[1] ? 1 : -1));
    }
    const own = colour(frame.team || "self");
    drawBody(ctx, camera, here, yaw, own, frame.name, ownNameAt, frame.health);
    if (frame.team) drawDisc(ctx, ...camera.point(here), 3.5, colour("text"));
    if (frame.aimed_at) drawCrosshairs(ctx, ...camera.point(frame.aimed_at));
    drawFlags(ctx, camera, frame, [{ name: frame.name, at: here }, ...players]);
    if (frame.taken) drawDamage(ctx, camera, here, frame.taken, colour("enemy"));
    if (frame.dealt && target) drawDamage(ctx, camera, target.at, frame.dealt, colour("weapon"));
    drawKillsAndDeaths(ctx, camera, frames, index, time);
    drawOwnMarks(ctx, camera, frame.marks);
  }

  /** Returns the camera, whose `point` turns a place into pixels. `scale` is in pixels a unit. */
  #placeCamera({ bounds: { low, high } }, here) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const margin = Math.min(MARGIN, 0.12 * Math.min(width, height));
    const room = (side, axis) => Math.max(side - 2 * margin, 1) / Math.max(high[axis] - low[axis], 1000);
    const fitted = this.follow ? Math.min(width, height) / FOLLOW_SPAN : Math.min(room(width, 0), room(height, 1));
    const scale = fitted * this.#zoom;
    const centre = this.follow ? here : between(low, high, 0.5);
    const left = width / 2 - (centre[0] + this.#pan[0]) * scale;
    const top = height / 2 - (centre[1] + this.#pan[1]) * scale;
    const reach = high.map((value, axis) => (value - low[axis]) / 2); // how far the map can be dragged
    const point = ([x, y]) => [left + x * scale, top + y * scale];
    return { scale, left, top, reach, point, labelled: scale > LABELLED_SCALE, names: [] };
  }

  /** Draws the ground from an image, which is redrawn only when the camera or the bot's storey has changed. */
  #drawGround(ctx, camera, { scene, place }) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const ceiling = scene.storeys.findLast((z) => z <= place[2] + OVERHEAD) ?? -Infinity;
    const key = [scene, camera.scale, camera.left, camera.top, width, height, ceiling, this.showGraph];
    if (key.some((part, k) => part !== this.#groundKey[k])) {
      this.#groundKey = key;
      drawGround(fitCanvas(this.#ground, this.canvas), camera, scene, ceiling, this.showGraph);
    }
    ctx.drawImage(this.#ground, 0, 0, width, height);
  }
}

const ahead = ([x, y], yaw, length) => [x + length * Math.cos(yaw), y + length * Math.sin(yaw)];

function storeyMark(place, here) {
  const rise = place[2] - here[2];
  return Math.abs(rise) < OVERHEAD ? "" : rise > 0 ? " \u2191" : " \u2193";
}

const SYMBOLS = Object.fromEntries(
  Object.entries({
    weapon: "M0-7 7 0 0 7-7 0Z",
    ammo: "M0-3.5 3.5 0 0 3.5-3.5 0Z",
    health: "M-1.7-5h3.4v3.3h3.3v3.4h-3.3v3.3h-3.4v-3.3h-3.3v-3.4h3.3Z",
    armour: "M-5-5.5h10v5.5q0 4-5 6.5q-5-2.5-5-6.5Z",
    amplifier: "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0Z",
    adrenaline: "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0Z",
  }).map(([kind, outline]) => [kind, new Path2D(outline)]),
);

/** Draws the items. One on another storey than the bot's is hollow, and one over another is shifted up and right. */
function drawItems(ctx, camera, { scene, gone, loose, place: here }) {
  const taken = new Set(gone);
  [...scene.items, ...loose].forEach(([place, kind, label], number) => {
    const [x, y] = camera.point(place);
    const shift = scene.stacked[number] ? 11 : 0;
    const mark = storeyMark(place, here);
    ctx.save();
    ctx.translate(x + shift, y - shift);
    const style = colour(kind);
    Object.assign(ctx, { globalAlpha: taken.has(number) ? 0.22 : 0.92, fillStyle: style, strokeStyle: style });
    ctx.lineWidth = 1.3;
    ctx[mark ? "stroke" : "fill"](SYMBOLS[kind]);
    ctx.globalAlpha = taken.has(number) ? 0.4 : 0.85;
    if (camera.labelled && kind === "weapon" && number < scene.items.length) {
      write(ctx, label + mark, 0, place[2] > scene.heights[0] + 2 * OVERHEAD ? -15 : 16, style, 10);
    }
    ctx.restore();
  });
}

/** Draws the bot's latest path, in the colours of its behaviours. */
function drawTrail(ctx, camera, frames, index, here) {
  Object.assign(ctx, { lineWidth: 3, lineCap: "butt" });
  for (let k = index, to = here; k >= 0; to = frames[k--].place) {
    const age = (frames[index].time - frames[k].time) / TRAIL_SECONDS;
    if (age >= 1) break;
    Object.assign(ctx, { globalAlpha: 1 - age ** 2, strokeStyle: behaviourColour(frames[k]) });
    ctx.setLineDash(frames[k].behaviour ? [] : [2, 4]);
    ctx.beginPath();
    traceLine(ctx, camera, frames[k].place, to);
    ctx.stroke();
    if (!frames[k].continues) break;
  }
  ctx.setLineDash([]);
  ctx.globalAlpha = 1;
}

function drawCone(ctx, camera, here, yaw) {
  const [x, y] = camera.point(here);
  const reach = 620 * camera.scale;
  const glow = ctx.createRadialGradient(x, y, 0, x, y, reach);
  glow.addColorStop(0, colour("self") + "48");
  glow.addColorStop(1, colour("self") + "00");
  ctx.fillStyle = glow;
  ctx.beginPath();
  ctx.moveTo(x, y);
  ctx.arc(x, y, reach, yaw - VIEW_CONE / 2, yaw + VIEW_CONE / 2);
  ctx.fill();
}

function drawRay(ctx, camera, from, to, style, width, dashes) {
  Object.assign(ctx, { strokeStyle: style, lineWidth: width });
  ctx.setLineDash(dashes);
  ctx.beginPath();
  traceLine(ctx, camera, from, to);
  ctx.stroke();
  ctx.setLineDash([]);
}

function drawDisc(ctx, x, y, radius, style) {
  ctx.fillStyle = style;
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  ctx.fill();
}

function drawTrace(ctx, camera, place, style) {
  Object.assign(ctx, { strokeStyle: style, lineWidth: 1.5 });
  ctx.setLineDash([3, 3]);
  ctx.beginPath();
  ctx.arc(...camera.point(place), 9, 0, 2 * Math.PI);
  ctx.stroke();
  ctx.setLineDash([]);
}

/** Draws crosshairs where the bot aimed a shot itself. */
function drawCrosshairs(ctx, x, y) {
  const shape = new Path2D(`M${x - 10} ${y}h7m6 0h7M${x} ${y - 10}v7m0 6v7M${x + 6} ${y}a6 6 0 1 0 0 .01`);
  for (const [strokeStyle, lineWidth] of [[colour("void"), 3.5], [colour("text"), 1.4]]) {
    Object.assign(ctx, { strokeStyle, lineWidth });
    ctx.stroke(shape);
  }
}

/** Marks where the bot expects a hidden enemy to appear, and names the recalled episode. */
function drawExpected(ctx, camera, { expects, episode }) {
  const [x, y] = camera.point(expects);
  write(ctx, "?", x, y, colour("enemy"), 18);
  if (episode !== null) write(ctx, `episode ${episode}`, x, y + 17, colour("enemy"), 10);
}

/** Writes, beside each item that is gone, the seconds until the bot expects it back. */
function drawTimers(ctx, camera, timers, time) {
  for (const [place, due] of timers.filter(([, due]) => due > time)) {
    const [x, y] = camera.point(place);
    write(ctx, `${Math.ceil(due - time)} s`, x + 21, y, colour("text"), 10);
  }
}

function drawProjectiles(ctx, camera, projectiles, seconds) {
  for (const [[x, y], vx, vy] of projectiles) {
    const flown = (time) => [x + vx * time, y + vy * time];
    drawRay(ctx, camera, flown(seconds - 0.06), flown(seconds), "#ffe9b870", 2, []);
    drawDisc(ctx, ...camera.point(flown(seconds)), 2.8, "#fff3d6");
  }
}

const bodyRadius = (camera) => Math.max(25 * camera.scale, 7);

/**
 * Returns the y in pixels for a player's name, and reserves that spot. The name goes below the body if `side` is 1 and
 * above it if -1, unless another name is there already.
 */
function placeName(ctx, camera, place, name, side) {
  const [x, y] = camera.point(place);
  ctx.font = "12px system-ui, sans-serif";
  const half = ctx.measureText(name).width / 2;
  const spots = [14, 28, 42].flatMap((gap) => [side, -side].map((sign) => y + sign * (bodyRadius(camera) + gap)));
  const isFree = (at) =>
    camera.names.every((other) => Math.abs(other.at - at) > 13 || Math.abs(other.x - x) > half + other.half);
  const at = spots.find(isFree) ?? spots[0];
  camera.names.push({ x, at, half });
  return at;
}

/** Draws a player with its name at the y `nameAt`, and with a bar for its `health` if that is known. */
function drawBody(ctx, camera, place, yaw, style, name, nameAt, health) {
  const [x, y] = camera.point(place);
  const radius = bodyRadius(camera);
  drawDisc(ctx, x, y, radius + 2, colour("void"));
  drawDisc(ctx, x, y, radius, style);
  ctx.beginPath();
  for (const [turn, length] of [[-0.75, radius], [0, radius + 8], [0.75, radius]]) {
    ctx.lineTo(...ahead([x, y], yaw + turn, length));
  }
  ctx.fill();
  write(ctx, name, x, nameAt, style, 12);
  if (health !== undefined) {
    const side = Math.sign(nameAt - y);
    ctx.fillStyle = colour("void");
    ctx.fillRect(x - 16, nameAt + side * 12 - 2.5, 32, 5);
    ctx.fillStyle = colour(health < LOW_HEALTH ? "enemy" : "health");
    ctx.fillRect(x - 15, nameAt + side * 12 - 1.5, 30 * clamp(health / 100, 0, 1), 3);
  }
}

/** Draws, faintly, where the players are whom the bot cannot see. */
function drawUnseen(ctx, camera, frame, next, share, here) {
  ctx.globalAlpha = 0.6;
  for (const [place, yaw, name] of frame.others) {
    if (frame.players.some((seen) => seen[2] === name)) continue;
    const later = next.others.find((other) => other[2] === name && canRun(frame, next, place, other[0]));
    const at = later ? between(place, later[0], share) : place;
    const label = `${name} (unseen)${storeyMark(at, here)}`;
    drawBody(ctx, camera, at, radians(yaw), colour("enemy"), label, placeName(ctx, camera, at, label, 1));
  }
  ctx.globalAlpha = 1;
}

/** Draws what the bot itself has drawn with `tick.draw`. */
function drawOwnMarks(ctx, camera, { shown, left_out: leftOut }) {
  for (const [kind, places, given, text] of shown) {
    const style = CSS.supports("color", given) ? given : "white";
    const [x, y] = camera.point(places[0]);
    if (kind === "line") drawRay(ctx, camera, places[0], places.at(-1), style, 1.6, []);
    else if (kind === "point") drawDisc(ctx, x, y, 4, style);
    else write(ctx, text, x, y - 12, style, 12);
  }
  const warning = `${leftOut} of the bot's marks are left out`;
  if (leftOut) write(ctx, warning, ctx.canvas.clientWidth / 2, 14, colour("enemy"), 12);
}

function drawDamage(ctx, camera, place, damage, style) {
  const [x, y] = camera.point(place);
  write(ctx, `\u2212${damage}`, x + 34, y, style, 15);
}

function drawKillsAndDeaths(ctx, camera, frames, index, time) {
  for (let k = index; frames[k]?.scene === frames[index].scene && time - frames[k].time < MARK_SECONDS; k--) {
    const frame = frames[k];
    ctx.globalAlpha = 1 - (time - frame.time) / MARK_SECONDS;
    const victim = frame.won && (frame.players.find((player) => player[5])?.[0] ?? frame.trace);
    if (victim) drawCross(ctx, ...camera.point(victim), colour("kill"));
    if (frame.lost) drawCross(ctx, ...camera.point(frame.place), colour("death"));
  }
  ctx.globalAlpha = 1;
}

function drawCross(ctx, x, y, style) {
  Object.assign(ctx, { strokeStyle: style, lineWidth: 3 });
  ctx.stroke(new Path2D(`M${x - 9} ${y - 9}l18 18m0-18l-18 18`));
}
