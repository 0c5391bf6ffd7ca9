// This module draws one moment of the match through the person's eyes.

import { Effects } from "./effects.js";
import { anglesOf, between, compose, distance, mix, placement, transform } from "./maths.js";
import { makeModels, PROJECTILES, WEAPON_COLOURS } from "./models.js";
import { Renderer } from "./renderer.js";
import { rgb } from "./shapes.js";

const SPREAD = 0.7; // the tangent of half the upright field of view: 102 degrees across a wide screen
const ZOOM = 4;
const FULL_PACE = 22; // units a step
const GUN_PLACE = [25, 11, -11.5];
const MUZZLE = [42, 10.3, -11];
const [BLACK, GLOW, AMPLIFIED, SMOKE] = [[0, 0, 0], rgb("#ffe9a8"), rgb("#d070ff"), [0.6, 0.6, 0.62]];

export class Scene {
  effects = new Effects();
  camera = { at: [0, 0, 0], yaw: 0, pitch: 0, spread: SPREAD };
  #renderer;
  #level;
  #time = 0;
  #eye = [0, 0, 0]; // the eye's last position, where the camera stays while the person is dead
  #strides = new Map(); // by body, the phase of its legs
  #eased = { crouch: 0, zoom: 1, lowered: 0, loaded: 0, recoil: 0, bob: 0 };
  #smokedStep = 0;

  constructor(canvas) {
    this.#renderer = new Renderer(canvas, makeModels());
  }

  setLevel(level) {
    this.#level = level;
    this.#renderer.setLevel(level);
  }

  get zoom() {
    return this.#eased.zoom;
  }

