// This module defines what each weapon, item, projectile and part of a body looks like. Each model faces along x.

import { ball, box, drum, tube } from "./shapes.js";

const [STEEL, DARK, WHITE, ARMOUR] = ["#8b95a6", "#343b49", "#ffffff", "#f0492f"];

export const WEAPON_COLOURS = {
  shield_gun: "#8fe6c8",
  assault_rifle: "#c9d3e6",
  bio_rifle: "#7dea3a",
  shock_rifle: "#b36bff",
  link_gun: "#33e0a1",
  minigun: "#f2e35c",
  flak_cannon: "#ffa02e",
  rocket_launcher: "#ff5544",
  lightning_gun: "#6fc3ff",
  classic_sniper_rifle: "#d9b38c",
};

const barrels = (count, gap, make) =>
  Array.from({ length: count }, (_, n) => (2 * Math.PI * n) / count).map((a) =>
    make(gap * Math.sin(a), gap * Math.cos(a)),
  );

const scoped = (colour) => [
  box([-2, 0, 0], [26, 4.5, 6], STEEL),
  tube([10, 0, 0.5], 26, 1.2, DARK),
  tube([-6, 0, 5.4], 15, 1.9, DARK),
  tube([13, 0, 0.5], 12, 2.1, colour, 0.7),
];

const WEAPON_PARTS = {
  shield_gun: (colour) => [
    tube([-12, 0, 0], 22, 4, STEEL),
    tube([10, 0, 0], 7, 4, DARK, 0, 7.5),
    tube([2, 0, 0], 4, 4.6, colour, 0.8),
  ],
  assault_rifle: (colour) => [
    box([-1, 0, 0], [26, 4.5, 6], STEEL),
    box([1, 0, 3.7], [16, 1.6, 1.4], colour, 0.3),
    tube([12, 0, 1], 15, 1.2, DARK),
    tube([8, 0, -3], 11, 2.2, DARK),
    box([24, 0, 3], [1, 0.6, 2.4], DARK),
  ],
  bio_rifle: (colour) => [
    box([0, 0, -1], [26, 6, 6], DARK),
    tube([12, 0, 0], 11, 3.6, STEEL, 0, 2),
    ...[-3.6, 3.6].map((y) => tube([-6, y, 3], 15, 2.8, colour, 0.6)),
  ],
  shock_rifle: (colour) => [
    box([-3, 0, 0], [22, 5.5, 6.5], STEEL),
    tube([6, 0, 0], 22, 1.5, colour, 1),
    ...[-2.8, 2.8].map((y) => box([19, y, 0], [24, 1.3, 3.6], DARK)),
    ball([2, 0, 3.4], 2.6, colour, 0.9),
  ],
  link_gun: (colour) => [
    box([-2, 0, 0], [24, 7, 6], STEEL, 0, 0.8),
    box([0, 0, 3.2], [14, 2, 1], colour, 1),
    tube([10, 0, 0], 10, 2, colour, 1),
    ...barrels(3, 3.6, (y, z) => tube([9, y, z], 16, 1.3, DARK, 0, 0.6)),
  ],
  minigun: (colour) => [
    tube([-13, 0, 0], 17, 5, DARK),
    ...barrels(6, 2.8, (y, z) => tube([4, y, z], 26, 1, STEEL)),
    ...[2, 23].map((x) => tube([x, 0, 0], 2.5, x > 2 ? 4.3 : 5.4, colour, 0.3)),
  ],
  flak_cannon: (colour) => [
    box([0, 0, 0], [26, 10, 8], colour, 0.1, 0.85),
    box([0, 0, 4.2], [18, 3, 1.2], DARK),
    tube([12, 0, 0], 10, 4, DARK, 0, 5),
  ],
  rocket_launcher: (colour) => [
    box([-5, 0, -0.5], [18, 8, 8], DARK, 0, 0.8),
    ...barrels(3, 3.2, (y, z) => [...tube([0, y, z], 22, 2.7, STEEL), ...tube([17, y, z], 3, 3, colour, 0.5)]),
  ],
  lightning_gun: scoped,
  classic_sniper_rifle: scoped,
};

const cross = (size, colour) =>
  [
    [size, size / 3],
    [size / 3, size],
  ].map((face) => box([0, 0, 0], [size / 3, ...face], colour, 0.6));
