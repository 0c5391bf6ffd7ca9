"""Net damage a second of each weapon and fire mode, by distance, against a strafing target.

Written by `python scripts/measure_weapons.py --seconds 240 --seed 0` under version 1 of the arena's rules.
"""

BANDS = (200, 400, 650, 1000, 1500, 2500)  # upper edges; the last band has none

DAMAGE_PER_SECOND: dict[tuple[str, bool], tuple[float, ...]] = {
    ("assault_rifle", False): (36.2, 18.2, 14.0, 9.0, 5.7, 3.0, 2.0),
    ("assault_rifle", True): (12.1, 12.6, 5.6, 0.5, 0.0, 0.7, 0.1),
    ("bio_rifle", False): (37.9, 37.8, 33.7, 27.4, 21.2, 15.8, 15.2),
    ("bio_rifle", True): (7.2, 17.4, 21.5, 18.8, 6.3, 0.1, 0.0),
    ("shock_rifle", False): (42.4, 30.2, 24.8, 19.6, 15.0, 12.5, 8.6),
    ("shock_rifle", True): (16.3, 22.4, 21.6, 13.9, 9.1, 3.7, 5.4),
    ("link_gun", False): (120.0, 56.8, 34.2, 16.4, 9.3, 5.9, 3.5),
    ("link_gun", True): (41.3, 33.5, 27.2, 24.3, 4.8, 0.1, 0.0),
    ("minigun", False): (85.2, 44.7, 34.2, 25.7, 17.0, 10.5, 7.0),
    ("minigun", True): (57.1, 28.7, 22.1, 18.3, 12.9, 11.0, 6.6),
    ("flak_cannon", False): (105.7, 69.8, 48.0, 28.6, 10.6, 4.4, 1.5),
    ("flak_cannon", True): (20.2, 22.5, 10.9, 2.2, 0.1, 7.0, 0.1),
    ("rocket_launcher", False): (30.5, 44.9, 42.9, 28.7, 19.0, 10.4, 8.1),
    ("rocket_launcher", True): (17.4, 39.3, 38.1, 29.7, 21.9, 10.0, 6.3),
    ("lightning_gun", False): (36.6, 25.1, 14.3, 12.9, 6.4, 8.0, 4.6),
    ("classic_sniper_rifle", False): (37.3, 21.3, 13.8, 10.8, 9.6, 6.1, 6.1),
}
