# A map with every key: membot map examples/terrace.yaml --png terrace.png
#
# A box has x, y and z ranges. A place is [x, y] on the floor, or [x, y, z] for the floor at or below z. Every place needs
# a way to and from the first start. A list may have 2,000 entries, and the boxes may cut the ground into 50,000 pieces.
# Only `version`, `rooms`, and `starts` or `teams` are required.

version: 3  # versions 1 and 2 load unchanged
name: DM-Terrace  # letters, digits, - and _; by default the file's name
gravity: 950  # the game's, and the default; from 100 to 3000. The game's low gravity is 300.

rooms:  # boxes of air
  - {x: [0, 2000], y: [0, 1600], z: [0, 700]}  # a hall
  - {x: [2000, 2100], y: [200, 440], z: [0, 200]}  # a doorway
  - {x: [2100, 2800], y: [0, 700], z: [0, 300]}  # a side room
  - {x: [1200, 1400], y: [0, 200], z: [-300, 0]}  # a pit

blocks:  # solid boxes
  - {x: [0, 2000], y: [1200, 1600], z: [0, 300]}  # a terrace
  - {x: [1100, 1400], y: [600, 900], z: [0, 100]}  # a plinth

# A ramp rises towards +x, -x, +y or -y, at up to 45 degrees. Two along different axes may not overlap.
ramps:
  - {x: [0, 300], y: [600, 1200], z: [0, 300], rises: +y}

kill_zones:  # air that kills, and gets no links
  - {x: [1200, 1400], y: [0, 200], z: [-300, -200]}

# A lift's z spans two floors, each adjoining the middle of a side. It is a solid column that moves at 320 a second when
# stood on, and returns after 1.5 s. With `called: true` it also comes to a body at its far exit, and may have
# `rests: top`. `centre_above` raises its LiftCenter by up to 88.
lifts:
  - {x: [1780, 2000], y: [980, 1200], z: [0, 300]}

doors:  # each sinks for a body within 200, and shuts 2 s after it has left
  - {x: [2030, 2070], y: [200, 440], z: [0, 200]}

jump_pads:  # the throw peaks 120 above the higher end, and must clear the walls
  - {from: [600, 800], to: [600, 1400]}

# A teleporter goes one way. The entry of a way back must be over 115 from the exit.
# Pogamut's navigator crashes if a teleporter is the point nearest its goal, and turns towards the exit 200 short of the
# entry. For its bots, put `points` round an entry, in a niche that points towards the exit.
teleporters:
  - {from: [2650, 550], to: [1400, 1400]}

# A jump may be 140 high or about 600 long; drops are found for you. To copy the faults of real maps, `fault: unmarked`
# exports one without its launch, and `fault: impossible` allows one from 180 to about 240 high.
jumps:
  - {from: [1250, 470], to: [1250, 750]}

starts: [[200, 200], [1800, 1450]]
points: [[2450, 550]]  # extra path points

teams:  # for capture the flag
  red: {base: [400, 400], starts: [[600, 200]]}
  blue: {base: [2600, 200], starts: [[2300, 150]]}

# Weapons: assault_rifle, bio_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun and
# classic_sniper_rifle, each also with _ammo; and shield_gun.
# Others: health_vial, health_pack, health_keg, shield, super_shield, udamage and adrenaline.
items:
  flak_cannon: [[1000, 1400]]
  health_pack: [[900, 300]]

wildcards: [[1700, 600]]  # each comes back as health_pack, health_keg, super_shield or udamage
