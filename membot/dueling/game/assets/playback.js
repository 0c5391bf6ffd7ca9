// This module interpolates between the arena's steps, so that motion is smooth.

import { clamp, distance, mix, mixVectors, RADIANS_PER_ROT, turn } from "./maths.js";

const MARGIN = 0.2; // of a step; a snapshot that is no later than this causes no stutter
const CATCH_UP = 6; // the share of the clock's error that is corrected in a second
const KEPT = 4; // snapshots
const FARTHEST_STEP = 300; // a longer one is a teleport

/** Keeps the latest snapshots, and a clock in steps that follows their arrival. Times are in seconds. */
export class Playback {
  #snapshots = [];
  #arrivedAt = 0;
  #shown = 0;
  #stepSeconds;

  constructor(stepSeconds) {
    this.#stepSeconds = stepSeconds;
  }

  get latest() {
    return this.#snapshots.at(-1);
  }

  add(snapshot, now) {
    this.#snapshots = [...this.#snapshots.slice(1 - KEPT), snapshot];
    this.#arrivedAt = now;
  }

  /** Moves the clock on by `elapsed`, and returns the match as it then is. */
  advance(now, elapsed) {
    const [snapshots, last] = [this.#snapshots, this.latest.step];
    const due = last - 1 - MARGIN + Math.min((now - this.#arrivedAt) / this.#stepSeconds, 1 + MARGIN);
    const shown = this.#shown + elapsed / this.#stepSeconds;
    this.#shown = clamp(mix(shown, due, Math.min(CATCH_UP * elapsed, 1)), Math.max(this.#shown, due - 1), last);
    const index = snapshots.findIndex((snapshot) => snapshot.step >= this.#shown);
    const [before, after] = [snapshots[Math.max(index - 1, 0)], snapshots[index]];
    return blend(before, after, clamp(this.#shown - before.step, 0, 1));
  }
}

function blend(before, after, share) {
  const earlier = (things, { id }) => things.find((thing) => thing?.id === id);
  return {
    ...after,
    me: after.me && blendBody(earlier([before.me], after.me), after.me, share),
    bodies: after.bodies.map((body) => blendBody(earlier(before.bodies, body), body, share)),
    tops: mixVectors(before.tops, after.tops, share),
    projectiles: after.projectiles.map((shot) => ({
      ...shot,
      end: shot.at,
      at: mixVectors(earlier(before.projectiles, shot)?.at ?? shot.start, shot.at, share),
    })),
  };
}

/** Returns a body between two steps, with its angles in radians and its horizontal `pace` in units a step. */
function blendBody(earlier, body, share) {
  const from = earlier && distance(earlier.at, body.at) < FARTHEST_STEP ? earlier : body;
  const [yaw, nextYaw] = [from.yaw * RADIANS_PER_ROT, body.yaw * RADIANS_PER_ROT];
  return {
    ...body,
    at: mixVectors(from.at, body.at, share),
    yaw: yaw + turn(yaw, nextYaw) * share,
    pitch: mix(from.pitch, body.pitch, share) * RADIANS_PER_ROT,
    pace: Math.hypot(body.at[0] - from.at[0], body.at[1] - from.at[1]),
  };
}
