"""Turns BOT, a built-in name or `file.py:Class`, into a bot."""

import inspect
import linecache
import re
import sys
import traceback
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

import membot
from bot import BUILT_IN, Bot, Settings
from membot.errors import UsageError
from membot.imports import USER_MODULE_PREFIX

BotFactory = Callable[..., Bot]
"""A Bot class, or any function that takes `seed=` and `settings=` and returns a new bot."""

BotLike = str | BotFactory | Bot


@dataclass(frozen=True)
class BotFile:
    """A user's bot as its file stood when it was read, so that it can travel to a worker."""

    path: Path
    class_name: str
    source: bytes = field(repr=False)

    def __call__(self, seed: int, settings: Settings) -> Bot:
        bot = self.load()(seed=seed, settings=settings)
        if not hasattr(bot, "settings"):
            raise UsageError(f"{self.class_name}.__init__ in {self.path} must call super().__init__(seed, settings).")
        return bot

    def load(self) -> type[Bot]:
        """Run the file afresh, so that nothing in its globals passes from one run to the next."""
        module = self._run()
        classes = {name: value for name, value in vars(module).items() if _is_bot_class(value)}
        if self.class_name not in classes:
            own = [name for name, value in classes.items() if value.__module__ == module.__name__]
            cure = f"It has: {', '.join(own)}." if own else f"Define one as `class {self.class_name}(membot.Bot):`."
            raise UsageError(f"{self.path} has no subclass of Bot named {self.class_name}. {cure}")
        found: type[Bot] = classes[self.class_name]
        try:
            inspect.signature(found).bind(seed=0, settings=None)
        except TypeError:
            raise UsageError(
                f"{self.class_name}.__init__ in {self.path} must take (self, seed, settings), "
                "and pass both to super().__init__."
            ) from None
        return found

    def _run(self) -> ModuleType:
        filename = str(self.path)
        try:
            code = compile(self.source, filename, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            place = "".join(traceback.format_exception_only(error)).rstrip()
            raise UsageError(f"{self.path} is not valid Python:\n{place}") from None
        # Tracebacks quote the source even on a machine that lacks the file.
        lines = [line + "\n" for line in decode_source(self.source).split("\n")]
        linecache.cache[filename] = (len(self.source), None, lines, filename)
        if str(self.path.parent) not in sys.path:
            sys.path.append(str(self.path.parent))  # last: the file may import its neighbours, but they shadow nothing
        module = ModuleType(USER_MODULE_PREFIX + self.path.stem)
        module.__file__ = filename
        vars(module)["__membot_user_code__"] = True
        sys.modules[module.__name__] = module
        exec(code, vars(module))
        return module


def find_bot(name: str) -> BotFactory:
    """The built-in class of that name, in any letter case, or the BotFile that `file.py:Class` names."""
    name = name.strip()
    if name.lower() in BUILT_IN:
        return BUILT_IN[name.lower()]
    match = re.fullmatch(r"(.+\.py):(\w+)", name, re.IGNORECASE)  # the last colon, since C:\bots has one too
    if not match:
        if name.lower().endswith(".py"):
            raise UsageError(f"Name the class as well as the file, as in {name}:MyBot.")
        raise UsageError(f"There is no bot named {name!r}. Choose from {', '.join(BUILT_IN)}, or give file.py:Class.")
    path = Path(match[1]).expanduser().absolute()
    try:
        return BotFile(path, match[2], path.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read the bot file {path}: {error.strerror}. Check the path.") from None


def make_bot(bot: BotLike, *, seed: int = 0, settings: Settings | None = None) -> Bot:
    """A new bot. One that is already made is returned as it is, with its own seed, settings and memories."""
    if isinstance(bot, Bot):
        return bot
    factory = find_bot(bot) if isinstance(bot, str) else bot
    return factory(seed=seed, settings=settings or Settings())


def label(bot: BotLike) -> str:
    """What results and recordings call the bot: a built-in name, `file.py:Class` as typed, or a class's name."""
    if isinstance(bot, str):
        return bot.strip().lower() if bot.strip().lower() in BUILT_IN else bot.strip()
    if isinstance(bot, BotFile):
        return f"{bot.path}:{bot.class_name}"
    factory = type(bot) if isinstance(bot, Bot) else bot
    built_in = (name for name, kind in BUILT_IN.items() if kind is factory)
    return next(built_in, str(getattr(factory, "__name__", type(factory).__name__)))


def player_name(bot: BotLike) -> str:
    """A name for the scoreboard: the label without its file."""
    return re.sub(r"[^A-Za-z0-9+_-]", "_", label(bot).rpartition(":")[2])


def recording_header(source: BotLike, bot: Bot, name: str) -> dict[str, object]:
    """What a rerun needs to make the same bot again."""
    settings = asdict(bot.settings)
    return {"version": membot.__version__, "bot": label(source), "seed": bot.seed, "name": name, "settings": settings}


def to_settings(section: Settings) -> Settings:
    """The configuration's `settings:` section as bots take it."""
    return section


def _is_bot_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot)
