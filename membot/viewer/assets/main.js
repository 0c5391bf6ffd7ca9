// This script runs the playback and the controls. It reads the frames from the page itself, or polls a live service.

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 64];
const POLL_MILLISECONDS = 250;
const LIVE_DELAY = 1.5; // game seconds; a live view that falls further behind than this skips ahead
const QUIET_SECONDS = 5; // with no tick, after which the page says so; a bot is dead for less
const BLOCKED_SECONDS = 2; // how long a bot may hold up the loop of play before the page says so
const LIVE_FRAMES = 14400; // the most frames that a live page keeps

const about = JSON.parse(document.querySelector("script.about").textContent);
const match = new Match();
const map = new MapView(byId("view"), match, redraw);
const timeline = new Timeline(byId("timeline"), match, seek, link);
const panel = new Panel(match, about, goTo);
const events = new EventList(match, (index) => {
  seek(index);
  link();
});
const state = { index: 0, time: 0, playing: false, atLiveEdge: Boolean(about.live), lastDrawn: null, due: false };
let service = { status: "waiting", quiet: 0 }; // what the live service last said of itself

function redraw() {
  if (state.due) return;
  state.due = true;
  requestAnimationFrame((now) => {
    state.due = false;
    if (state.playing && match.frames.length) advance(Math.min(now - (state.lastDrawn ?? now), 250) / 1000);
    state.lastDrawn = state.playing ? now : null;
    draw();
    if (state.playing) redraw();
  });
}

/** Moves the playback on by this many wall seconds, at the chosen speed. */
function advance(seconds) {
  const earliest = state.atLiveEdge ? match.end - LIVE_DELAY : 0;
  state.time = clamp(Math.max(state.time + seconds * byId("speed").value, earliest), match.start, match.end);
  state.index = match.indexAt(state.time);
  if (state.time < match.end) return;
  if (about.live) state.atLiveEdge = true;
  else stopAt(state.index);
}

function draw() {
  if (about.live) drawStatus();
  if (!match.frames.length) return;
  map.draw(state.index, state.time);
  timeline.draw(state.time);
  panel.draw(state.index);
  events.draw(state.time);
  show("clock", `${clock(state.time)} / ${clock(match.end)}`);
  show("tick", `tick ${match.firstTick + state.index} of ${match.firstTick + match.frames.length - 1}`);
}

function drawStatus() {
  const behind = match.frames.length ? match.end - state.time : 0;
  const lags = behind > LIVE_DELAY + 0.5 && !state.atLiveEdge;
  const pause = service.paused ? "the match is paused" : "paused";
  const position = lags ? `${Math.round(behind)} s behind` : state.playing ? "" : pause;
  show("notice", [interruption(), position].filter(Boolean).join(", ") || "live");
  show("trouble", service.problem ? service.problem.replace(/\.?$/, ".") : "");
  byId("catch-up").hidden = !lags;
}

/** Returns why no new ticks are coming, in a few words, or nothing if all is well. */
function interruption() {
  const { status, quiet, blocked, paused, problem } = service;
  if (status === "stopped") return about.paced ? "the match has stopped" : "the bot has stopped";
  if (blocked > BLOCKED_SECONDS) return `${about.paced ? "a" : "the"} bot has not answered for ${blocked} s`;
  if (status === "disconnected") return "the server is gone; trying to rejoin";
  if (status === "waiting") return problem ? "not in a match yet; still trying" : "waiting for the first tick";
  if (quiet <= QUIET_SECONDS || paused) return "";
  return about.paced ? `waiting for a player for ${quiet} s` : `no tick from the server for ${quiet} s`;
}

function seek(index) {
  if (!match.frames.length) return;
  state.index = clamp(index, 0, match.frames.length - 1);
  state.time = match.frames[state.index].time;
  state.atLiveEdge = false;
  draw();
}

/** Puts the tick shown in the address, so that the moment can be linked to. */
function link() {
  const hash = `#tick=${match.firstTick + state.index}`;
  if (!about.live && hash !== (location.hash || "#tick=1")) history.replaceState(null, "", hash);
}

function stopAt(index) {
  setPlaying(false);
  seek(index);
  link();
}

/** Shows another frame. In a recording, the browser's Back button then returns to the present one. */
function goTo(index) {
  link();
  if (!about.live) history.pushState(null, "");
  stopAt(index);
}

function setPlaying(playing) {
  state.playing = playing;
  show("play", playing ? "Pause" : "Play");
  redraw();
}

/** Tells a match that waits for this page to "pause", "play" or "step". Other matches go on regardless. */
function order(word) {
  if (about.paced) fetch(`/${word}`, { method: "POST" }).catch(() => {}); // polling tells if the match has gone
}

