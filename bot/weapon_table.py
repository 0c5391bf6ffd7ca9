"""Damage a second of each weapon and fire mode in each distance band. Provisional figures."""

BANDS = (300, 600, 1000, 1500, 2500)  # upper edges; the last band has none

DAMAGE_PER_SECOND: dict[tuple[str, bool], tuple[float, ...]] = {
    ("assault_rifle", False): (30, 18, 9, 5, 2, 1),
    ("minigun", False): (70, 50, 30, 18, 8, 4),
    ("minigun", True): (50, 40, 30, 22, 12, 8),
    ("flak_cannon", False): (90, 50, 20, 8, 3, 1),
    ("rocket_launcher", False): (30, 50, 30, 15, 5, 2),
    ("link_gun", False): (80, 45, 20, 10, 4, 2),
    ("shock_rifle", False): (40, 30, 25, 20, 15, 10),
    ("bio_rifle", False): (50, 30, 10, 2, 0, 0),
    ("lightning_gun", False): (28, 22, 20, 16, 12, 8),
}
