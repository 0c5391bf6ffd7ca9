"""This module defines the sources of a bot's code: a built-in name, a file, a Python callable or an existing bot."""

import inspect
import pickletools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from pickle import PicklingError
from typing import Any, Protocol, Self

from bot import BUILT_IN, Bot
from membot.bots.named_files import texts_in
from membot.bots.program import Program
from membot.bots.user_code import Modules
from membot.bots.user_files import SourceFile, UserFiles
from membot.errors import UsageError
from membot.files import expand_home
from membot.imports import USER_MODULE_PREFIX

BotFactory = Callable[..., Bot]
"""A factory is a `Bot` class, or any function that takes `seed=` and `settings=` and returns a new bot."""

HUMAN = "human"
ONLY_IN_A_DUEL = "`human` is a person in the browser, who plays only in `membot duel human` and takes no keys."

_loading: ContextVar[Path | None] = ContextVar("loading", default=None)


class Source(Protocol):
    """A `Source` says where a bot's code comes from, and gives the class or function that makes the bot."""

    @property
    def title(self) -> str:
        """Return the source's name in a recording: `membot`, `mybot.py:MyBot` or a class's name, with no folder."""

    @property
    def digest(self) -> str:
        """Return a fingerprint of the code. Once it has been read, that code is pickled along with the source."""

    def factory(self) -> BotFactory:
        """Return the class or function that makes the next bot."""


@dataclass(frozen=True)
class BuiltIn:
    """A `BuiltIn` is the source of one of MemBot's own bots, whose name is its `title`."""

    title: str

    @property
    def digest(self) -> str:
        """Return the bot's name, since MemBot's own code has a digest of its own."""
        return self.title

    def factory(self) -> BotFactory:
        """Return the bot's class."""
        return BUILT_IN[self.title]


@dataclass(frozen=True)
class ClassFile:
    """A `ClassFile` names a class in a user's file. Each use runs that file, and the user's modules, again.

    Attributes:
        path: The file's absolute path.
        class_name: The name of the class in it.
        files: The source code of the file and of the user's modules that it imports, by module name.
    """

    path: Path
    class_name: str
    files: dict[str, SourceFile] = field(repr=False, compare=False)

    @classmethod
    def named(cls, text: str) -> Self | None:
        """Return the source that `file.py:Class` names, or None if the text has another form."""
        match = re.fullmatch(r"(.+\.py):(\w+)", text.strip(), re.IGNORECASE)  # the last colon, as C:\bots has one too
        return cls.read(expand_home(match[1]).absolute(), match[2]) if match else None

    @classmethod
    def read(cls, path: Path, class_name: str) -> Self:
        """Read the file without running it, and return the source. Raise `UsageError` if it cannot be read."""
        try:
            return cls(path, class_name, {_module_name(path): SourceFile(path, path.read_bytes())})
        except OSError as error:
            raise UsageError(f"Cannot read the bot file {path}: {error.strerror}. Check the path.") from None

    @property
    def title(self) -> str:
        """Return `file.py:Class`, without the file's folder."""
        return f"{self.path.name}:{self.class_name}"

    @cached_property
    def digest(self) -> str:
        """Run the file, and return a fingerprint of its code and of the user's modules that it can import."""
        from membot.bots.digest import files_digest, object_digest

        files = UserFiles(self.files, self.path.parent)
        named = self.run(files).get(self.class_name)  # running it may add folders to its import path
        files.read_imports()
        digest = f"file {files_digest(self.files)}, class {self.class_name}"
        if loaded_data := getattr(named, "loaded_data", None):  # a bot that `as_bot` has made
            with suppress(TypeError, PicklingError):  # for a compiled model, `compare` goes by its file
                digest += f", policy {object_digest(loaded_data())[0]}"
        return digest

    def texts(self) -> Iterator[str]:
        """Yield the string constants in the code, any of which may name a data file."""
        return (text for file in self.files.values() for text in texts_in(file))

    def load(self) -> type:
        """Run the file, and return the class."""
        classes = self.run()
        if self.class_name not in classes:
            own = [name for name, each in classes.items() if each.__module__ == _module_name(self.path)]
            raise UsageError(f"{self.path} has no class named {self.class_name}. It has: {', '.join(own) or 'none'}.")
        return classes[self.class_name]

    def run(self, files: UserFiles | None = None) -> dict[str, type]:
        """Run the file, and return the classes that it holds, by name."""
        token = _loading.set(self.path)
        try:
            with exit_as_error():
                module = Modules(files or UserFiles(self.files, self.path.parent)).load(_module_name(self.path))
        except SyntaxError as error:
            place = f"line {error.lineno}: {error.msg}" if error.lineno else error.msg
            raise UsageError(f"{error.filename or self.path} is not valid Python: {place}.") from None
        except _UnguardedError as error:
            raise UsageError(str(error)) from None
        finally:
            _loading.reset(token)
        return {name: each for name, each in vars(module).items() if isinstance(each, type)}


class BotFile(ClassFile):
    """A `BotFile` is the source of a subclass of `Bot` in a user's file."""

    def factory(self) -> BotFactory:
        """Run the file, and return the bot's class."""
        classes = self.bots()
        if self.class_name not in classes:
            own = [name for name, each in classes.items() if each.__module__ == _module_name(self.path)]
            cure = f"It has: {', '.join(own)}." if own else f"Define one as `class {self.class_name}(membot.Bot):`."
            raise UsageError(f"{self.path} has no subclass of Bot named {self.class_name}. {cure}")
        return classes[self.class_name]

    def bots(self) -> dict[str, type[Bot]]:
        """Run the file, and return the subclasses of `Bot` that it holds, by name."""
        return {name: each for name, each in self.run().items() if issubclass(each, Bot)}


