"""Net damage a second of each weapon and fire mode, by distance, against a strafing target.

Written by `python -m scripts.tools.measure_weapons --seconds 240 --seed 0` under version 1 of the arena's rules.
"""

BANDS = (200, 400, 650, 1000, 1500, 2500)  # upper edges; the last band has none

DAMAGE_PER_SECOND: dict[tuple[str, bool], tuple[float, ...]] = {
    ("shield_gun", False): (37.5, 21.6, 5.4, 0.8, 0.0, 0.0, 0.0),
    ("assault_rifle", False): (36.3, 20.3, 14.0, 9.6, 6.0, 3.4, 1.8),
    ("assault_rifle", True): (10.8, 13.3, 7.4, 1.5, 0.0, 1.8, 1.6),
    ("bio_rifle", False): (38.1, 39.9, 33.9, 26.4, 22.2, 15.4, 11.4),
    ("bio_rifle", True): (6.3, 18.2, 18.6, 11.3, 2.6, 0.4, 0.0),
    ("shock_rifle", False): (41.7, 31.0, 22.6, 19.5, 15.0, 12.2, 7.7),
    ("shock_rifle", True): (17.6, 24.9, 22.5, 14.7, 7.0, 4.7, 6.5),
    ("link_gun", False): (116.8, 61.2, 33.7, 17.0, 11.3, 6.3, 3.9),
    ("link_gun", True): (39.7, 34.3, 26.8, 23.8, 5.0, 0.2, 0.0),
    ("minigun", False): (85.4, 46.1, 32.5, 26.1, 17.8, 11.0, 6.3),
    ("minigun", True): (57.5, 31.9, 20.8, 18.3, 12.5, 9.6, 6.6),
    ("flak_cannon", False): (104.4, 67.5, 41.9, 28.7, 12.9, 4.6, 1.2),
    ("flak_cannon", True): (20.2, 22.5, 10.9, 2.2, 0.1, 6.9, 0.1),
    ("rocket_launcher", False): (30.5, 44.9, 42.9, 28.7, 19.0, 10.4, 8.1),
    ("rocket_launcher", True): (17.4, 39.3, 38.1, 29.7, 21.9, 10.0, 6.3),
    ("lightning_gun", False): (35.9, 22.2, 16.3, 9.8, 11.5, 6.5, 4.4),
    ("classic_sniper_rifle", False): (36.0, 19.6, 15.6, 11.2, 8.9, 6.6, 6.3),
}
