// This module joins the page to the arena, and draws each frame.

import { Controls } from "./controls.js";
import { Hud } from "./hud.js";
import { anglesOf, between, distance, mix, RADIANS_PER_ROT, turn } from "./maths.js";
import { Playback } from "./playback.js";
import { Scene } from "./scene.js";
import { playSound } from "./sound.js";

const REPLACED = 4000; // the close code for a page whose game another tab has taken
const LONGEST_FRAME = 0.25; // seconds

const seconds = () => performance.now() / 1000;
const canvas = document.getElementById("view");
const hud = new Hud();
const scene = makeScene();
const socket = new WebSocket(`ws://${location.host}/socket`);
const controls = new Controls(canvas, send, (playing) => {
  if (playing) requestFrame();
  else hud.showFrameTime(frameSeconds);
  if (!over) hud.setState(playing ? "playing" : "paused");
});
let playback;
let over = false;
let [drawnAt, frameSeconds, frameIsDue] = [0, 1 / 60, false];

function makeScene() {
  try {
    return new Scene(canvas);
  } catch (error) {
    hud.setState("over", "The game cannot be drawn", error.message);
    throw error;
  }
}

function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** Returns how far away a place is, and the turn from the view to it. */
function whereIs(place) {
  const { at, yaw } = scene.camera;
  return [distance(at, place), turn(yaw, anglesOf(between(at, place))[0])];
}

const EVENTS = {
  shot: (event) => {
    scene.showShot(event);
    playSound(event.weapon, ...(event.own ? [] : whereIs(event.start)));
  },
  burst: (event) => {
    scene.effects.burst(event);
    if (event.radius) playSound("burst", ...whereIs(event.start));
  },
  hit: ({ damage }) => hud.showHit(damage, seconds()),
  hurt: ({ damage, byEnemy }, [enemy]) => hud.showPain(damage, byEnemy && enemy ? whereIs(enemy.at)[1] : null),
  kill: ({ byMe }, [enemy]) => {
    hud.showKill(byMe);
    if (enemy) scene.effects.corpse({ at: enemy.at, yaw: enemy.yaw * RADIANS_PER_ROT });
  },
  death: ({ byEnemy, cause }) => hud.showDeath(byEnemy, cause, seconds()),
  pickup: ({ label }) => hud.showPickup(label),
};

const MESSAGES = {
  duel: (duel) => hud.setDuel(duel),
  level: (level) => {
    playback = new Playback(level.stepSeconds);
    controls.weapons = level.weapons.map(({ key }) => key);
    scene.setLevel(level);
    hud.setLevel(level);
    hud.setState("paused");
  },
  snapshot: (snapshot) => {
    const before = playback.latest;
    if (snapshot.me && snapshot.me.id !== before?.me?.id) controls.face(snapshot.me);
    for (const event of before ? snapshot.events : []) {
      EVENTS[event.type](event, before.bodies);
      if (event.type !== "burst") playSound(event.type);
    }
    playback.add(snapshot, seconds());
    hud.update(snapshot, seconds());
    requestFrame();
  },
  end: (end) => finish(() => hud.showEnd(end)),
};

function finish(showWhy) {
  if (over) return;
  over = true;
  showWhy();
  document.exitPointerLock();
}

function requestFrame() {
  if (!frameIsDue && playback?.latest) requestAnimationFrame(drawFrame);
  frameIsDue = Boolean(playback?.latest);
}

/** Draws a frame, and asks for the next unless the game is paused. */
function drawFrame(milliseconds) {
  const elapsed = Math.min(milliseconds / 1000 - drawnAt, LONGEST_FRAME);
  [drawnAt, frameIsDue] = [milliseconds / 1000, false];
  scene.draw(playback.advance(seconds(), elapsed), controls.view, elapsed);
  controls.zoom = scene.zoom;
  if (!controls.playing) return;
  frameSeconds = mix(frameSeconds, elapsed, 0.03);
  requestFrame();
}

socket.onmessage = ({ data }) => {
  const [kind, content] = JSON.parse(data);
  MESSAGES[kind](content);
};
socket.onclose = ({ code }) => {
  const why =
    code === REPLACED ? "It is open in another tab. Reload to play here." : "See the terminal that started it.";
  finish(() => hud.setState("over", "The game is no longer on this page", why));
};
window.onresize = requestFrame;
canvas.addEventListener("webglcontextlost", () => location.reload());
