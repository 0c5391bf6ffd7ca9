"""The net damage a second of each weapon, fire mode and aim, by distance, against a running target.

Written by `python -m scripts.tools.measure_weapons --seconds 600 --seed 0` under version 3 of the arena's rules.
"""

BANDS = (250, 500, 800, 1200, 1800)  # upper edges; the last band has none

DAMAGE_PER_SECOND: dict[tuple[str, bool, str], tuple[float, ...]] = {
    ("assault_rifle", False, "lock"): (30.5, 16.6, 10.0, 7.5, 5.2, 2.8),
    ("assault_rifle", False, "lead"): (37.4, 34.3, 25.2, 16.5, 9.9, 7.0),
    ("assault_rifle", True, "lock"): (6.8, 16.7, 1.7, 2.1, 1.0, 0.0),
    ("assault_rifle", True, "lead"): (23.3, 20.5, 5.1, 1.7, 0.5, 1.3),
    ("bio_rifle", False, "lock"): (38.2, 23.7, 11.2, 7.8, 6.6, 5.2),
    ("bio_rifle", False, "lead"): (25.1, 26.0, 10.4, 8.7, 5.0, 5.9),
    ("bio_rifle", True, "lock"): (6.0, 5.3, 2.4, 0.3, 3.9, 1.7),
    ("bio_rifle", True, "lead"): (18.2, 14.3, 8.5, 7.8, 3.6, 8.5),
    ("shock_rifle", False, "lock"): (44.0, 30.0, 21.0, 14.2, 12.8, 9.0),
    ("shock_rifle", False, "lead"): (61.2, 68.7, 58.2, 51.2, 36.5, 23.4),
    ("shock_rifle", True, "lock"): (14.5, 9.1, 4.1, 1.9, 0.7, 0.3),
    ("shock_rifle", True, "lead"): (22.6, 15.9, 6.2, 1.5, 0.7, 1.5),
    ("link_gun", False, "lock"): (79.2, 22.8, 12.6, 6.3, 2.6, 0.6),
    ("link_gun", False, "lead"): (54.7, 21.9, 12.8, 8.2, 4.8, 4.9),
    ("link_gun", True, "lock"): (35.6, 26.0, 22.9, 18.3, 0.2, 0.0),
    ("link_gun", True, "lead"): (30.8, 32.5, 35.9, 27.7, 1.0, 0.0),
    ("minigun", False, "lock"): (73.6, 41.5, 24.7, 16.1, 10.4, 5.1),
    ("minigun", False, "lead"): (92.1, 88.5, 67.3, 41.1, 22.8, 10.2),
    ("minigun", True, "lock"): (52.0, 31.4, 16.2, 12.3, 9.4, 7.5),
    ("minigun", True, "lead"): (64.6, 64.5, 60.0, 41.2, 28.7, 13.9),
    ("flak_cannon", False, "lock"): (95.9, 41.6, 19.0, 6.6, 2.7, 0.4),
    ("flak_cannon", False, "lead"): (125.9, 77.9, 42.2, 13.1, 4.2, 1.4),
    ("flak_cannon", True, "lock"): (31.9, 10.1, 5.0, 1.1, 1.1, -0.2),
    ("flak_cannon", True, "lead"): (41.1, 39.5, 12.8, 5.7, 3.9, 2.8),
    ("rocket_launcher", False, "lock"): (48.0, 37.1, 12.5, 3.0, 2.8, 1.6),
    ("rocket_launcher", False, "lead"): (41.3, 49.2, 12.1, 6.8, 1.9, -0.3),
    ("rocket_launcher", True, "lock"): (23.1, 23.4, 8.8, 3.0, -0.1, -1.2),
    ("rocket_launcher", True, "lead"): (16.0, 23.1, 0.9, 4.2, 0.9, -0.9),
    ("lightning_gun", False, "lock"): (30.0, 23.8, 8.5, 9.3, 9.6, 4.8),
    ("lightning_gun", False, "lead"): (31.5, 46.0, 42.4, 43.0, 30.5, 16.9),
    ("classic_sniper_rifle", False, "lock"): (34.3, 23.6, 8.7, 12.2, 5.4, 6.9),
    ("classic_sniper_rifle", False, "lead"): (38.2, 37.9, 46.7, 40.8, 24.5, 17.7),
}
