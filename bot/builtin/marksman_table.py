"""This table gives the net damage a second of each gun and aim, by distance, against a running target.

Written by `python -m scripts.tools.measure_weapons --seconds 900 --seed 0` under version 3 of the arena's rules.
"""

BANDS = (250, 500, 800, 1200, 1800)  # upper edges; the last band has none

DAMAGE_PER_SECOND: dict[tuple[str, bool, str], tuple[float, ...]] = {
    ("assault_rifle", False, "lock"): (30.5, 17.2, 10.5, 7.3, 4.9, 2.9),
    ("assault_rifle", False, "lead"): (36.6, 34.5, 24.8, 16.5, 10.9, 6.7),
    ("assault_rifle", True, "lock"): (12.5, 8.4, 1.8, 1.4, 1.6, 0.1),
    ("assault_rifle", True, "lead"): (14.9, 23.7, 6.9, 2.8, 2.4, 2.5),
    ("bio_rifle", False, "lock"): (33.5, 22.8, 12.2, 6.3, 7.3, 3.8),
    ("bio_rifle", False, "lead"): (19.1, 22.2, 10.0, 7.4, 6.3, 4.4),
    ("bio_rifle", True, "lock"): (6.9, 8.7, 1.1, 2.9, 2.9, 1.0),
    ("bio_rifle", True, "lead"): (28.2, 16.5, 8.3, 4.1, 5.6, 4.1),
    ("shock_rifle", False, "lock"): (48.0, 29.2, 21.5, 14.4, 12.4, 7.9),
    ("shock_rifle", False, "lead"): (57.3, 69.4, 57.3, 53.6, 37.7, 23.7),
    ("shock_rifle", True, "lock"): (24.9, 10.7, 5.4, 1.9, 1.2, 0.8),
    ("shock_rifle", True, "lead"): (20.4, 18.2, 5.1, 3.0, 1.0, 1.2),
    ("link_gun", False, "lock"): (67.7, 26.1, 13.6, 5.9, 2.9, 2.4),
    ("link_gun", False, "lead"): (44.9, 25.9, 15.0, 10.4, 7.6, 9.0),
    ("link_gun", True, "lock"): (33.1, 26.5, 21.8, 18.3, 0.4, 0.0),
    ("link_gun", True, "lead"): (37.3, 29.9, 35.4, 27.8, 1.0, 0.0),
    ("minigun", False, "lock"): (72.8, 40.0, 25.8, 16.0, 10.8, 5.5),
    ("minigun", False, "lead"): (92.2, 88.0, 68.5, 42.1, 22.7, 10.5),
    ("minigun", True, "lock"): (49.1, 29.7, 17.9, 13.0, 8.9, 7.2),
    ("minigun", True, "lead"): (63.6, 65.5, 59.3, 42.3, 28.4, 15.3),
    ("flak_cannon", False, "lock"): (76.1, 51.6, 18.9, 10.2, 3.0, -0.5),
    ("flak_cannon", False, "lead"): (89.4, 90.6, 40.0, 11.5, 4.1, 2.2),
    ("flak_cannon", True, "lock"): (30.8, 11.8, 1.8, 0.9, -0.3, -0.0),
    ("flak_cannon", True, "lead"): (41.2, 38.3, 13.0, 8.0, 3.2, 0.9),
    ("rocket_launcher", False, "lock"): (28.5, 42.2, 11.5, 5.7, 2.1, -0.5),
    ("rocket_launcher", False, "lead"): (32.9, 56.1, 15.2, 7.4, 1.7, 0.3),
    ("rocket_launcher", True, "lock"): (19.6, 24.3, 9.9, 3.5, -0.6, -0.7),
    ("rocket_launcher", True, "lead"): (22.6, 22.0, -1.1, 1.9, -0.5, 0.5),
    ("lightning_gun", False, "lock"): (35.3, 21.8, 11.4, 9.8, 11.4, 6.6),
    ("lightning_gun", False, "lead"): (33.2, 45.1, 39.4, 43.2, 29.3, 12.0),
    ("classic_sniper_rifle", False, "lock"): (35.8, 22.4, 10.4, 12.7, 6.8, 5.5),
    ("classic_sniper_rifle", False, "lead"): (38.4, 37.9, 46.6, 38.7, 25.1, 16.6),
}
