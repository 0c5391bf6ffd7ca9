"""Where a bot comes from: a built-in name, a file, a Python callable, a bot that is already made, or a program."""

import inspect
import pickle
import re
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, partial, wraps
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from bot import BUILT_IN, Bot
from membot.bots.program import Program
from membot.bots.user_code import Modules, SourceFile
from membot.errors import UsageError
from membot.imports import USER_MODULE_PREFIX

BotFactory = Callable[..., Bot]
"""A Bot class, or any function that takes `seed=` and `settings=` and returns a new bot."""

_loading: ContextVar[Path | None] = ContextVar("loading", default=None)


class Source(Protocol):
    @property
    def title(self) -> str:
        """What a recording calls it: `membot`, `mybot.py:MyBot` or a class's name. It holds no folder."""

    @property
    def digest(self) -> str:
        """Changes when the code does. Once it has been read, that code travels with the source."""

    def factory(self) -> BotFactory:
        """What makes the next bot."""


@dataclass(frozen=True)
class BuiltIn:
    title: str

    @property
    def digest(self) -> str:
        return self.title

    def factory(self) -> BotFactory:
        return BUILT_IN[self.title]


@dataclass(frozen=True)
class BotFile:
    """A class in a user's file. Each bot runs the file, and the user's modules that it imports, afresh."""

    path: Path
    class_name: str
    files: dict[str, SourceFile] = field(repr=False, compare=False)

    @classmethod
    def read(cls, path: Path, class_name: str) -> "BotFile":
        try:
            return cls(path, class_name, {_module_name(path): SourceFile(path, path.read_bytes())})
        except OSError as error:
            raise UsageError(f"Cannot read the bot file {path}: {error.strerror}. Check the path.") from None

    @property
    def title(self) -> str:
        return f"{self.path.name}:{self.class_name}"

    @cached_property
    def digest(self) -> str:
        from membot.bots.digest import files_digest

        modules = Modules(self.files, self.path.parent)
        self._load(modules)
        modules.read_imports()
        return f"file {files_digest(self.files)}, class {self.class_name}"

    def factory(self) -> BotFactory:
        modules = Modules(self.files, self.path.parent)
        return _confined(self._load(modules), modules)

    def _load(self, modules: Modules) -> type[Bot]:
        classes = self.run(modules)
        if self.class_name not in classes:
            own = [name for name, each in classes.items() if each.__module__ == _module_name(self.path)]
            cure = f"It has: {', '.join(own)}." if own else f"Define one as `class {self.class_name}(membot.Bot):`."
            raise UsageError(f"{self.path} has no subclass of Bot named {self.class_name}. {cure}")
        return classes[self.class_name]

    def run(self, modules: Modules) -> dict[str, type[Bot]]:
        """Runs the file, and gives the Bot classes that it holds."""
        token = _loading.set(self.path)
        try:
            module = _within(modules, import_module)(_module_name(self.path))
        except SyntaxError as error:
            place = f"line {error.lineno}: {error.msg}" if error.lineno else error.msg
            raise UsageError(f"{error.filename or self.path} is not valid Python: {place}.") from None
        except _UnguardedError as error:
            raise UsageError(str(error)) from None
        finally:
            _loading.reset(token)
        return {name: each for name, each in vars(module).items() if isinstance(each, type) and issubclass(each, Bot)}


@dataclass(frozen=True)
class PythonObject:
    """A class or function of the caller's. In another process it is a `_Pickled`."""

    maker: BotFactory
    files: dict[str, SourceFile] = field(default_factory=dict, repr=False, compare=False)

    @property
    def title(self) -> str:
        maker = self.maker.func if isinstance(self.maker, partial) else self.maker
        return str(getattr(maker, "__name__", type(maker).__name__))

    @cached_property
    def digest(self) -> str:
        from membot.bots.digest import files_digest, object_digest

        digest, named = object_digest(self.maker)
        Modules(self.files).read_imports(named)
        return f"object {digest}, files {files_digest(self.files)}"

    def factory(self) -> BotFactory:
        return self.maker

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        return _Pickled, (self.title, self.digest, cloudpickle.dumps(self.maker), self.files)


