"""This module tracks where the other players are, or where they were last seen or heard."""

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
_SWITCH_TARGET_AT = 0.6  # another enemy becomes the target when it is within this share of the target's distance
_FRESH_NEWS = 3.0  # seconds for which a nearer enemy is not displaced by a team-mate's report
_MOST_PLAYERS = 256
_TIME = attrgetter("time")


class Enemy(NamedTuple):
    """An `Enemy` describes an opposing player at the moment when it was seen, heard or reported by a team-mate.

    Attributes:
        id: The server's id for the player.
        location: The location of the centre of its body.
        velocity: Its velocity in Unreal units per second. It is zero if the enemy was only heard or reported.
        time: The game time of the sighting, sound or report, in seconds.
        gun: The gun that it held when it was last seen, or None if that is not known.
        firing: Whether it was seen to be firing.
        wounds: The damage that the bot has done to it in its present life.
    """

    id: str
    location: Vec
    velocity: Vec
    time: float
    gun: Gun | None = None
    firing: bool = False
    wounds: int = 0


class Enemies:
    """`Enemies` tracks the other players on one connection: their teams, their last known places and their wounds.

    Attributes:
        target: The enemy in sight that the body aims at, or None.
        in_sight: All the enemies in the latest batch.
        me: The bot's own id.
    """

    def __init__(self, export: Export, arsenal: Arsenal) -> None:
        self.target: Enemy | None = None
        self.in_sight: list[Enemy] = []
        self.me = ""
        self._weapon = lru_cache(maxsize=64)(arsenal.weapon)
        self._my_team = NO_TEAM
        self._teams = {player.id: player.team for player in export.players if not player.spectator}
        self._fighters = set(self._teams)  # those known to play; JOIN and PLS also name spectators, without saying so
        self._last: dict[str, Enemy] = {}
        self._seen_at: dict[str, float] = {}
        self._wounds: dict[str, int] = {}

    @property
    def latest(self) -> Enemy | None:
        """Return the target, or else the living enemy of which there is the most recent news, or None."""
        return self.target or (max(self._last.values(), key=_TIME) if self._last else None)

    @property
    def seen_at(self) -> float:
        """Return the game time at which a living enemy was last in sight, or minus infinity if none has been."""
        return max(self._seen_at.values()) if self._seen_at else -math.inf

    @property
    def count(self) -> int:
        """Return the number of enemies that are known to be playing."""
        return sum(map(self.is_enemy, self._fighters))

    @property
    def mates(self) -> list[str]:
        """Return the ids of the other players who are known to be on the bot's team. Use it only in a team game."""
        return [each for each, team in self._teams.items() if team == self._my_team and each != self.me]

    def knows(self, player_id: str) -> bool:
        """Return whether a player with this id is known to be on the server."""
        return player_id in self._teams

    def side_of(self, player_id: str) -> int:
        """Return +1 for a player on the bot's team, -1 for one on the other team, and 0 if that is unknown."""
        team = self._my_team if player_id == self.me else self._teams.get(player_id, NO_TEAM)
        return 0 if NO_TEAM in (team, self._my_team) else 1 if team == self._my_team else -1

    def is_enemy(self, player_id: str) -> bool:
        """Return whether a player is an enemy. Any other player whose team is unknown counts as one."""
        return player_id != self.me and (self._my_team == NO_TEAM or self._teams.get(player_id) != self._my_team)

    def observe(self, batch: Batch, me: m.Self) -> None:
        """Update the enemies from a batch's sounds and sightings, and choose the target."""
        self.me, self._my_team = me.bot_id or self.me, me.team
        for score in batch.scores:  # no JOIN comes for players who joined during the bot's handshake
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
            self.forget_life(player.id)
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

    def accept_as_mate(self, player_id: str) -> bool:
        """Accept a player's claim to be a team-mate, unless it is a known enemy. Return whether it is a mate."""
        if self._teams.get(player_id) == NO_TEAM:
            self._teams[player_id] = self._my_team
        return self.side_of(player_id) > 0

    def note_report(self, player_id: str, location: Vec, here: Vec, now: float) -> None:
        """Record an enemy's location as a team-mate reports it, unless the bot has better news of its own."""
        if player_id not in self._teams or self.side_of(player_id) > 0:
            return
        self._teams[player_id] = 1 - self._my_team
        latest = self.latest
        if latest and (latest.time == now if latest.id == player_id else _nearer(latest, location, here, now)):
            return
        self._place(player_id, location, now)

    def wounds(self, player_id: str) -> int:
        """Return the damage that the bot has done to a player in that player's present life."""
        return self._wounds.get(player_id, 0)

    def wound(self, player_id: str, damage: int) -> None:
        """Record that the bot has done `damage` to a player."""
        self.mark_as_playing(player_id)
        if player_id in self._teams:
            self._wounds[player_id] = self.wounds(player_id) + damage

    def join(self, player_id: str) -> None:
        """Record that a player is on the server. It may be only a spectator."""
        if player_id not in self._teams and len(self._teams) < _MOST_PLAYERS:
            self._teams[player_id] = NO_TEAM

    def mark_as_playing(self, player_id: str) -> None:
        """Record that a player has shown that it is not a spectator."""
        self.join(player_id)
        if player_id in self._teams:
            self._fighters.add(player_id)

    def forget_life(self, player_id: str) -> None:
        """Forget a player's location and wounds, as when it has died."""
        for facts in self._last, self._seen_at, self._wounds:
            facts.pop(player_id, None)

    def leave(self, player_id: str) -> None:
        """Forget a player who has left the server."""
        self.forget_life(player_id)
        self._teams.pop(player_id, None)
        self._fighters.discard(player_id)

    def lose_sight(self) -> None:
        """Forget when enemies were last in sight, after the bot's own death. Their last known locations are kept."""
        self.target = None
        self._seen_at.clear()


def _nearer(known: Enemy, location: Vec, here: Vec, now: float) -> bool:
    """Return whether the `known` enemy is recent news, and at least as near to `here` as `location` is."""
    return now - known.time < _FRESH_NEWS and math.dist(known.location, here) <= math.dist(location, here)
