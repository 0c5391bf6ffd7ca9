"""This module has the rules of capture the flag, without the translocator."""

from collections.abc import Sequence
from math import dist, hypot

from arena.games.team_deathmatch import TeamDeathmatch
from arena.rules import INSTANT
from arena.world import perception
from arena.world.contestant import Contestant, Pawn
from arena.world.flag import FLAG_HALF_HEIGHT, Flag
from arena.world.geometry import along, between, dot
from arena.world.match import Match
from mapdata.angles import heading
from mapdata.body import RADIUS
from mapdata.graph import Point
from mapdata.level import TEAMS

_DROPPED_SECONDS = 25.0
_FLIGHT_SECONDS = 0.5  # how long a flag flies when its carrier drops it
_NEAR_BASE = 1024.0
_AIM_COSINE, _AIM_RANGE = 0.97, 4000.0  # within which a player counts as aiming at another


class CaptureTheFlag(TeamDeathmatch):
    """In `CaptureTheFlag`, a team scores by carrying the enemy's flag to its own while its own is at home."""

    name = "BotCTFGame"
    adrenaline_per_kill = 2

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        match.flags = [
            Flag(f"{match.level.name}.x{TEAMS[team].title()}Flag", team, base.location)
            for team, base in enumerate(match.level.flag_bases())
        ]

    def advance(self) -> None:
        """Send home a flag that has lain dropped for too long, and handle each touch of a flag."""
        match = self._match
        for flag in match.flags:
            if flag.dropped_at and flag.returns_at <= match.time + INSTANT:
                flag.send_home()
        touches = [(pawn, flag) for flag in match.flags for pawn in match.pawns if _touches(pawn, flag)]
        match.rng.shuffle(touches)  # nobody gains from the order of joining
        for pawn, flag in touches:
            if _touches(pawn, flag) and not match.over:  # an earlier touch may have moved it
                self._touch(pawn, flag)

    def score_death(self, victim: Contestant, killer: Contestant | None) -> None:
        """Score the frag, with a bonus for killing a carrier or a player who was aiming at the killer's carrier."""
        _, points = self._score_frag(victim, killer)
        if killer and points > 0 and (pawn := victim.pawn):
            carriers = [flag.holder for flag in self._match.flags if flag.holder]
            if pawn in carriers:
                _award(killer, 2, adrenaline=10)
            killer.score += any(other.player.team == killer.team and self._aims_at(pawn, other) for other in carriers)

    def remove(self, pawn: Pawn) -> None:
        """Drop the flag that a pawn carries, if any."""
        for flag in self._match.flags:
            if flag.holder is pawn:
                self._drop(flag, pawn)

    def reset(self) -> None:
        super().reset()
        for flag in self._match.flags:
            flag.send_home()

    def _starts(self, player: Contestant) -> Sequence[Point]:
        level = self._match.level
        return [level.graph.points[start] for start in level.bases[player.team].starts]

    def _touch(self, pawn: Pawn, flag: Flag) -> None:
        player, other = pawn.player, self._match.flags[1 - flag.team]
        if player.team != flag.team:
            if player.auto_pickup:
                self._take(pawn, flag)
        elif flag.dropped_at:
            _award(player, _points_for_return(flag, other), adrenaline=5)
            flag.send_home()
        elif other.holder is pawn:
            self._capture(player, other)

    def _take(self, pawn: Pawn, flag: Flag) -> None:
        flag.holder, flag.dropped_at = pawn, None
        if pawn.player not in flag.carriers:
            flag.carriers.append(pawn.player)
        pawn.protected_until = 0.0
        if pawn.route:
            pawn.leg_deadline = self._match.time  # which ends this leg of a MOVE

    def _capture(self, player: Contestant, flag: Flag) -> None:
        match = self._match
        _award(player, 5, adrenaline=25)
        flag.carriers[0].score += 5
        for carrier in flag.carriers:
            carrier.score += min(max(20 // len(flag.carriers), 1), 5)
        flag.send_home()
        match.team_scores[player.team] += 1
        if match.on_capture:
            match.on_capture(player)
        match.end_if_won()

    def _drop(self, flag: Flag, pawn: Pawn) -> None:
        """Throw a flag a short way, or as far as a wall. If it would be lost there, send it home."""
        match, centre = self._match, pawn.body.location
        vx, vy, _ = pawn.body.velocity
        velocity = along((vx / 2, vy / 2, 0.0), heading(0, match.rng.uniform(0, 65536)), match.rng.uniform(100, 200))
        seconds = _FLIGHT_SECONDS
        if hit := match.physics.trace(centre, along(centre, velocity, seconds)):
            seconds = max(0.0, seconds * hit[0] - RADIUS / hypot(*velocity))
        if floor := match.physics.landing(along(centre, velocity, seconds)):
            flag.holder, flag.dropped_at = None, (floor[0], floor[1], floor[2] + FLAG_HALF_HEIGHT)
            flag.returns_at = match.time + _DROPPED_SECONDS
        else:
            flag.send_home()

    def _aims_at(self, pawn: Pawn, other: Pawn) -> bool:
        line = between(pawn.eye, other.body.location)
        distance = hypot(*line)
        ahead = distance < _AIM_RANGE and dot(line, pawn.view) > _AIM_COSINE * distance
        return ahead and perception.has_line(self._match, pawn, other)


def _touches(pawn: Pawn, flag: Flag) -> bool:
    return flag.holder is None and flag.touches(pawn.body.location)


def _points_for_return(flag: Flag, other: Flag) -> int:
    from_home, from_enemy = dist(flag.location, flag.base), dist(flag.location, other.base)
    if from_home <= _NEAR_BASE:
        return 0
    return 3 if from_home <= from_enemy else 5 + 7 * (from_enemy <= _NEAR_BASE)


def _award(player: Contestant, points: int, *, adrenaline: int) -> None:
    player.score += points
    player.adrenaline = min(100, player.adrenaline + adrenaline)
