# Two keeps, joined by a hall and by a gallery along each side. Half a turn about the origin maps the red half on to
# the blue, so every entry is followed by its twin.
version: 2
name: CTF-Crossing

rooms:
  - {x: [-1100, 1100], y: [-800, 800], z: [0, 700]}     # the hall
  - {x: [-2700, -1700], y: [-600, 600], z: [0, 500]}    # the keeps
  - {x: [1700, 2700], y: [-600, 600], z: [0, 500]}
  - {x: [-1700, -1100], y: [200, 560], z: [0, 300]}     # their gates, set aside so that no flag is seen from the hall
  - {x: [1100, 1700], y: [-560, -200], z: [0, 300]}
  - {x: [-2300, 2300], y: [1050, 1450], z: [0, 320]}    # the galleries
  - {x: [-2300, 2300], y: [-1450, -1050], z: [0, 320]}
  - {x: [-2300, -1960], y: [-1050, 1050], z: [0, 300]}  # from the keeps to the galleries
  - {x: [1960, 2300], y: [-1050, 1050], z: [0, 300]}
  - {x: [-700, -380], y: [-1050, -800], z: [0, 260]}    # from the hall to the galleries
  - {x: [380, 700], y: [800, 1050], z: [0, 260]}

blocks:
  - {x: [-200, 200], y: [-200, 200], z: [0, 120]}       # the dais
  - {x: [-760, -600], y: [160, 480], z: [0, 700]}       # screens before the gates
  - {x: [600, 760], y: [-480, -160], z: [0, 700]}
  - {x: [-900, -780], y: [1050, 1260], z: [0, 320]}     # buttresses, which break the view along each gallery
  - {x: [780, 900], y: [-1260, -1050], z: [0, 320]}
  - {x: [-200, -80], y: [1240, 1450], z: [0, 320]}
  - {x: [80, 200], y: [-1450, -1240], z: [0, 320]}

ramps:
  - {x: [-200, 200], y: [-500, -200], z: [0, 120], rises: +y}
  - {x: [-200, 200], y: [200, 500], z: [0, 120], rises: -y}

teams:
  red:
    base: [-2480, -200]
    starts: [[-2130, 1250], [-2130, -1250], [-1500, 1330], [-1500, -1330], [-1350, 380], [-950, -650]]
  blue:
    base: [2480, 200]
    starts: [[2130, -1250], [2130, 1250], [1500, -1330], [1500, 1330], [1350, -380], [950, 650]]

# Where the path points that are added unasked would differ between the halves.
points: [[-540, -1200], [540, 1200], [-540, -900], [540, 900], [-900, -1280], [900, 1280], [-100, 1150], [100, -1150],
         [-2130, 380], [2130, -380], [-2130, -450], [2130, 450]]

items:
  flak_cannon: [[-1850, 100], [1850, -100]]
  minigun: [[-1800, 1250], [1800, -1250]]
  link_gun: [[-1800, -1250], [1800, 1250]]
  shock_rifle: [[-930, 0], [930, 0]]
  rocket_launcher: [[-480, -620], [480, 620]]
  lightning_gun: [[-500, 1250], [500, -1250]]
  flak_cannon_ammo: [[-1850, -400], [1850, 400]]
  minigun_ammo: [[-1200, 1200], [1200, -1200]]
  link_gun_ammo: [[-1200, -1200], [1200, 1200]]
  shock_rifle_ammo: [[-930, -330], [930, 330]]
  rocket_launcher_ammo: [[-400, -100], [400, 100]]
  lightning_gun_ammo: [[-450, 650], [450, -650]]
  health_pack: [[-2520, 420], [2520, -420], [-930, 650], [930, -650]]
  health_vial: [[-2130, 830], [2130, -830], [-2130, -830], [2130, 830]]
  shield: [[-250, -1250], [250, 1250]]
  super_shield: [[0, 0]]
