"""Where the other players are, or were last seen or heard."""

import math
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from bot.gun import Gun, gun_of
from bot.senses.arsenal import Arsenal
from bot.senses.sounds import source_of
from gamebots_client import Batch, Export, Vec
from gamebots_client import messages as m
from gamebots_client.wire import ORIGIN

NO_TEAM = 255
_SWITCH_TARGET_AT = 0.6  # another enemy takes over as the target when this much nearer
_FRESH_SIGN = 3.0  # for this long, a mate's report does not displace a nearer enemy
_MOST_PLAYERS = 256
_TIME = attrgetter("time")


class Enemy(NamedTuple):
    id: str
    location: Vec
    velocity: Vec
    time: float  # of this sighting or sound
    gun: Gun | None = None  # in its hands when last seen
    firing: bool = False
    wounds: int = 0  # the damage that we have done to it in its present life


class Enemies:
    def __init__(self, export: Export, arsenal: Arsenal) -> None:
        self.target: Enemy | None = None  # in sight now
        self.in_sight: list[Enemy] = []
        self.me = ""
        self._weapon = lru_cache(maxsize=64)(arsenal.weapon)
        self._my_team = NO_TEAM
        self._teams = {player.id: player.team for player in export.players if not player.spectator}
        self._fighters = set(self._teams)  # JOIN and PLS name spectators too, and do not say so
        self._last: dict[str, Enemy] = {}
        self._seen_at: dict[str, float] = {}
        self._wounds: dict[str, int] = {}

    @property
    def latest(self) -> Enemy | None:
        return self.target or (max(self._last.values(), key=_TIME) if self._last else None)

    @property
    def seen_at(self) -> float:
        return max(self._seen_at.values()) if self._seen_at else -math.inf

    @property
    def count(self) -> int:
        """The enemies who are known to take part."""
        return sum(map(self.is_enemy, self._fighters))

    @property
    def mates(self) -> list[str]:
        """In a team game, the others who are known to be on the bot's team."""
        return [each for each, team in self._teams.items() if team == self._my_team and each != self.me]

    def knows(self, player_id: str) -> bool:
        return player_id in self._teams

    def side_of(self, player_id: str) -> int:
        """In a team game: +1 for the bot's team, -1 for the other, and 0 while that is unknown."""
        team = self._my_team if player_id == self.me else self._teams.get(player_id, NO_TEAM)
        return 0 if NO_TEAM in (team, self._my_team) else 1 if team == self._my_team else -1

    def is_enemy(self, player_id: str) -> bool:
        """True as well of a player whose team is unknown."""
        return player_id != self.me and (self._my_team == NO_TEAM or self._teams.get(player_id) != self._my_team)

    def observe(self, batch: Batch, me: m.Self) -> None:
        self.me, self._my_team = me.bot_id or self.me, me.team
        for score in batch.scores:  # no JOIN comes for those who joined during our handshake
            self.join(score.id)
        for noise in batch.noises:
            source = noise.source
            if source in self._teams and (source != self.me if me.team == NO_TEAM else self.side_of(source) < 0):
                self._place(source, source_of(noise, me.location), batch.time)
        in_sight = self.in_sight = []
        for player in batch.players:
            if enemy := self._see(player, batch.time):
                in_sight.append(enemy)
        self.target = in_sight[0] if len(in_sight) == 1 else self._nearest(me.location) if in_sight else None

    def _nearest(self, here: Vec) -> Enemy:
        kept = self.target and self.target.id

        def remoteness(enemy: Enemy) -> float:
            return math.dist(enemy.location, here) * (_SWITCH_TARGET_AT if enemy.id == kept else 1)

        return min(self.in_sight, key=remoteness)

    def _see(self, player: m.Player, now: float) -> Enemy | None:
        self.join(player.id)
        if player.location is None or player.spectator or player.id not in self._teams:
            return None
        self._teams[player.id] = player.team
        self._fighters.add(player.id)
        if not self.is_enemy(player.id):
            self.bury(player.id)
            return None
        weapon = self._weapon(player.weapon or "")
        gun = gun_of(weapon.key, player.firing == 2) if weapon else None
        before = self._last.get(player.id)
        if not player.firing and gun and before and before.gun and before.gun.weapon == gun.weapon:
            gun = before.gun  # between shots the fire mode does not show
        velocity, wounds = player.velocity or ORIGIN, self.wounds(player.id)
        enemy = self._last[player.id] = Enemy(
            player.id, player.location, velocity, now, gun, bool(player.firing), wounds
        )
        self._seen_at[player.id] = now
        return enemy

    def _place(self, player_id: str, location: Vec, now: float) -> None:
        before = self._last.get(player_id)
        gun = before.gun if before else None
        self._last[player_id] = Enemy(player_id, location, ORIGIN, now, gun, False, self.wounds(player_id))

    def vouch_for(self, player_id: str) -> bool:
        """Takes a player's word that it is a mate, unless it is known to be on the other team."""
        if self._teams.get(player_id) == NO_TEAM:
            self._teams[player_id] = self._my_team
        return self.side_of(player_id) > 0

    def hear_of(self, player_id: str, location: Vec, here: Vec, now: float) -> None:
        """Takes a mate's word for where an enemy is."""
        if player_id not in self._teams or self.side_of(player_id) > 0:
            return
        self._teams[player_id] = 1 - self._my_team
        latest = self.latest
        if latest and (latest.time == now if latest.id == player_id else _nearer(latest, location, here, now)):
            return
        self._place(player_id, location, now)

    def wounds(self, player_id: str) -> int:
        return self._wounds.get(player_id, 0)

    def wound(self, player_id: str, damage: int) -> None:
        self.enlist(player_id)
        if player_id in self._teams:
            self._wounds[player_id] = self.wounds(player_id) + damage

    def join(self, player_id: str) -> None:
        if player_id not in self._teams and len(self._teams) < _MOST_PLAYERS:
            self._teams[player_id] = NO_TEAM

    def enlist(self, player_id: str) -> None:
        """For a player who has shown that it is no spectator."""
        self.join(player_id)
        if player_id in self._teams:
            self._fighters.add(player_id)

    def bury(self, player_id: str) -> None:
        for facts in self._last, self._seen_at, self._wounds:
            facts.pop(player_id, None)

    def leave(self, player_id: str) -> None:
        self.bury(player_id)
        self._teams.pop(player_id, None)
        self._fighters.discard(player_id)

    def lose_sight(self) -> None:
        """After our own death: where they were still holds, but no chase is under way."""
        self.target = None
        self._seen_at.clear()


def _nearer(known: Enemy, location: Vec, here: Vec, now: float) -> bool:
    return now - known.time < _FRESH_SIGN and math.dist(known.location, here) <= math.dist(location, here)