@dataclass(frozen=True)
class PythonObject:
    """A `PythonObject` is a class or function that the caller passed. In another process it becomes a `_Pickled`.

    Attributes:
        maker: The class or function, which makes a bot.
        files: The source code of the user's modules that it needs, by module name.
    """

    maker: BotFactory
    files: dict[str, SourceFile] = field(default_factory=dict, repr=False, compare=False)

    @property
    def title(self) -> str:
        """Return the name of the class or function."""
        maker = self.maker.func if isinstance(self.maker, partial) else self.maker
        return str(getattr(maker, "__name__", type(maker).__name__))

    @cached_property
    def digest(self) -> str:
        """Return a fingerprint of the object, and of the user's modules that it can import."""
        from membot.bots.digest import files_digest, object_digest

        digest, named = object_digest(self.maker)
        UserFiles(self.files).read_imports(named)
        return f"object {digest}, files {files_digest(self.files)}"

    def factory(self) -> BotFactory:
        """Return the class or function."""
        return self.maker

    def texts(self) -> Iterator[str]:
        """Yield the strings in its code and its arguments, any of which may name a data file."""
        return self._pickled().texts()

    def _pickled(self) -> "_Pickled":
        import cloudpickle

        return _Pickled(self.title, self.digest, cloudpickle.dumps(self.maker), self.files)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Pickled, tuple(vars(self._pickled()).values())


@dataclass(frozen=True)
class _Pickled:
    """A `_Pickled` is a `PythonObject` as another process receives it. Each use unpickles it with new modules."""

    title: str
    digest: str
    content: bytes = field(repr=False)
    files: dict[str, SourceFile] = field(repr=False)

    def texts(self) -> Iterator[str]:
        """Yield the strings in its code and its arguments, any of which may name a data file."""
        yield from (value for _, value, _ in pickletools.genops(self.content) if isinstance(value, str))
        yield from (text for file in self.files.values() for text in texts_in(file))

    def factory(self) -> BotFactory:
        with exit_as_error():
            maker: BotFactory = Modules(UserFiles(self.files)).unpickle(self.content)
        return maker


@dataclass(frozen=True)
class MadeBot:
    """A `MadeBot` is the source of an existing `Bot` object, which plays with its own seed, settings and memories."""

    bot: Bot

    @property
    def title(self) -> str:
        """Return the title that the bot's class has as a source."""
        return source_of(type(self.bot)).title

    @property
    def digest(self) -> str:
        """Raise `UsageError`, because only a comparison asks for a digest, and it needs a new bot for each run."""
        raise UsageError("Every run starts a new bot, so give compare a class or a function that makes one.")

    def factory(self) -> BotFactory:
        """Return a function that always gives this same bot."""
        return lambda seed, settings: self.bot


UserCode = ClassFile | PythonObject | _Pickled
"""These sources hold a user's code, which is sent along with them to a worker process."""


def source_named(name: str) -> Source:
    """Return the source that text names: a built-in bot in any letter case, `file.py:Class` or `exec:COMMAND`."""
    if name.lower() in BUILT_IN:
        return BuiltIn(name.lower())
    if name.lower() == HUMAN:
        raise UsageError(ONLY_IN_A_DUEL)
    if name.lower().startswith("exec:"):
        return Program(name[len("exec:") :].strip())
    if file := BotFile.named(name):
        return file
    if name.lower().endswith(".py"):
        raise UsageError(f"Name the class as well as the file, as in {name}:MyBot.")
    if "=" in name or "," in name:
        raise UsageError(
            f"{name!r} names no bot. Write a bot's keys after it with commas and no spaces, as in "
            "membot,procedural.rate=0.1,learning=false; inside [ ] in YAML, put all of that in quotes."
        )
    raise UsageError(f"There is no bot named {name!r}. Choose from {', '.join(BUILT_IN)}, or give file.py:Class.")


def source_of(bot: BotFactory | Bot) -> Source:
    """Return the source of a bot that is given as a Python class, function or `Bot` object."""
    if isinstance(bot, Bot):
        return MadeBot(bot)
    if not callable(bot):
        raise UsageError(f"{bot!r} is not a bot. Give a name, 'file.py:Class', a Bot class, or a function making one.")
    return next((BuiltIn(name) for name, kind in BUILT_IN.items() if kind is bot), None) or PythonObject(bot)


def bot_classes(path: Path) -> list[str]:
    """Run a file, and return the names of the bots that it defines, leaving out abstract and base classes."""
    found = BotFile.read(path.absolute(), "").bots()
    own = {each: name for name, each in reversed(found.items()) if each.__module__ == _module_name(path)}
    bases = {base for each in own for base in each.__mro__[1:]}
    return [name for each, name in reversed(own.items()) if each not in bases and not inspect.isabstract(each)]


def refuse_on_import(call: str) -> None:
    """Raise an error if a bot's file is being loaded, since it would start `call` again at every load."""
    if path := _loading.get():
        raise _UnguardedError(
            f'{path} calls membot.{call}() whenever it is loaded. Put that call under `if __name__ == "__main__":`.'
        )


class _UnguardedError(BaseException):
    """A bot's file has started a command while it was being loaded. Its own `except Exception` cannot catch this."""


def _module_name(path: Path) -> str:
    return USER_MODULE_PREFIX + re.sub(r"\W", "_", path.stem)


@contextmanager
def exit_as_error() -> Iterator[None]:
    """Turn a bot's call of `sys.exit` into an error at that line, so that it is not taken for MemBot's own exit."""
    try:
        yield
    except SystemExit as stop:
        raise RuntimeError(f"the bot called exit({stop.code!r})").with_traceback(stop.__traceback__) from None