  showShot({ own, weapon, start, end, hit }) {
    const muzzle = own ? transform(this.#head(), MUZZLE) : [start[0], start[1], start[2] - 22];
    if (own) this.#eased.recoil = 1;
    else this.effects.puff(muzzle, GLOW, 8, 16, 0.08);
    if (end) this.effects.beam(weapon, muzzle, end, hit);
  }

  /** Draws a moment. `view` has the mouse's `yaw` and `pitch`, and whether the alternate button is `zooming`. */
  draw(moment, view, elapsed) {
    const [renderer, { me }] = [this.#renderer, moment];
    this.#time += elapsed;
    this.#follow(me, view, elapsed);
    renderer.begin(this.camera);
    this.#drawFixtures(moment.tops);
    moment.items.forEach((key, n) => this.#drawItem(key, ...this.#level.spots[n]));
    for (const [key, at] of moment.dropped) this.#drawItem(key, at, null);
    for (const body of moment.bodies) this.#drawBody(body, elapsed);
    for (const projectile of moment.projectiles) this.#drawProjectile(projectile, moment.step);
    this.#smokedStep = moment.step;
    this.effects.draw(renderer, elapsed);
    renderer.finish();
    if (me && this.zoom < 1.2) this.#drawOwnGun(me, elapsed);
  }

  #head() {
    return placement(this.camera.at, this.camera.yaw, this.camera.pitch);
  }

  #follow(me, { yaw, pitch, zooming }, elapsed) {
    const zooms = me && zooming && this.#level.weapons.find(({ key }) => key === me.weapon).zooms;
    const ease = (name, goal, rate) => (this.#eased[name] = mix(goal, this.#eased[name], Math.exp(-rate * elapsed)));
    ease("crouch", me?.crouch ?? 0, 16);
    ease("zoom", zooms ? ZOOM : 1, 14);
    ease("lowered", me && !me.lowering ? 0 : 1, 9);
    ease("loaded", me?.loading ? 1 : 0, me?.loading ? 1.5 : 20);
    ease("bob", me?.onGround ? Math.min(me.pace / FULL_PACE, 1) : 0, 10);
    const [x, y, z] = (this.#eye = me?.at ?? this.#eye);
    this.camera = { at: [x, y, z - this.#eased.crouch], yaw, pitch, spread: SPREAD / this.zoom };
  }

  #drawFixtures(tops) {
    const [renderer, { movers, pads, teleporters }] = [this.#renderer, this.#level];
    movers.forEach(({ is_lift: isLift, location: [x, y, rest], half_size: [long, wide], travel }, n) => {
      const size = [2 * long - 1, 2 * wide - 1, tops[n] - Math.min(rest, rest + travel) + 2];
      renderer.draw(isLift ? "piston" : "door", placement([x, y, tops[n] + 1], 0, 0, size));
      if (isLift) renderer.draw("platform", placement([x, y, tops[n] + 2], 0, 0, [2 * long, 2 * wide, 18]));
    });
    const rise = this.#time % 1;
    for (const [places, colour, height] of [
      [pads, rgb("#5cf0ff"), 70],
      [teleporters, rgb("#c58aff"), 110],
    ]) {
      for (const [x, y, z] of places) {
        renderer.draw("disc", placement([x, y, z - 44], 0, 0, [46, 46, 3]), colour);
        for (const share of [rise / 2, (rise + 1) / 2]) {
          renderer.draw(
            "disc",
            placement([x, y, z - 40 + height * share], 0, 0, [42, 42, 4]),
            colour,
            0.5 * (1 - share),
          );
        }
      }
    }
  }

  /** Draws an item, and its base if it has a `floor`. `key` is empty while the item is gone. */
  #drawItem(key, [x, y, z], floor) {
    const [renderer, pickup] = [this.#renderer, this.#level.pickups[key]];
    if (floor !== null) renderer.draw("base", placement([x, y, floor], 0, 0, [0.8, 0.8, 0.6]));
    if (!pickup) return;
    if (pickup.kind === "ammo") return renderer.draw(key, placement([x, y, (floor ?? z) + 9], x + y));
    const isWeapon = pickup.kind === "weapon";
    const at = [x, y, z + 6 + 3 * Math.sin(2.5 * this.#time + x)];
    renderer.draw(key, placement(at, 1.6 * this.#time + y, 0, isWeapon ? 2 : 1.15));
    if (!isWeapon || floor === null) return;
    const colour = rgb(WEAPON_COLOURS[key]);
    renderer.draw("disc", placement([x, y, floor], 0, 0, [20, 20, 3]), colour);
    renderer.draw("disc", placement([x, y, floor], 0, 0, [19, 19, 64]), colour, 0.22);
  }

  #drawBody(body, elapsed) {
    const [renderer, [x, y, z]] = [this.#renderer, body.at];
    const stride = (this.#strides.get(body.id) ?? 0) + (13 * elapsed * body.pace) / FULL_PACE;
    this.#strides.set(body.id, stride);
    const whole = placement([x, y, z - body.crouch / 2], body.yaw, 0, [1, 1, 1 - body.crouch / 88]);
    const swing = body.onGround ? 0.7 * Math.sin(stride) * Math.min(body.pace / FULL_PACE, 1) : 0.5;
    renderer.draw("torso", whole);
    for (const side of [-1, 1]) renderer.draw("leg", compose(whole, placement([0, 7 * side, -6], 0, side * swing)));
    renderer.draw(body.weapon, compose(whole, placement([16, 12, 10], 0, body.pitch, 1.1)));
    if (body.floor !== null) renderer.draw("disc", placement([x, y, body.floor], 0, 0, [24, 24, 1.5]), BLACK, 0.35);
    if (body.amplified) renderer.draw("ball", placement(body.at, 0, 0, [36, 36, 54]), AMPLIFIED, 0.3);
    if (body.shielding)
      renderer.draw(
        "ball",
        compose(whole, placement([34, 0, 12], 0, 0, [5, 34, 34])),
        rgb(WEAPON_COLOURS.shield_gun),
        0.4,
      );
  }

  #drawProjectile({ kind, start, end, at, load }, step) {
    const { colour, size, long = 1, smokes } = PROJECTILES[kind];
    const radius = size * Math.sqrt(load);
    if (distance(at, this.camera.at) < 40 + radius * long) return; // it would fill the view
    const angles = anglesOf(between(start, end));
    this.#renderer.draw("ball", placement(at, ...angles, [radius * long * 0.6, radius * 0.6, radius * 0.6]), GLOW);
    this.#renderer.draw("ball", placement(at, ...angles, [radius * long, radius, radius]), rgb(colour), 0.75);
    if (smokes && step !== this.#smokedStep) this.effects.puff(at, SMOKE, 4, 13, 0.5, 0.35);
  }

  #drawOwnGun(me, elapsed) {
    const [renderer, head, { lowered, recoil, bob, loaded }] = [this.#renderer, this.#head(), this.#eased];
    const [x, y, z] = GUN_PLACE;
    const [sway, shake] = [bob * Math.sin(7 * this.#time), 0.25 * loaded * Math.sin(60 * this.#time)];
    const at = [x - 3 * recoil - 2 * loaded, y + 0.5 * sway + shake, z - 0.5 * Math.abs(sway) - 12 * lowered];
    const tint = me.amplified ? [1.2, 0.7, 1.5] : [1, 1, 1];
    renderer.draw(me.weapon, compose(head, placement(at, -0.04, 0.06 * recoil - 0.5 * lowered, 0.6)), tint);
    const flash = Math.max(recoil > 0.5 ? 3.5 * recoil : 0, 2.5 * loaded);
    if (flash > 0.2) renderer.draw("ball", compose(head, placement(MUZZLE, 0, 0, flash)), GLOW, 0.8);
    if (me.shielding)
      renderer.draw(
        "ball",
        compose(head, placement([44, 3, -3], 0, 0, [2, 24, 24])),
        rgb(WEAPON_COLOURS.shield_gun),
        0.25,
      );
    renderer.finish();
    this.#eased.recoil *= Math.exp(-12 * elapsed);
  }
}
