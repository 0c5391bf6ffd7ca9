"""This module makes and keeps the bots that an agent plays against."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from bot import Bot, Player, Settings
from membot.bots.sources import MadeBot
from membot.bots.spec import BotLike, BotSpec, bot_spec
from membot.envs.draws import listed
from membot.errors import UsageError
from membot.matches.claims import claim
from membot.matches.fairness import warn_if_overruled

OpponentOption = BotLike | Sequence[BotLike]


class Opponents:
    """An `Opponents` makes the opponent's player for each match, from the list in `specs`.

    Each bot keeps its memories from match to match until `start_afresh`. Meanwhile it cannot play anywhere else.
    """

    def __init__(self, bots: OpponentOption, settings: Settings) -> None:
        self._settings = settings
        self.specs: list[BotSpec] = []
        self._made: dict[int, Bot] = {}  # by position in `specs`
        self._claims: dict[int, ExitStack] = {}  # by the id of each bot
        self.replace(bots)

    def replace(self, bots: OpponentOption) -> None:
        """Take another list of opponents. If one is wrong, or is an object that plays elsewhere, nothing changes."""
        specs = [bot_spec(bot, self._settings) for bot in listed(bots, "opponent")]
        for spec in specs:
            if spec.guest:
                raise UsageError(
                    "An `exec:` program cannot wait for an agent, so it cannot be an environment's opponent. "
                    "Start it with `membot arena --opponent`, and give the environment that arena as `server`."
                )
            warn_if_overruled(spec, self._settings)
        try:
            for bot in _objects(specs):
                self._claim(bot)
        except UsageError:
            self._release_all_but([*_objects(self.specs), *self._made.values()])
            raise
        self.specs = specs
        self.start_afresh()

    def new_player(self, index: int, seed: int) -> Player:
        """Return a player for the opponent at `index`. Its bot is made with `seed`, unless it has played before."""
        spec = self.specs[index]
        bot = self._made[index] if index in self._made else spec.make(seed)
        self._claim(bot)
        self._made[index] = bot
        return Player(bot, spec.name)

    def start_afresh(self) -> None:
        """Have each opponent made anew for its next match, except for those that were given as objects."""
        self._made = {}
        self._release_all_but(_objects(self.specs))

    def release(self) -> None:
        """Let all the bots play elsewhere."""
        self._made = {}
        self._release_all_but([])

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the bots that were made here. A copy gets its own copies of those that were given as objects."""
        return vars(self) | {"_made": {}, "_claims": {}}

    def _claim(self, bot: Bot) -> None:
        if id(bot) not in self._claims:
            held = ExitStack()
            held.enter_context(claim(bot))
            self._claims[id(bot)] = held

    def _release_all_but(self, kept: Sequence[Bot]) -> None:
        for key in self._claims.keys() - set(map(id, kept)):
            self._claims.pop(key).close()


def _objects(specs: Sequence[BotSpec]) -> list[Bot]:
    return [spec.source.bot for spec in specs if isinstance(spec.source, MadeBot)]
