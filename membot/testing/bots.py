"""This module checks that a bot is repeatable, replays exactly, is saved whole, and copes with falling behind."""

import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bot import Bot, Player
from bot.knowledge import plain, read_knowledge
from gamebots_client.recordings.reader import RECEIVED, SENT, Recording
from membot.bots.sources import MadeBot
from membot.bots.spec import BotLike, BotSpec, SettingsLike, bot_spec
from membot.errors import UsageError, describe
from membot.matches.duel import DEFAULT_PLAN, play_duel
from membot.matches.plan import RunPlan
from membot.replay.check import assert_replays
from membot.testing.memories import require, same, saved
from memory import MemoryFileError, from_bytes, restore_all

SHORT_PLAN = replace(DEFAULT_PLAN, trials=2)
_LINES_AT_ONCE = 200  # several batches, of which the bot decides on only the last


def check_bot(bot: BotLike, plan: RunPlan = SHORT_PLAN, *, settings: SettingsLike = None) -> None:
    """Check that a bot is sound, by playing short matches against AdvanceBot in the arena. Call it from a test.

    It checks these things:

    - The same seed gives the same match and the same memories, and a recording of the match replays exactly.
    - `knowledge()` has the form that reports can read.
    - A new bot that is restored from the saved memories knows the same, and can play.
    - The bot can learn from ticks that it did not decide on, as happens when it falls behind a server.

    Args:
        bot: The bot, as a name such as `"mybot.py:MyBot"`, a class, or a function that makes one.
        plan: The map, seeds and number of trials of the matches. The default has two trials.
        settings: The bot's settings, if they differ from the defaults.

    Raises:
        AssertionError: A check fails. The message says which.
        UsageError: `bot` is a bot object or an external program, from which new bots cannot be made.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    spec = bot_spec(bot, settings)
    if spec.guest or isinstance(spec.source, MadeBot):
        raise UsageError("check_bot makes several new bots, so give it a class, a function or a name.")
    with TemporaryDirectory() as folder:
        paths = Path(folder, "first.rec"), Path(folder, "second.rec")
        played, twin = (_play(spec.make(plan.bot_seed), spec, plan, path) for path in paths)
        chance = "; take all random numbers from self.rng, and keep nothing in global variables"
        first, second = (_lines(path, SENT) for path in paths)
        require(first == second, "with the same seed, it played two different matches" + chance)
        same(saved(played.memories), saved(twin.memories), "the same match left two different memories" + chance)
        assert_replays(paths[0], spec)
        _check_knowledge(played)
        _play(_restored(played, spec), spec, replace(plan, trials=1))
        _check_late_ticks(spec.make(plan.bot_seed), _lines(paths[0], RECEIVED))


def _play(bot: Bot, spec: BotSpec, plan: RunPlan, record: Path | None = None) -> Bot:
    run = play_duel(bot, "advancebot", plan, settings=spec.settings, record=record)
    require(run.status == "finished", f"a match {run.status}: {run.detail}")
    return bot


def _lines(path: Path, direction: str) -> list[str]:
    return [str(line) for kind, line in Recording(path) if kind == direction]


def _check_knowledge(bot: Bot) -> None:
    knowledge: object = bot.knowledge()
    require(isinstance(knowledge, dict), f"knowledge() must return a dictionary, not {knowledge!r}")
    for section, entries in read_knowledge(knowledge).unread.items():
        raise AssertionError(
            f"reports cannot read {entries[0]!r} in knowledge()[{section!r}]; Bot.knowledge describes the form"
        )


def _restored(played: Bot, spec: BotSpec) -> Bot:
    restored, data = spec.make(played.seed + 1), saved(played.memories)
    try:
        restore_all(restored.memories, from_bytes(data).states, source="its own file")
    except MemoryFileError as error:
        raise AssertionError(str(error)) from error
    same(saved(restored.memories), data, "its memories, saved and restored, have other states")
    same(_known(restored), _known(played), "restored from a file, it knows something else; list it in self.memories")
    return restored


def _known(bot: Bot) -> str:
    """Return the bot's knowledge as text, without its changes, whose trial numbers a memory file does not keep."""
    return json.dumps({key: entries for key, entries in bot.knowledge().items() if key != "changes"}, default=plain)


def _check_late_ticks(bot: Bot, lines: list[str]) -> None:
    player = Player(bot)
    try:
        for start in range(0, len(lines), _LINES_AT_ONCE):
            player.receive(lines[start : start + _LINES_AT_ONCE])
        player.flush()
    except Exception as error:
        raise AssertionError(
            f"it fails when it learns from ticks that it did not decide on: {describe(error)}"
        ) from error
