"""This module has the rules of a deathmatch."""

from collections.abc import Sequence
from math import dist

from arena.play import steering
from arena.world.contestant import Contestant, Pawn
from arena.world.match import Match
from mapdata.graph import Point


class Deathmatch:
    """In a `Deathmatch`, every player fights every other, and each kill, or frag, scores a point."""

    name = "BotDeathMatch"
    adrenaline_per_kill = 5

    def __init__(self, match: Match) -> None:
        self._match = match
        self._last_start = ""

    def choose_start(self, player: Contestant) -> Point:
        """Choose a start by the game's rule: far from the other players, out of their sight, and not the last used."""
        start = max(self._starts(player), key=self._rate)
        self._last_start = start.id
        return start

    def score_death(self, victim: Contestant, killer: Contestant | None) -> None:
        self._score_frag(victim, killer)

    def advance(self) -> None:
        pass

    def remove(self, pawn: Pawn) -> None:
        pass

    def standings(self) -> list[int]:
        return [player.score for player in self._match.players]

    def lose_enemy(self, pawn: Pawn) -> None:
        """Halt the body, stop its fire and choose its weapon, as the game's own AI does when a target dies."""
        steering.stop(pawn)
        pawn.gun.change_to_best(self._match.rng, self._match.time)

    def reset(self) -> None:
        for player in self._match.players:
            player.score = 0

    def _score_frag(self, victim: Contestant, killer: Contestant | None) -> tuple[Contestant, int]:
        """Score a death, and return the player whose score changed and by how much."""
        scorer = killer or victim
        points = -1 if scorer is victim or scorer.is_mate_of(victim) else 1
        scorer.score += points
        return scorer, points

    def _starts(self, player: Contestant) -> Sequence[Point]:
        return self._match.level.starts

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
