"""This module lets a person in the browser take a bot's place in a match."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NoReturn

from arena import Arena, BotConnection
from arena.play.person import Person
from arena.world.contestant import Contestant
from bot.observer import Observation
from gamebots_client import commands, encode
from gamebots_client import messages as m
from gamebots_client.link import Idle
from mapdata.catalogue import pickup_by_class
from membot.bots.guests import GuestSource
from membot.bots.sources import HUMAN, ONLY_IN_A_DUEL
from membot.bots.spec import BotSpec
from membot.dueling.game.server import GameServer
from membot.dueling.game.snapshots import Data, Snapshots, describe_level
from membot.errors import UsageError
from membot.matches.guest import Guest
from membot.matches.scorecard import weapon_of
from membot.observing import in_arena

_WAIT_SECONDS = 0.1  # between two calls of `waiting` while the game is paused


@dataclass(frozen=True)
class Human(GuestSource):
    """A `Human` is the source of a player that is controlled by whoever opens the page of `server`."""

    noun = "A person"

    server: GameServer
    title: str = HUMAN
    digest: str = HUMAN

    def check(self) -> None:
        """Do nothing, since a person has no program or file that could be missing."""

    def player(self, name: str, team: int | None, hang_seconds: float) -> Guest:
        return HumanPlayer(self.server, name, team)

    def factory(self) -> NoReturn:
        raise UsageError(ONLY_IN_A_DUEL)


class HumanPlayer(Guest):
    """A `HumanPlayer` joins as any player does, and then moves its body by the page's controls.

    The match waits while the page is paused. The player's recording holds what the observer port would report of it.
    """

    _arena: Arena
    _connection: BotConnection
    _waiting: Idle

    def __init__(self, server: GameServer, name: str, team: int | None) -> None:
        super().__init__(init=commands.Init(name=name, team=team))
        self._server = server
        self._playing: tuple[Person, Snapshots] | None = None  # once it has joined
        self._shown_step = -1
        self._recording = ExitStack()

    def attach(self, arena: Arena, connection: BotConnection, waiting: Idle) -> None:
        self._arena, self._connection, self._waiting = arena, connection, waiting
        connection.human = True

    def header(self, spec: BotSpec, name: str) -> dict[str, object]:
        return in_arena.header(name)

    def close(self) -> None:
        self._recording.close()

    def receive(self, lines: Sequence[str]) -> list[str]:
        """Take the server's lines, and send the page a snapshot of a new step, or else apply its controls."""
        replies: list[str] = []
        for line in lines:
            seen = self.observe(line)
            replies += map(encode, self.session.replies)
            if self._playing and (event := self._event(seen)):
                self._playing[1].events.append(event)
        if player := self._connection.player:
            person, snapshots = self._playing = self._playing or self._begin(player)
            if self._shown_step == self._arena.match.steps:
                self._apply_controls(person)
            else:
                self._show(snapshots)
        return replies

    def _begin(self, player: Contestant) -> tuple[Person, Snapshots]:
        person = Person(self._arena.match, player)
        snapshots = Snapshots(self._arena.match, person)
        if self.recorder:
            self._recording.enter_context(in_arena.observing(self._arena, player.id, self.recorder))
        self._server.send("level", describe_level(self._arena.match))
        self._show(snapshots)
        return person, snapshots

    def _show(self, snapshots: Snapshots) -> None:
        self._shown_step = self._arena.match.steps
        self._server.send("snapshot", snapshots.take() | {"score": (self.outcomes.count(1), self.outcomes.count(-1))})

    def _apply_controls(self, person: Person) -> None:
        """Wait while the page is paused, and then apply the controls that have come from it."""
        while not self._server.playing.wait(_WAIT_SECONDS):
            self._waiting()
        for control in self._server.controls():
            control.apply(person)
        person.act()

    def _event(self, seen: Observation) -> Data | None:
        """Return what the page should show of one of the server's messages, if anything."""
        me = self.session.bot_id
        match seen:
            case m.Hit() if seen.id != me and seen.damage:
                return {"type": "hit", "damage": seen.damage}
            case m.Damaged() if seen.damage:
                by_enemy = not seen.caused_by_world and seen.instigator != me
                return {"type": "hurt", "damage": seen.damage, "byEnemy": by_enemy}
            case m.Killed():
                return {"type": "kill", "byMe": seen.killer == me}
            case m.Died():
                cause = weapon_of(seen.damage_type or "").replace("_", " ")
                return {"type": "death", "byEnemy": seen.killer not in ("", me), "cause": cause}
            case m.PickedUp() if self.tick and (pickup := pickup_by_class(seen.type)):
                return {"type": "pickup", "label": pickup.label}
        return None
