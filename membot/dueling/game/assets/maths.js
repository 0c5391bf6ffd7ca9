// This module has vectors and matrices in the game's axes: x ahead, y to the right and z up. Angles are in radians.

export const RADIANS_PER_ROT = Math.PI / 32768;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const mix = (a, b, share) => a + (b - a) * share;
export const mixVectors = (a, b, share) => a.map((value, axis) => mix(value, b[axis], share));
export const along = (start, direction, amount) => start.map((value, axis) => value + direction[axis] * amount);
export const between = (start, end) => along(end, start, -1);
export const distance = (a, b) => Math.hypot(...between(a, b));
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** Returns the shorter turn from one angle to another. */
export const turn = (start, end) => Math.atan2(Math.sin(end - start), Math.cos(end - start));

/** Returns the yaw and the pitch of a direction. */
export const anglesOf = ([x, y, z]) => [Math.atan2(y, x), Math.atan2(z, Math.hypot(x, y))];

/** Returns the unit normal of a polygon, by Newell's method. */
export function normalOf(corners) {
  const sum = [0, 0, 0];
  corners.forEach(([x0, y0, z0], n) => {
    const [x1, y1, z1] = corners[(n + 1) % corners.length];
    sum[0] += (y0 - y1) * (z0 + z1);
    sum[1] += (z0 - z1) * (x0 + x1);
    sum[2] += (x0 - x1) * (y0 + y1);
  });
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}

/** Returns the directions ahead, to the right and up, for a yaw and a pitch. */
function axesOf(yaw, pitch) {
  const [cy, sy, cp, sp] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
  return [
    [cp * cy, cp * sy, sp],
    [-sy, cy, 0],
    [-sp * cy, -sp * sy, cp],
  ];
}

/** Returns the matrix that scales a model by one factor or three, turns it, and moves it to `at`. */
export function placement(at, yaw = 0, pitch = 0, scale = 1) {
  const factors = Array.isArray(scale) ? scale : [scale, scale, scale];
  const columns = axesOf(yaw, pitch).map((axis, n) => [...axis.map((value) => value * factors[n]), 0]);
  return [...columns.flat(), ...at, 1];
}

/** Returns the matrix that applies `inner` first, and then `outer`. */
export function compose(outer, inner) {
  return inner.map((_, n) => {
    const [row, column] = [n % 4, n - (n % 4)];
    return [0, 1, 2, 3].reduce((sum, k) => sum + outer[4 * k + row] * inner[column + k], 0);
  });
}

export const transform = (matrix, [x, y, z]) =>
  [0, 1, 2].map((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]);

/** Returns the matrix from the world to the screen. `spread` is the tangent of half the upright field of view. */
export function projection({ at, yaw, pitch, spread }, aspect, near) {
  const [ahead, right, up] = axesOf(yaw, pitch);
  const row = (axis, factor, shift = 0) => [...axis.map((value) => value * factor), shift - dot(axis, at) * factor];
  const rows = [row(right, 1 / (spread * aspect)), row(up, 1 / spread), row(ahead, 1, -2 * near), row(ahead, 1)];
  return [0, 1, 2, 3].flatMap((column) => rows.map((each) => each[column]));
}
