"""What must hold for a bot: the same seed gives the same match, it replays, it is saved whole, and it may be late."""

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
    """Checks a bot, given by name, class or function, on short matches against AdvanceBot in the arena."""
    __tracebackhide__ = True  # pytest then points at the caller
    spec = bot_spec(bot, settings)
    if spec.guest or isinstance(spec.source, MadeBot):
        raise UsageError("check_bot makes several new bots, so give it a class, a function or a name.")
    with TemporaryDirectory() as folder:
        paths = Path(folder, "first.rec"), Path(folder, "second.rec")
        played, twin = (_play(spec.make(plan.bot_seed), spec, plan, path) for path in paths)
        chance = "; take all chance from self.rng, and keep nothing in globals"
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
        raise AssertionError(f"reports would pass over {entries[0]!r} in knowledge()[{section!r}]; see Bot.knowledge")


def _restored(played: Bot, spec: BotSpec) -> Bot:
    heir, data = spec.make(played.seed + 1), saved(played.memories)
    try:
        restore_all(heir.memories, from_bytes(data).states, source="its own file")
    except MemoryFileError as error:
        raise AssertionError(str(error)) from error
    same(saved(heir.memories), data, "its memories, saved and restored, have other states")
    same(_known(heir), _known(played), "restored from a file, it knows something else; list it in self.memories")
    return heir


def _known(bot: Bot) -> str:
    """Changes are dated by the trials of a run, which a file does not keep."""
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