@dataclass(frozen=True)
class _Pickled:
    title: str
    digest: str
    content: bytes = field(repr=False)
    files: dict[str, SourceFile] = field(repr=False)

    def factory(self) -> BotFactory:
        modules = Modules(self.files)
        return _confined(_within(modules, pickle.loads)(self.content), modules)


@dataclass(frozen=True)
class MadeBot:
    """A bot that plays as it is, with its own seed, settings and memories."""

    bot: Bot

    @property
    def title(self) -> str:
        return source_of(type(self.bot)).title

    @property
    def digest(self) -> str:
        raise UsageError("Every run starts a new bot, so give compare a class or a function that makes one.")

    def factory(self) -> BotFactory:
        return lambda seed, settings: self.bot


def source_named(name: str) -> Source:
    """The source that SOURCE names: a built-in bot in any letter case, `file.py:Class` or `exec:COMMAND`."""
    if name.lower() in BUILT_IN:
        return BuiltIn(name.lower())
    if name.lower().startswith("exec:"):
        return Program(name[len("exec:") :].strip())
    if match := re.fullmatch(r"(.+\.py):(\w+)", name, re.IGNORECASE):  # the last colon, since C:\bots has one too
        return BotFile.read(Path(match[1]).expanduser().absolute(), match[2])
    if name.lower().endswith(".py"):
        raise UsageError(f"Name the class as well as the file, as in {name}:MyBot.")
    if "=" in name or "," in name:
        raise UsageError(
            f"{name!r} names no bot. Write a bot's keys after it with commas and no spaces, as in "
            "membot,procedural.rate=0.1,learning=false; inside [ ] in YAML, put all of that in quotes."
        )
    raise UsageError(f"There is no bot named {name!r}. Choose from {', '.join(BUILT_IN)}, or give file.py:Class.")


def source_of(bot: BotFactory | Bot) -> Source:
    if isinstance(bot, Bot):
        return MadeBot(bot)
    if not callable(bot):
        raise UsageError(f"{bot!r} is not a bot. Give a name, 'file.py:Class', a Bot class, or a function making one.")
    return next((BuiltIn(name) for name, kind in BUILT_IN.items() if kind is bot), None) or PythonObject(bot)


def bot_classes(path: Path) -> list[str]:
    """Runs a file, and names the bots that it defines: not those that it imports, nor those that it only extends."""
    file = BotFile.read(path.absolute(), "")
    found = file.run(Modules(file.files, file.path.parent))
    own = {each: name for name, each in reversed(found.items()) if each.__module__ == _module_name(path)}
    bases = {base for each in own for base in each.__mro__[1:]}
    return [name for each, name in reversed(own.items()) if each not in bases and not inspect.isabstract(each)]


def refuse_on_import(call: str) -> None:
    """Stops a bot's file from starting `call` again each time that it is loaded."""
    if path := _loading.get():
        raise _UnguardedError(
            f'{path} calls membot.{call}() whenever it is loaded. Put that call under `if __name__ == "__main__":`.'
        )


class _UnguardedError(BaseException):
    """Passes the file's own `except Exception`."""


def _module_name(path: Path) -> str:
    return USER_MODULE_PREFIX + re.sub(r"\W", "_", path.stem)


def _confined(maker: BotFactory, modules: Modules) -> BotFactory:
    """Makes bots that see `modules` whenever they are called."""

    @wraps(maker, updated=())
    def make(**arguments: Any) -> Bot:
        bot: Bot = _within(modules, maker)(**arguments)
        if isinstance(bot, Bot):
            kind = type(bot)
            methods = {name: _within(modules, getattr(kind, name)) for name in ("decide", "learn", "knowledge")}
            bot.__class__ = type(kind.__name__, (kind,), methods | {"__module__": kind.__module__})
        return bot

    return make


def _within(modules: Modules, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            with modules:
                return function(*arguments, **keywords)
        except SystemExit as stop:  # it must not pass for our own
            raise RuntimeError(f"the bot called exit({stop.code!r})").with_traceback(stop.__traceback__) from None

    return call
