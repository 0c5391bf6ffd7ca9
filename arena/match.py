"""The state of one deathmatch, and the order in which a step changes it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from random import Random

from arena.combat import damage, firing, projectiles
from arena.ports import batches
from arena.rules import GAME_SECONDS_PER_SECOND, INSTANT, STEP, Rules
from arena.world import spawning, steering
from arena.world.contestant import Contestant, Pawn
from arena.world.physics import Physics
from arena.world.pickups import Pickups
from gamebots_client import Message, encode
from gamebots_client import messages as m
from mapdata.level import Level


@dataclass
class Pause:
    everything: bool = False  # the clock and the batches too
    bots: bool = False


class Match:
    def __init__(self, level: Level, seed: int, rules: Rules) -> None:
        self.level = level
        self.level_id = f"{level.name}.LevelInfo0"
        self.rules = rules
        self.rng = Random(seed)
        self.physics = Physics(level)
        self.steps = 0
        self.time = 0.0
        self.players: list[Contestant] = []
        self.pawns: list[Pawn] = []  # the living
        self.watchers: list[list[str]] = []  # the output of each control connection
        self.projectiles: list[projectiles.Projectile] = []
        self.hits: list[damage.Hit] = []
        self.damage_factors: dict[str, float] = {}
        self.on_kill: Callable[[Contestant, Contestant | None, str], None] | None = None  # victim, killer, damage type
        self.pickups = Pickups(self)
        self.pause = Pause()
        self.speed = 1.0  # the time limit counts wall seconds
        self.blood_drawn = False
        self.last_start = ""
        self.over = False
        self.ended_at = inf
        self._wall_seconds = 0.0
        self._serial = 0

    def new_id(self, stem: str) -> str:
        self._serial += 1
        return f"{self.level.name}.{stem}{self._serial}"

    def find(self, player_id: str) -> Contestant | None:
        for player in self.players:
            if player.id == player_id:
                return player
        return None

    def tell_all(self, message: Message) -> None:
        line = encode(message)
        for out in [*(player.out for player in self.players), *self.watchers]:
            out.append(line)

    def join(self, player: Contestant) -> None:
        self.tell_all(m.Joined(player.id, player.name))
        self.players.append(player)

    def leave(self, player: Contestant) -> None:
        if player.pawn:
            self.remove_pawn(player.pawn)
        self.players.remove(player)
        self.tell_all(m.Left(player.id, player.name))

    def remove_pawn(self, pawn: Pawn) -> None:
        """Whoever had locked on it stops firing, and the stock AI picks their weapon."""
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
                other.gun.change_to_best(self.rng, self.time)

    def restart(self) -> None:
        self.tell_all(m.GameRestart(started=True))
        self.projectiles.clear()
        for pawn in list(self.pawns):
            damage.kill(self, pawn, None, damage.REMOVED, drops=False)
        self.pickups.reset()
        self.blood_drawn, self._wall_seconds = False, 0.0
        for player in self.rng.sample(self.players, len(self.players)):
            player.score = player.deaths = player.adrenaline = 0
            spawning.spawn(self, player)
        self.tell_all(m.GameRestart(finished=True))

    def end_if_won(self) -> None:
        """A tie at the time limit goes on until somebody leads."""
        best, second, *_ = [*sorted((player.score for player in self.players), reverse=True), -inf, -inf]
        out_of_time = 0 < 60 * self.rules.time_limit <= self._wall_seconds
        if not self.over and (0 < self.rules.goal_score <= best or (out_of_time and (best > second or best == -inf))):
            self.over, self.ended_at = True, self.time
            for player in self.players:
                player.out.append(encode(m.Finished()))

    def step(self) -> None:
        if self.pause.everything:
            return
        self.steps += 1
        self.time = now = self.steps * STEP
        if self.over:
            return
        if not self.pause.bots:
            self._play()
        due = now + INSTANT
        for pawn in self.pawns:
            player = pawn.player
            if player.next_update <= due and player.synchronous and not self.over:
                batches.report(self, pawn)

    def _play(self) -> None:
        pawns = self.pawns
        if len(pawns) < len(self.players):
            spawning.spawn_the_waiting(self)
        bodies = [pawn.body for pawn in pawns]
        if self.physics.movers:
            self.physics.advance(STEP, bodies)
        for pawn in pawns:
            steering.move(self, pawn)
        for i, j in self.physics.separate(bodies):
            steering.bump(pawns[i], pawns[j], self.time)
            steering.bump(pawns[j], pawns[i], self.time)
        self.pickups.collect()
        for pawn in pawns:
            steering.turn(pawn)
        if self.projectiles:
            projectiles.advance(self)
        for pawn in pawns:
            if pawn.gun.busy:
                firing.work(self, pawn)
        if self.hits:
            damage.settle(self)
        self._wall_seconds += STEP / (GAME_SECONDS_PER_SECOND * self.speed)
        if self.rules.time_limit:
            self.end_if_won()
