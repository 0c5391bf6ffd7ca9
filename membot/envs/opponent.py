"""The bot that an agent plays against."""

from contextlib import ExitStack
from typing import Any

from bot import Player, Settings
from membot.bots.sources import MadeBot
from membot.bots.spec import BotLike, bot_spec
from membot.errors import UsageError
from membot.matches.claims import claim
from membot.matches.fairness import warn_if_overruled


class Opponent:
    """Makes the opponent's player for each match. A bot object is kept from other matches until `release`."""

    def __init__(self, bot: BotLike, settings: Settings) -> None:
        self._spec = bot_spec(bot, settings)
        if self._spec.guest:
            raise UsageError("A program cannot wait for an agent. Start `membot arena --opponent`, and give `server`.")
        warn_if_overruled(self._spec, settings)
        self._claim = ExitStack()
        if isinstance(self._spec.source, MadeBot):
            self._claim.enter_context(claim(self._spec.source.bot))

    def is_object(self, bot: BotLike) -> bool:
        """Whether `bot` is the very object that plays."""
        return isinstance(self._spec.source, MadeBot) and self._spec.source.bot is bot

    def new_player(self, seed: int) -> Player:
        self.release()
        return Player(self._claim.enter_context(claim(self._spec.make(seed))), self._spec.name)

    def release(self) -> None:
        self._claim.close()

    def __getstate__(self) -> dict[str, Any]:
        """A pickled copy has a copy of the bot, which is free."""
        return vars(self) | {"_claim": ExitStack()}