const plate = (size, colour) => [
  box([0, 0, size / 5], [6, size, size * 0.6], colour, 0.4),
  box([0, 0, -size * 0.35], [1.5, size / 4, size / 2], colour, 0.4, 4),
];

const ITEM_PARTS = {
  health_pack: cross(30, "#46b4ff"),
  health_keg: [...cross(48, "#46b4ff"), ball([0, 0, 0], 14, WHITE, 0.7)],
  health_vial: [drum([0, 0, -10], 16, 5, "#46b4ff", 0.7), drum([0, 0, 6], 5, 2.5, WHITE)],
  shield: plate(28, "#ffd45c"),
  super_shield: plate(44, "#ffb020"),
  udamage: [-12, 12]
    .map((y) => box([0, y, 4], [8, 9, 32], "#d070ff", 0.9))
    .concat([box([0, 0, -14], [8, 33, 9], "#d070ff", 0.9)]),
  adrenaline: [tube([-9, 0, 0], 9, 4.5, "#ff5544", 0.5), tube([0, 0, 0], 9, 4.5, WHITE, 0.5)],
};

export const PROJECTILES = {
  Grenade: { colour: "#ffb060", size: 4 },
  BioGlob: { colour: WEAPON_COLOURS.bio_rifle, size: 7 },
  ShockProjectile: { colour: WEAPON_COLOURS.shock_rifle, size: 15 },
  LinkProjectile: { colour: WEAPON_COLOURS.link_gun, size: 5, long: 5 },
  FlakChunk: { colour: "#ffd070", size: 2, long: 7 },
  FlakShell: { colour: "#ffa02e", size: 8 },
  RocketProj: { colour: "#ff8a3c", size: 6, long: 3, smokes: true },
};

/** Returns each model's vertices, by its name. A weapon or an item has its key as its name. */
export function makeModels() {
  const models = {
    ...ITEM_PARTS,
    ball: [ball([0, 0, 0], 1, WHITE, 1)],
    beam: [tube([0, 0, 0], 1, 1, WHITE, 1)],
    disc: [drum([0, 0, 0], 1, 1, WHITE, 1)],
    base: [drum([0, 0, 0], 3, 30, DARK)],
    platform: [box([0, 0, -0.5], [1, 1, 1], "#e0b23a", 0.3), box([0, 0, -0.5], [0.8, 0.8, 1.05], "#59637a")],
    piston: [0, 1, 2, 3, 4, 5].map((n) => box([0, 0, -(n + 0.5) / 6], [1, 1, 1 / 6], n % 2 ? STEEL : "#59637a")),
    door: [box([0, 0, -0.5], [1, 1, 1], "#6d7f9c"), box([0, 0, -0.5], [1.01, 1.01, 0.1], "#e0b23a", 0.4)],
    torso: [
      box([0, 0, 11], [15, 22, 28], ARMOUR, 0.25, 1.35),
      box([0, 0, -5], [15, 22, 8], DARK),
      box([-12, 0, 14], [8, 18, 20], DARK),
      box([10, 0, 16], [2, 10, 5], "#ffe9a8", 1),
      ...[-18, 18].flatMap((y) => [ball([0, y, 21], 7, ARMOUR, 0.25), box([3, y, 9], [8, 7, 18], DARK)]),
      ball([0, 0, 35], 9, "#e8e2d8", 0.2),
      box([6.5, 0, 36], [6, 13, 4], "#ffb020", 1),
    ],
    leg: [
      box([0, 0, -10], [9, 9, 20], ARMOUR, 0.2, 1.25),
      box([0, 0, -26], [8, 8, 14], DARK),
      box([3, 0, -35], [16, 9, 5], DARK),
    ],
  };
  for (const [key, colour] of Object.entries(WEAPON_COLOURS)) {
    models[key] = [...WEAPON_PARTS[key](colour), box([-8, 0, -6], [4, 3, 9], DARK)];
    models[`${key}_ammo`] = [box([0, 0, 0], [22, 15, 14], DARK), box([0, 0, 1], [23, 16, 6], colour, 0.6)];
  }
  return Object.fromEntries(Object.entries(models).map(([name, parts]) => [name, parts.flat()]));
}
