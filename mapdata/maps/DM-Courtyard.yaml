# A small, flat duelling map: a walled yard inside a cloister, with an alcove at each end.
# The layout is the same after half a turn, so neither side is favoured.
version: 1
name: DM-Courtyard

rooms:
  - {x: [-1400, 1400], y: [-1100, 1100], z: [0, 480]}
  - {x: [-1720, -1400], y: [-260, 260], z: [0, 260]}    # west alcove
  - {x: [1400, 1720], y: [-260, 260], z: [0, 260]}      # east alcove

blocks:
  # The yard's wall: four corners, with a gate in each side.
  - {x: [-900, -260], y: [600, 680], z: [0, 480]}
  - {x: [-900, -820], y: [260, 600], z: [0, 480]}
  - {x: [260, 900], y: [600, 680], z: [0, 480]}
  - {x: [820, 900], y: [260, 600], z: [0, 480]}
  - {x: [-900, -260], y: [-680, -600], z: [0, 480]}
  - {x: [-900, -820], y: [-600, -260], z: [0, 480]}
  - {x: [260, 900], y: [-680, -600], z: [0, 480]}
  - {x: [820, 900], y: [-600, -260], z: [0, 480]}
  # Two pillars, which hide one alcove from the other.
  - {x: [-440, -260], y: [0, 260], z: [0, 480]}
  - {x: [260, 440], y: [-260, 0], z: [0, 480]}

starts: [[-1220, 920], [1220, -920], [1220, 920], [-1220, -920], [-640, 440], [640, -440], [560, 440], [-560, -440]]

items:
  rocket_launcher: [[-1580, 0]]
  flak_cannon: [[1580, 0]]
  shock_rifle: [[0, 900]]
  minigun: [[0, -900]]
  link_gun: [[-1150, -520]]
  bio_rifle: [[1150, 520]]
  lightning_gun: [[0, 0]]
  rocket_launcher_ammo: [[-1560, 170], [1150, -520]]
  flak_cannon_ammo: [[1560, -170], [-1150, 520]]
  shock_rifle_ammo: [[300, 960], [-640, -120]]
  minigun_ammo: [[-300, -960], [640, 120]]
  link_gun_ammo: [[-800, -900]]
  bio_rifle_ammo: [[800, 900]]
  lightning_gun_ammo: [[120, 300]]
  assault_rifle_ammo: [[-120, -300]]
  health_pack: [[-640, 900], [640, -900], [-1560, -170], [1560, 170]]
  health_vial: [[-300, 460], [-180, 460], [300, -460], [180, -460]]
  shield: [[-1150, 0]]
  udamage: [[1150, 0]]
