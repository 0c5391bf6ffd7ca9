// This module reads the keys and the mouse. The view turns here at once; the arena is told, and moves the body.

import { clamp, RADIANS_PER_ROT } from "./maths.js";

// Keys are named by their place on the keyboard, so that they lie alike in any layout.
const KEYS = {
  KeyW: "forward",
  KeyS: "back",
  KeyA: "left",
  KeyD: "right",
  ArrowUp: "forward",
  ArrowDown: "back",
  ArrowLeft: "left",
  ArrowRight: "right",
  Space: "jump",
  KeyC: "crouch",
  ShiftLeft: "walk",
  ShiftRight: "walk",
};
const BUTTONS = { 0: "fire", 2: "alt" };
const RADIANS_PER_PIXEL = 0.0022;
const STEEPEST = 1.55; // radians of pitch
const WHEEL_MILLISECONDS = 90; // a touchpad sends dozens of events for one stroke

const byId = (id) => document.getElementById(id);

export class Controls {
  view = { yaw: 0, pitch: 0, zooming: false };
  weapons = []; // the weapons' names in the catalogue, in the order of the number keys
  zoom = 1;
  #send;
  #canvas;
  #wheeledAt = 0;

  /** `send` takes a message for the arena. `onChange` is told whether the game has the mouse. */
  constructor(canvas, send, onChange) {
    [this.#canvas, this.#send] = [canvas, send];
    byId("play").onclick = () => this.#takeMouse();
    document.onpointerlockchange = () => {
      this.view.zooming = false;
      byId("play").blur();
      send({ type: "pause", paused: !this.playing });
      onChange(this.playing);
    };
    document.onvisibilitychange = window.onblur = () => {
      send({ type: "pause", paused: true });
      document.exitPointerLock();
    };
    const handlers = {
      keydown: (event) => this.#keyDown(event),
      keyup: (event) => this.#set(KEYS[event.code], false, event),
      mousedown: (event) => this.#set(BUTTONS[event.button], true, event),
      mouseup: (event) => this.#set(BUTTONS[event.button], false, event),
      mousemove: (event) => this.#turn(event),
      wheel: (event) => this.#wheel(event),
      contextmenu: (event) => event.preventDefault(),
    };
    for (const [type, handle] of Object.entries(handlers)) {
      document.addEventListener(type, (event) => this.playing && handle(event), { passive: false });
    }
    rememberOptions();
  }

  get playing() {
    return document.pointerLockElement === this.#canvas;
  }

  /** Points the view as the arena has it. The angles are in the game's units, 65,536 to a full turn. */
  face({ yaw, pitch }) {
    Object.assign(this.view, { yaw: yaw * RADIANS_PER_ROT, pitch: pitch * RADIANS_PER_ROT });
    this.#sendView();
  }

  async #takeMouse() {
    try {
      await this.#canvas.requestPointerLock();
    } catch {
      byId("subtitle").textContent = "The browser kept the mouse, as it does for a moment after Esc. Click again.";
    }
  }

  #keyDown(event) {
    if (event.code === "Escape") return document.exitPointerLock();
    const [, digit] = /^Digit(\d)$/.exec(event.code) ?? [];
    if (digit) this.#send({ type: "choose", weapon: this.weapons.at(digit - 1) });
    this.#set(KEYS[event.code], true, event);
  }

  #set(key, down, event) {
    if (!key) return;
    event.preventDefault();
    if (event.repeat) return;
    if (key === "alt") this.view.zooming = down;
    this.#send(down ? { type: "press", key, seconds: event.timeStamp / 1000 } : { type: "release", key });
  }

  #turn({ movementX, movementY }) {
    const speed = (RADIANS_PER_PIXEL * 2 ** byId("sensitivity").value) / this.zoom;
    const rise = byId("invert").checked ? movementY : -movementY;
    this.view.yaw = (this.view.yaw + movementX * speed) % (2 * Math.PI);
    this.view.pitch = clamp(this.view.pitch + rise * speed, -STEEPEST, STEEPEST);
    this.#sendView();
  }

  #sendView() {
    this.#send({ type: "look", yaw: this.view.yaw / RADIANS_PER_ROT, pitch: this.view.pitch / RADIANS_PER_ROT });
  }

  #wheel(event) {
    event.preventDefault();
    if (!event.deltaY || event.timeStamp - this.#wheeledAt < WHEEL_MILLISECONDS) return;
    this.#wheeledAt = event.timeStamp;
    this.#send({ type: "cycle", direction: event.deltaY < 0 ? 1 : -1 });
  }
}

/** Keeps the menu's options in cookies, which unlike other storage outlast a change of port. */
function rememberOptions() {
  for (const input of document.querySelectorAll(".options input")) {
    const property = input.type === "checkbox" ? "checked" : "valueAsNumber";
    const [, saved] = new RegExp(`membot_${input.id}=([-.\\d]+)`).exec(document.cookie) ?? [];
    if (saved) input[property] = Number(saved);
    input.onchange = () =>
      (document.cookie = `membot_${input.id}=${Number(input[property])}; max-age=31536000; samesite=strict`);
  }
}
