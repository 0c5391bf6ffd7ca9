// This module builds solids as lists of triangles. A vertex is a position, a normal and four more numbers: for a
// model, its colour and how much it glows.

import { normalOf } from "./maths.js";

export const VERTEX_SIZE = 10;

/** Returns a colour such as "#ff8000" as red, green and blue from 0 to 1. */
export const rgb = (text) => [1, 3, 5].map((at) => parseInt(text.slice(at, at + 2), 16) / 255);

/** Returns the vertices of a convex polygon. `extra` gives the last four numbers for the corner of each index. */
export function polygon(corners, extra) {
  const normal = normalOf(corners);
  const fan = corners.slice(2).flatMap((_, n) => [0, n + 1, n + 2]);
  return fan.flatMap((n) => [...corners[n], ...normal, ...extra(n)]);
}

/** Returns the solid that joins rings of equally many corners, with both ends closed. */
function solid(rings, colour, glow) {
  const faces = [rings[0].toReversed(), rings.at(-1)];
  rings.slice(1).forEach((ring, r) => {
    const next = (n) => (n + 1) % ring.length;
    faces.push(...ring.map((_, n) => [rings[r][n], rings[r][next(n)], ring[next(n)], ring[n]]));
  });
  const paint = [...rgb(colour), glow];
  return faces.flatMap((face) => polygon(face, () => paint));
}

const circle = (sides) =>
  Array.from({ length: sides }, (_, n) => [Math.cos, Math.sin].map((part) => part((2 * Math.PI * n) / sides)));

/** Returns a box. Its top is `taper` times as large as its bottom. */
export function box([x, y, z], [long, wide, high], colour, glow = 0, taper = 1) {
  const ring = (share, height) =>
    [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ].map(([a, b]) => [x + (a * long * share) / 2, y + (b * wide * share) / 2, height]);
  return solid([ring(1, z - high / 2), ring(taper, z + high / 2)], colour, glow);
}

/** Returns a cylinder or a cone that runs ahead from `start`. */
export function tube([x, y, z], length, radius, colour, glow = 0, endRadius = radius) {
  const ring = (at, size) => circle(10).map(([a, b]) => [at, y + a * size, z + b * size]);
  return solid([ring(x, radius), ring(x + length, endRadius)], colour, glow);
}

/** Returns an upright cylinder that stands on `base`. */
export function drum([x, y, z], height, radius, colour, glow = 0) {
  const ring = (at) => circle(16).map(([a, b]) => [x + a * radius, y + b * radius, at]);
  return solid([ring(z), ring(z + height)], colour, glow);
}

export function ball([x, y, z], radius, colour, glow = 0) {
  const rings = [-1.4, -1, -0.5, 0, 0.5, 1, 1.4].map((latitude) => {
    const [size, height] = [radius * Math.cos(latitude), z + radius * Math.sin(latitude)];
    return circle(12).map(([a, b]) => [x + a * size, y + b * size, height]);
  });
  return solid(rings, colour, glow);
}
