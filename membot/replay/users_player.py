"""This module makes players whose recordings hold all that a rerun of a user's bot depends on."""

from contextlib import AbstractContextManager, nullcontext

from bot import Event, Player, Tick
from bot.answers import Answer
from gamebots_client.recordings import notes
from membot.bots.spec import BotSpec
from membot.replay.generators import GeneratorReader, GeneratorWriter
from membot.replay.hashing import hash_seed


def make_player(
    spec: BotSpec,
    seed: int,
    name: str,
    password: str | None = None,
    *,
    team: int | None = None,
    empty: bool = False,
    rerun: GeneratorReader | None = None,
) -> Player:
    """Make a bot, as `spec.make` does, and a player for it. Use this for any player that may be given a recorder.

    A built-in bot depends on its seed alone. A user's may also depend on the hash seed and on the global generators,
    which its recording therefore notes. With `rerun`, the generators are set from such notes.
    """
    if spec.is_built_in:
        return Player(spec.make(seed, empty=empty), name, password, team=team)
    generators = rerun or GeneratorWriter()
    with generators.call(None):
        bot = spec.make(seed, empty=empty)
    player = _UsersPlayer(bot, name, password, team=team)
    player.generators = generators
    return player


class _UsersPlayer(Player):
    """This player notes the hash seed, and saves or restores the global generators round each call into its bot."""

    generators: GeneratorReader | GeneratorWriter
    _seed_noted = False

    def act(self, tick: Tick, answer: Answer | None = None) -> list[str]:
        if self.recorder and not self._seed_noted:
            self._seed_noted = True
            self.recorder.note(notes.HASH_SEED, hash_seed())
        with self._calling_bot():
            return super().act(tick, answer)

    def _learn(self, event: Event | None) -> None:
        if event is not None:
            with self._calling_bot():
                super()._learn(event)

    def _calling_bot(self) -> AbstractContextManager[None]:
        watched = self.recorder or isinstance(self.generators, GeneratorReader)
        return self.generators.call(self.recorder) if watched else nullcontext()
