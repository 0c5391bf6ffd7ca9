# A large, open map. A raised causeway runs from one bastion to the other, with a field on each side and a tunnel
# under its middle. Sight lines reach 5,000. The layout is the same after half a turn.
version: 1
name: DM-Causeway

rooms:
  - {x: [-2600, 2600], y: [-1500, 1500], z: [0, 1000]}

blocks:
  - {x: [-2600, -1900], y: [-560, 560], z: [0, 192]}    # west bastion
  - {x: [1900, 2600], y: [-560, 560], z: [0, 192]}      # east bastion
  - {x: [-1900, -240], y: [-200, 200], z: [0, 192]}     # the causeway
  - {x: [240, 1900], y: [-200, 200], z: [0, 192]}
  - {x: [-240, 240], y: [-200, 200], z: [160, 192]}     # the tunnel's roof
  - {x: [-2020, -1900], y: [200, 560], z: [0, 420]}     # a screen on each bastion
  - {x: [1900, 2020], y: [-560, -200], z: [0, 420]}
  # Cover in the fields.
  - {x: [-1400, -1140], y: [760, 1060], z: [0, 420]}
  - {x: [1140, 1400], y: [-1060, -760], z: [0, 420]}
  - {x: [-160, 160], y: [760, 1060], z: [0, 420]}
  - {x: [-160, 160], y: [-1060, -760], z: [0, 420]}
  - {x: [1300, 1560], y: [760, 1060], z: [0, 420]}
  - {x: [-1560, -1300], y: [-1060, -760], z: [0, 420]}

ramps:
  - {x: [-2600, -2200], y: [560, 1060], z: [0, 192], rises: -y}
  - {x: [-2600, -2200], y: [-1060, -560], z: [0, 192], rises: +y}
  - {x: [2200, 2600], y: [560, 1060], z: [0, 192], rises: -y}
  - {x: [2200, 2600], y: [-1060, -560], z: [0, 192], rises: +y}
  - {x: [560, 900], y: [200, 760], z: [0, 192], rises: -y}
  - {x: [-900, -560], y: [-760, -200], z: [0, 192], rises: +y}

starts: [[-2400, 340], [2400, -340], [-1900, 1280], [1900, -1280], [-1900, -1280], [1900, 1280], [-500, 1280],
         [500, -1280], [-1500, 480], [1500, -480]]

items:
  lightning_gun: [[-2300, 0]]
  classic_sniper_rifle: [[2300, 0]]
  shock_rifle: [[-1300, 1280], [1300, -1280]]
  minigun: [[1500, 480], [-1500, -480]]
  rocket_launcher: [[0, 520]]
  flak_cannon: [[0, -520]]
  link_gun: [[700, 1200], [-700, -1200]]
  lightning_gun_ammo: [[-2460, -300], [1200, 0]]
  classic_sniper_rifle_ammo: [[2460, 300], [-1200, 0]]
  shock_rifle_ammo: [[-1040, 1340], [1040, -1340]]
  minigun_ammo: [[1800, 700], [-1800, -700]]
  rocket_launcher_ammo: [[-400, 440], [900, -600]]
  flak_cannon_ammo: [[400, -440], [-900, 600]]
  link_gun_ammo: [[1000, 1300], [-1000, -1300]]
  health_pack: [[-2400, 1300], [2400, -1300], [2400, 1300], [-2400, -1300], [0, 1280], [0, -1280]]
  health_vial: [[-760, 0], [-600, 0], [600, 0], [760, 0]]
  adrenaline: [[-1700, 0], [1700, 0]]
  shield: [[-700, 920]]
  health_keg: [[700, -920]]
  super_shield: [[0, 0, 0]]
  udamage: [[0, 0, 192]]
