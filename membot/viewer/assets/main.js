// Playback, the controls, and the source of frames: the page itself, or the service that is playing.

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 64];
const POLL_MILLISECONDS = 250;
const LIVE_DELAY = 1.5; // game seconds; a live view that falls further behind than this skips ahead
const LIVE_FRAMES = 14400; // that the page keeps

const about = JSON.parse(document.querySelector("script.about").textContent);
const match = new Match();
const map = new MapView(byId("view"), match, redraw);
const timeline = new Timeline(byId("timeline"), match, seek);
const panel = new Panel(match, about, seek);
const state = { index: 0, time: 0, playing: false, atLiveEdge: Boolean(about.live), lastDrawn: null, due: false };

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

function advance(seconds) {
  const earliest = state.atLiveEdge ? match.end - LIVE_DELAY : 0;
  state.time = clamp(Math.max(state.time + seconds * byId("speed").value, earliest), match.start, match.end);
  state.index = match.indexAt(state.time);
  if (state.time < match.end) return;
  if (about.live) state.atLiveEdge = true;
  else setPlaying(false);
}

function draw() {
  if (!match.frames.length) return;
  map.draw(state.index, state.time);
  timeline.draw(state.time);
  panel.draw(state.index);
  show("clock", `${clock(state.time)} / ${clock(match.end)}`);
  show("tick", `tick ${match.firstTick + state.index} of ${match.firstTick + match.frames.length - 1}`);
}

function seek(index) {
  if (!match.frames.length) return;
  state.index = clamp(index, 0, match.frames.length - 1);
  state.time = match.frames[state.index].time;
  state.atLiveEdge = false;
  draw();
}

/** Stops at a frame, and puts its tick in the address so that the moment can be linked to. */
function stopAt(index) {
  setPlaying(false);
  seek(index);
  if (!about.live) location.replace(`#tick=${match.firstTick + state.index}`);
}

function setPlaying(playing) {
  state.playing = playing;
  show("play", playing ? "Pause" : "Play");
  redraw();
}

function playOrPause() {
  if (state.playing) return stopAt(state.index);
  if (!about.live && state.time >= match.end) seek(0);
  setPlaying(true);
}

function step(direction, far) {
  const next = state.index + direction;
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

function connectControls() {
  byId("speed").append(...SPEEDS.map((speed) => new Option(`${speed}\u00d7`, speed, false, speed === 1)));
  byId("play").onclick = playOrPause;
  byId("back").onclick = KEYS.arrowleft;
  byId("forward").onclick = KEYS.arrowright;
  byId("follow").onclick = KEYS.f;
  byId("graph").onclick = KEYS.g;
  window.onresize = redraw;
  window.onkeydown = (event) => {
    const action = KEYS[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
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
  window.onhashchange = () => state.playing || seekLinkedTick();
  seekLinkedTick();
}

async function poll(after) {
  try {
    const { last, chunks } = await (await fetch(`frames?after=${after}`)).json();
    if (last < after) return location.reload(); // another match is being played
    chunks.forEach((chunk) => match.add(chunk));
    const dropped = match.frames.splice(0, Math.max(match.frames.length - LIVE_FRAMES, 0));
    match.firstTick = last - match.frames.length + 1;
    state.index -= dropped.length;
    if (state.index < 0) seek(0);
    show("notice", last ? "live" : "waiting for the first tick");
    after = last;
    redraw();
  } catch {
    show("notice", "the bot has stopped");
  }
  setTimeout(poll, POLL_MILLISECONDS, after);
}

connectControls();
if (about.live) {
  setPlaying(true);
  poll(0);
} else {
  openRecording();
}
