# Two storeys round a casting hall. A ramp, a lift, a jump pad and a teleporter lead up to the galleries,
# a door shuts off the store, and only a double jump gets on to the crucible.
version: 1
name: DM-Foundry

rooms:
  - {x: [-1200, 1200], y: [-1000, 1000], z: [0, 800]}   # the hall
  - {x: [-1900, -1280], y: [-500, 1000], z: [0, 260]}   # the store
  - {x: [-1280, -1200], y: [-400, -160], z: [0, 200]}   # its doorway
  - {x: [-1280, -1200], y: [640, 920], z: [0, 220]}     # its open arch
  - {x: [-1900, -1700], y: [-800, -500], z: [0, 200]}   # the way to the teleporter
  - {x: [-1700, -1280], y: [-800, -700], z: [0, 200]}   # whose niche points at its exit, as Pogamut needs

blocks:
  - {x: [-1200, 1200], y: [560, 1000], z: [288, 320]}   # north gallery, with floor beneath
  - {x: [760, 1200], y: [-1000, -160], z: [0, 320]}     # east terrace
  - {x: [760, 1200], y: [-160, 560], z: [288, 320]}     # the bridge between them
  - {x: [-1200, -840], y: [300, 560], z: [0, 320]}      # the lift's landing
  - {x: [-400, -280], y: [560, 680], z: [0, 800]}       # columns
  - {x: [280, 400], y: [560, 680], z: [0, 800]}
  - {x: [-600, -400], y: [-420, -160], z: [0, 800]}     # the chimney
  - {x: [-140, 140], y: [-60, 220], z: [0, 110]}        # the crucible

ramps:
  - {x: [-40, 760], y: [-1000, -700], z: [0, 320], rises: +x}

lifts:
  - {x: [-1200, -980], y: [80, 300], z: [0, 320]}

doors:
  - {x: [-1256, -1224], y: [-400, -160], z: [0, 200]}

jump_pads:
  - {from: [380, -420], to: [960, -420]}

teleporters:
  - {from: [-1340, -750], to: [1040, 840, 320]}

# Round the entry, even behind walls: Pogamut crashes if a teleporter is the point nearest its goal.
points: [[-1456, -750], [-1130, -750], [-1350, -430]]

jumps:
  - {from: [0, -300], to: [0, 30]}

starts: [[-1700, 840], [-1000, -840], [1040, 840, 0], [1060, -860], [-1040, 840, 320], [0, 840, 0], [560, 840, 320],
         [-220, -520]]

items:
  flak_cannon: [[-1600, 240]]
  rocket_launcher: [[980, 200, 0]]
  shock_rifle: [[0, 780, 320]]
  link_gun: [[-680, -800]]
  minigun: [[980, -640]]
  bio_rifle: [[-680, 800, 0]]
  lightning_gun: [[-720, 780, 320]]
  flak_cannon_ammo: [[-1780, 240], [520, 300]]
  rocket_launcher_ammo: [[1080, 0, 0], [-560, 200]]
  shock_rifle_ammo: [[200, 900, 320], [-900, -480]]
  link_gun_ammo: [[-440, -880]]
  minigun_ammo: [[1100, -240]]
  bio_rifle_ammo: [[-440, 900, 0]]
  lightning_gun_ammo: [[-480, 900, 320]]
  assault_rifle_ammo: [[600, -80]]
  health_pack: [[-1480, 560], [560, 840, 0], [-1080, -620], [980, 480, 320]]
  health_vial: [[160, -850], [320, -850], [480, -850]]
  shield: [[980, 140, 320]]
  super_shield: [[-1520, -60]]
  udamage: [[0, 140]]
