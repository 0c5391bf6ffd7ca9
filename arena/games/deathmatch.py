"""Deathmatch: everyone against everyone, for frags."""

from math import dist

from arena.play import steering
from arena.world.contestant import Contestant, Pawn
from arena.world.match import Match
from mapdata.graph import Point


class Deathmatch:
    name = "BotDeathMatch"

    def __init__(self, match: Match) -> None:
        self._match = match
        self._last_start = ""

    def choose_start(self, player: Contestant) -> Point:
        """The game's rule: away from the others and out of their sight, and not the start that was used last."""
        start = max(self._match.level.starts, key=self._rate)
        self._last_start = start.id
        return start

    def score_death(self, victim: Contestant, killer: Contestant | None) -> None:
        if killer is None or killer is victim:
            victim.score -= 1
        else:
            killer.score += 1

    def standings(self) -> list[int]:
        return [player.score for player in self._match.players]

    def lose_enemy(self, pawn: Pawn) -> None:
        """The stock AI runs once: it halts the body, stops the fire, and picks the weapon."""
        steering.stop(pawn)
        pawn.gun.change_to_best(self._match.rng, self._match.time)

    def reset(self) -> None:
        for player in self._match.players:
            player.score = 0

    def _rate(self, start: Point) -> float:
        match = self._match
        score = -10_000.0 if start.id == self._last_start else 3000 * match.rng.random()
        if match.occupied(start.location):
            score -= 1_000_000
        for pawn in match.pawns:
            distance = dist(start.location, pawn.body.location)
            duel = len(match.players) == 2
            in_sight = (duel or distance < 3000) and match.physics.clear(start.location, pawn.body.location)
            if in_sight and distance < 3000:
                score -= 10_000 - distance
            elif duel:
                score += 2 * distance - 10_000 * in_sight
        return score
