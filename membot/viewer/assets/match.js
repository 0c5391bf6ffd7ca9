// This script holds the frames of a match, and the helpers that all parts of the page share.

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const SPARE_COLOURS = ["#f2e35c", "#ff8fd0", "#9be15d", "#d9b38c", "#f4f6fa", "#d1495b", "#2f8f83", "#7b61ff"];
const FASTEST = 1500; // units a second; a longer step between two frames is a teleport or a new life

const pageStyle = getComputedStyle(document.documentElement);
const colours = new Map();

/** Returns a colour of the style sheet, by the name of its variable. */
function colour(name) {
  if (!colours.has(name)) colours.set(name, pageStyle.getPropertyValue("--" + name.replaceAll(" ", "-")).trim());
  return colours.get(name);
}

/** Holds the colour of each behaviour met so far. One that the style sheet does not name takes the next spare one. */
const behaviourColours = new Map();
let sparesTaken = 0;

function assignColour(name) {
  if (!name || behaviourColours.has(name)) return;
  behaviourColours.set(name, colour(`behaviour ${name}`) || SPARE_COLOURS[sparesTaken++ % SPARE_COLOURS.length]);
}

const behaviourColour = (frame) => behaviourColours.get(frame.behaviour) ?? colour("unknown");

function clock(seconds) {
  const whole = Math.floor(seconds);
  const two = (number) => String(number).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return (minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`) + ":" + two(whole % 60);
}

/** Gives a canvas the size of `shown` on the screen, and returns its context, which then draws in CSS pixels. */
function fitCanvas(canvas, shown = canvas) {
  const ratio = window.devicePixelRatio;
  const [width, height] = [shown.clientWidth, shown.clientHeight].map((side) => Math.max(Math.round(side * ratio), 1));
  if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
  const ctx = canvas.getContext("2d");
  ctx.setTransform(ratio, 0, 0, ratio, 0, 0);
  ctx.clearRect(0, 0, width / ratio, height / ratio);
  return ctx;
}

/** Returns one value for each frame, from a run-length encoded column as packing.py writes it. */
function unpackColumn({ values, runs }) {
  if (!runs) return values;
  const column = [];
  for (let k = 0; k < runs.length; k += 2) for (let n = runs[k + 1]; n > 0; n--) column.push(values[runs[k]]);
  return column;
}

class Match {
  frames = [];
  firstTick = 1; // a live match drops its oldest frames
  #scene = null;

  /** Appends a chunk's frames. A frame `continues` the one before it if the bot's path between them can be drawn. */
  add({ scene, count, columns }) {
    if (scene) this.#scene = newScene(scene);
    const unpacked = Object.entries(columns).map(([name, column]) => [name, unpackColumn(column)]);
    for (let k = 0; k < count; k++) {
      const frame = Object.fromEntries(unpacked.map(([name, column]) => [name, column[k]]));
      const before = this.frames.at(-1);
      frame.scene = this.#scene;
      frame.won = before ? frame.kills > before.kills : frame.news.some(([kind]) => kind === "kill");
      frame.lost = before ? frame.deaths > before.deaths : frame.news.some(([kind]) => kind === "death");
      const sameLife = before?.scene === frame.scene && !before.lost;
      frame.continues = sameLife && canRun(before, frame, before.place, frame.place);
      widen(frame.scene.bounds, frame.place);
      assignColour(frame.behaviour);
      this.frames.push(frame);
    }
  }

  get start() {
    return this.frames[0].time;
  }

  get end() {
    return this.frames.at(-1).time;
  }

  /** Returns the index of the last frame at or before a time. */
  indexAt(time) {
    let [low, high] = [0, this.frames.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.frames[middle].time <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Returns the nearest frame with a kill or a death, going by `step` from `index`; or `index` if there is none. */
  trialEnd(index, step) {
    for (let k = index + step; this.frames[k]; k += step) if (this.frames[k].won || this.frames[k].lost) return k;
    return index;
  }
}

/** Returns whether a player could have moved from one place to the other in the time between two frames. */
function canRun(earlier, later, from, to) {
  return Math.hypot(to[0] - from[0], to[1] - from[1]) <= FASTEST * (later.time - earlier.time);
}

/**
 * Returns a scene with what drawing needs added. `bounds` has the least and the greatest x, y and z. `heights` is the
 * range of the ground's z, and `storeys` its distinct values. `stacked` marks each item that lies over another.
 */
function newScene(scene) {
  const bounds = { low: [Infinity, Infinity, Infinity], high: [-Infinity, -Infinity, -Infinity] };
  const ground = scene.floors.length ? scene.floors.flatMap(([corners]) => corners) : scene.points.map(([at]) => at);
  for (const place of ground) widen(bounds, place);
  const heights = [bounds.low[2], bounds.high[2]];
  for (const [place] of scene.items) widen(bounds, place);
  const storeys = [...new Set(ground.map(([, , z]) => (scene.floors.length ? z : Math.ceil(z / 120) * 120)))];
  const stacked = scene.items.map(([place]) => scene.items.some(([other]) => isOver(place, other)));
  return { ...scene, bounds, heights, stacked, storeys: storeys.sort((a, b) => a - b) };
}

const isOver = (a, b) => a[2] - b[2] > OVERHEAD && Math.abs(a[0] - b[0]) < 100 && Math.abs(a[1] - b[1]) < 100;

function widen({ low, high }, place) {
  for (let axis = 0; axis < 3; axis++) {
    low[axis] = Math.min(low[axis], place[axis]);
    high[axis] = Math.max(high[axis], place[axis]);
  }
}
