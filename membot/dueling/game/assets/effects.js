// This module draws what stays for a moment after a shot: beams, sparks, blasts and smoke.

import { anglesOf, between, distance, mix, placement } from "./maths.js";
import { PROJECTILES, WEAPON_COLOURS } from "./models.js";
import { rgb } from "./shapes.js";

const BEAMS = { shock_rifle: [2.2, 0.35], lightning_gun: [1.8, 0.45], link_gun: [1.6, 0.16] }; // radius, seconds
const TRACER = [0.45, 0.08];
const SPARK = rgb("#ffe2a0");
const MOST = 300; // effects at once

export class Effects {
  #live = [];

  /** Shows an instant shot. */
  beam(weapon, start, end, hit) {
    const [radius, seconds] = BEAMS[weapon] ?? TRACER;
    const colour = weapon in BEAMS ? rgb(WEAPON_COLOURS[weapon]) : SPARK;
    const [angles, length] = [anglesOf(between(start, end)), distance(start, end)];
    this.#add(seconds, (renderer, age) => {
      const width = radius * (1 - 0.6 * age);
      renderer.draw("beam", placement(start, ...angles, [length, width, width]), colour, 0.9 * (1 - age));
    });
    if (hit) this.puff(end, colour, 2, 5 + 6 * radius, 0.25);
  }

  burst({ kind, start, radius }) {
    const { colour, size } = PROJECTILES[kind];
    this.puff(start, rgb(colour), size, radius ? 0.6 * radius : 3 * size, radius ? 0.45 : 0.2);
    if (radius) this.puff(start, SPARK, size, 0.3 * radius, 0.25);
  }

  /** Shows a ball that grows from one radius to another as it fades. */
  puff(at, colour, from, to, seconds, opacity = 0.85) {
    this.#add(seconds, (renderer, age) => {
      renderer.draw("ball", placement(at, 0, 0, mix(from, to, Math.sqrt(age))), colour, opacity * (1 - age));
    });
  }

  /** Shows a body that falls over and fades. */
  corpse({ at, yaw }) {
    this.#add(1.2, (renderer, age) => {
      const fallen = Math.min(3 * age, 1) ** 2;
      const matrix = placement([at[0], at[1], at[2] - 32 * fallen], yaw, 1.5 * fallen);
      renderer.draw("torso", matrix, [1, 1, 1], Math.min(3 * (1 - age), 1));
    });
  }

  draw(renderer, elapsed) {
    this.#live = this.#live.filter((effect) => effect.age < 1);
    for (const effect of this.#live) {
      effect.draw(renderer, effect.age);
      effect.age += elapsed / effect.seconds;
    }
  }

  #add(seconds, draw) {
    if (this.#live.push({ seconds, draw, age: 0 }) > MOST) this.#live.shift();
  }
}
