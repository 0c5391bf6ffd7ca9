"""This module holds the state of one match."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import dist, inf
from random import Random
from typing import Protocol

from arena.equipment.figures import WorldFigures
from arena.equipment.loadout import Shot
from arena.equipment.weapons import Mode
from arena.rules import Rules
from arena.world.contestant import Contestant, Pawn
from arena.world.flag import Flag
from arena.world.items import Items
from arena.world.physics import Physics
from arena.world.shots import Hit, Projectile
from gamebots_client import Message, Vec, encode
from gamebots_client import messages as m
from mapdata.body import RADIUS
from mapdata.graph import Point
from mapdata.level import Level

_MOST_IGNORED = 64


class GameType(Protocol):
    """A `GameType` has the rules that differ from one kind of game to another. Each match makes its own."""

    name: str  # the name that NFO gives as Gametype
    adrenaline_per_kill: int

    def choose_start(self, player: Contestant) -> Point:
        """Return the start at which a player is to spawn."""

    def score_death(self, victim: Contestant, killer: Contestant | None) -> None:
        """Change the scores for a death. `killer` is None if no player caused it."""

    def advance(self) -> None:
        """Play one step of the flags, if there are any."""

    def remove(self, pawn: Pawn) -> None:
        """Handle a pawn that is about to leave the match."""

    def standings(self) -> list[int]:
        """Return the score of each side, which is a player or a team. These scores decide the match."""

    def lose_enemy(self, pawn: Pawn) -> None:
        """Handle the death or the leaving of the player that `pawn` had named as its target in SHOOT."""

    def reset(self) -> None:
        """Clear the scores for a restart."""


@dataclass
class Pause:
    """A `Pause` says whether the whole game is paused, or only the bots."""

    everything: bool = False  # this stops the clock and the batches too
    bots: bool = False


class Match:
    """A `Match` holds the whole state of one match, which the functions of `arena.play` and `arena.combat` change.

    The `on_` attributes are optional callbacks, by which other code follows the match.
    """

    def __init__(self, level: Level, seed: int, rules: Rules, game_type: Callable[[Match], GameType]) -> None:
        self.level = level
        self.level_id = f"{level.name}.LevelInfo0"
        self.rules = rules
        self.rng = Random(seed)
        self.physics = Physics(level)
        self.steps = 0
        self.time = 0.0
        self.players: list[Contestant] = []
        self.pawns: list[Pawn] = []  # the pawns that are alive
        self.control_outputs: list[list[str]] = []  # the output of each control connection
        self.projectiles: list[Projectile] = []
        self.hits: list[Hit] = []
        # The loaded shots of the players who have just died, each with its target.
        self.last_shots: list[tuple[Pawn, Shot, Pawn | Vec | None]] = []
        self.world = WorldFigures()
        self.damage_factors: dict[str, float] = {}  # by weapon key: the world's factor times any further scaling
        self.on_kill: Callable[[Contestant, Contestant | None, str], None] | None = None  # victim, killer, damage type
        self.on_ray: Callable[[Pawn, Mode, Vec], None] | None = None  # each instant shot, with its direction
        self.on_capture: Callable[[Contestant], None] | None = None
        self.on_ignored: Callable[[str, str], None] | None = None  # a command, and why it is not obeyed
        self._ignored: set[str] = set()
        self.items = Items(level, self.rng)
        self.team_scores: list[int] = []  # red's and blue's; empty in a game without teams
        self.flags: list[Flag] = []  # red's and blue's
        self.pause = Pause()
        self.speed = 1.0  # the multiple of the normal game speed; the time limit counts real seconds
        self.blood_drawn = False
        self.over = False
        self.ended_at = inf
        self.wall_seconds = 0.0
        self._serial = 0
        self.game = game_type(self)

    def new_id(self, stem: str) -> str:
        """Return an id that is unique in this match, made of the map's name, `stem` and a serial number."""
        self._serial += 1
        return f"{self.level.name}.{stem}{self._serial}"

    def new_item_id(self, pickup_class: str) -> str:
        """Return an id for a new pickup of this class."""
        return self.new_id(f"{pickup_class.partition('.')[2]}id")

    def ignore(self, command: str, reason: str) -> None:
        """Tell `on_ignored` of a command that the arena does not obey, the first time that it comes."""
        command = command[:60].encode("unicode_escape").decode()  # escaped, since a client's text goes to a log
        if self.on_ignored and command not in self._ignored and len(self._ignored) < _MOST_IGNORED:
            self._ignored.add(command)
            self.on_ignored(command, reason)

    def find(self, player_id: str) -> Contestant | None:
        """Return the player with this id, or None if there is none."""
        for player in self.players:
            if player.id == player_id:
                return player
        return None

    def occupied(self, location: Vec) -> bool:
        """Return whether a body is too near to a point for another to spawn there."""
        return any(dist(location, pawn.body.location) < 2 * RADIUS for pawn in self.pawns)

    def tell_all(self, message: Message) -> None:
        """Send a message to every player and every control connection."""
        line = encode(message)
        for out in [*(player.out for player in self.players), *self.control_outputs]:
            out.append(line)

    def join(self, player: Contestant) -> None:
        """Announce a new player to the others, and add it to the match."""
        self.tell_all(m.Joined(player.id, player.name))
        self.players.append(player)

    def leave(self, player: Contestant) -> None:
        """Remove a player from the match, and announce that to the others."""
        if player.pawn:
            self.remove_pawn(player.pawn)
        self.players.remove(player)
        self.tell_all(m.Left(player.id, player.name))

    def remove_pawn(self, pawn: Pawn) -> None:
        """Take a pawn out of the match, and make the others stop looking and aiming at it."""
        self.game.remove(pawn)
        pawn.alive, pawn.player.pawn, pawn.player.next_spawn = False, None, self.time
        self.pawns.remove(pawn)
        pawn.focus = pawn.target = pawn.enemy = None  # so that dead pawns do not keep one another in memory
        pawn.in_sight = []
        for other in self.pawns:
            if other.focus is pawn:
                other.focus = None
            if other.target is pawn:
                other.target = None
            if other.enemy is pawn:
                other.enemy = None
                self.game.lose_enemy(other)

    def end_if_won(self) -> None:
        """End the match if the goal score or the time limit is reached. A tie goes on until somebody leads."""
        best, second, *_ = [*sorted(self.game.standings(), reverse=True), -inf, -inf]
        out_of_time = 0 < 60 * self.rules.time_limit <= self.wall_seconds
        if not self.over and (0 < self.rules.goal_score <= best or (out_of_time and (best > second or best == -inf))):
            self.over, self.ended_at = True, self.time
            for player in self.players:
                player.out.append(encode(m.Finished()))