function playOrPause() {
  order(state.playing ? "pause" : "play");
  if (state.playing) return about.paced && state.atLiveEdge ? stopAt(match.frames.length - 1) : stopAt(state.index);
  if (!about.live && state.time >= match.end) seek(0);
  setPlaying(true);
}

/** Steps by one tick, or by 10 s if `far`. Stepping past the last tick steps a match that waits for this page. */
function step(direction, far) {
  const next = state.index + direction;
  if (next >= match.frames.length) order("step");
  else if (state.playing) order("pause");
  stopAt(far && match.frames.length ? match.indexAt(state.time + 10 * direction) : next);
}

function changeSpeed(by) {
  byId("speed").selectedIndex = clamp(byId("speed").selectedIndex + by, 0, SPEEDS.length - 1);
}

function toggle(id, property) {
  map[property] = !map[property];
  byId(id).ariaPressed = String(map[property]);
  if (property === "follow") map.recentre();
  redraw();
}

function goToEnd() {
  if (!about.live) return stopAt(match.frames.length - 1);
  order("play");
  state.atLiveEdge = true;
  setPlaying(true);
}

const KEYS = {
  " ": playOrPause,
  arrowleft: (event) => step(-1, event.shiftKey),
  arrowright: (event) => step(1, event.shiftKey),
  arrowup: () => changeSpeed(1),
  arrowdown: () => changeSpeed(-1),
  home: () => stopAt(0),
  end: goToEnd,
  p: () => stopAt(match.trialEnd(state.index, -1)),
  n: () => stopAt(match.trialEnd(state.index, 1)),
  f: () => toggle("follow", "follow"),
  g: () => toggle("graph", "showGraph"),
  "+": () => map.zoomBy(1.25),
  "=": () => map.zoomBy(1.25),
  "-": () => map.zoomBy(0.8),
  0: () => map.recentre(),
};

const BUTTONS = {
  play: " ",
  back: "arrowleft",
  forward: "arrowright",
  previous: "p",
  next: "n",
  follow: "f",
  graph: "g",
  "zoom-in": "+",
  "zoom-out": "-",
  recentre: "0",
  "catch-up": "end",
};

function connectControls() {
  byId("speed").append(...SPEEDS.map((speed) => new Option(`${speed}\u00d7`, speed, false, speed === 1)));
  for (const [id, key] of Object.entries(BUTTONS)) byId(id).onclick = KEYS[key];
  window.onresize = redraw;
  window.onkeydown = (event) => {
    const action = KEYS[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " " && event.target.matches("button, select")) return; // it presses that
    event.preventDefault();
    action(event);
  };
}

function seekLinkedTick() {
  const [, tick = 1] = /^#tick=(\d+)$/.exec(location.hash) ?? [];
  seek(tick - 1);
}

function openRecording() {
  for (const block of document.querySelectorAll("script.chunk")) {
    match.add(JSON.parse(block.textContent));
    block.remove();
  }
  show("notice", about.cutShort ? "the recording is cut short" : "");
  events.update();
  window.onhashchange = seekLinkedTick;
  setInterval(() => state.playing && link(), 500);
  seekLinkedTick();
}

/** Fetches the live frames that follow the one numbered `after`, and then schedules itself again. */
async function poll(after) {
  try {
    const answer = await (await fetch(`frames?after=${after}`, { signal: AbortSignal.timeout(10000) })).json();
    const { last, chunks } = answer;
    if (answer.session !== about.session) return location.reload(); // the bot has been started again
    const showedLatest = state.index >= match.frames.length - 1;
    chunks.forEach((chunk) => match.add(chunk));
    const dropped = match.frames.splice(0, Math.max(match.frames.length - LIVE_FRAMES, 0));
    match.firstTick = last - match.frames.length + 1;
    state.index -= dropped.length;
    if (state.index < 0) seek(0);
    if (answer.paused && (after === 0 || (showedLatest && !state.playing))) stopAt(match.frames.length - 1);
    events.update();
    [service, after] = [answer, last];
  } catch {
    service = { status: "stopped" };
  }
  redraw();
  setTimeout(poll, POLL_MILLISECONDS, after);
}

connectControls();
if (about.live) {
  const links = about.players.map((name, n) => element("a", { href: `/${n}/` }, `Follow ${name}`));
  byId("players").append(...links.filter((_, n) => n !== about.player));
  byId("unseen").hidden = about.players.length < 2;
  setPlaying(true);
  poll(0);
} else {
  openRecording();
}
