"""This table gives the net damage per second of each weapon and fire mode, by distance, against a strafing target.

AdvanceBot, collector and veteran choose guns by this table, so it never changes. It was measured under version 2 of the
arena's rules, with the aim left to the server: two bots circled each other in a bare hall, for 240 seconds a band.
"""

BANDS = (200, 400, 650, 1000, 1500, 2500)  # the upper edge of each band of distance; the last band has none

DAMAGE_PER_SECOND: dict[tuple[str, bool], tuple[float, ...]] = {
    ("shield_gun", False): (36.6, 21.7, 5.1, 1.0, 0.0, 0.0, 0.0),
    ("assault_rifle", False): (35.5, 20.3, 13.7, 9.3, 5.8, 3.3, 1.8),
    ("assault_rifle", True): (9.4, 11.8, 6.7, 1.2, 0.2, 0.7, 3.5),
    ("bio_rifle", False): (35.9, 38.8, 32.2, 26.6, 21.6, 16.7, 13.2),
    ("bio_rifle", True): (10.8, 17.1, 18.9, 10.0, 2.1, 0.1, 0.0),
    ("shock_rifle", False): (41.7, 30.9, 24.7, 19.8, 16.5, 11.9, 10.2),
    ("shock_rifle", True): (19.0, 23.4, 21.4, 14.5, 6.6, 4.8, 5.7),
    ("link_gun", False): (116.8, 61.0, 34.0, 13.8, 9.3, 6.1, 2.7),
    ("link_gun", True): (40.1, 35.1, 27.0, 25.3, 6.7, 0.1, 0.0),
    ("minigun", False): (85.1, 46.6, 33.4, 26.5, 16.5, 11.3, 6.9),
    ("minigun", True): (56.4, 32.2, 22.6, 18.3, 11.9, 10.0, 7.8),
    ("flak_cannon", False): (105.8, 65.7, 45.7, 26.4, 11.1, 4.0, 1.0),
    ("flak_cannon", True): (22.6, 23.8, 11.3, 1.9, 0.2, 5.1, 0.3),
    ("rocket_launcher", False): (28.9, 45.1, 44.1, 27.3, 20.7, 6.3, 8.0),
    ("rocket_launcher", True): (16.3, 41.4, 43.7, 32.8, 14.3, 8.4, 5.5),
    ("lightning_gun", False): (35.2, 20.2, 14.9, 11.1, 9.0, 7.3, 4.5),
    ("classic_sniper_rifle", False): (35.4, 21.9, 13.7, 11.4, 10.7, 8.2, 4.7),
}
