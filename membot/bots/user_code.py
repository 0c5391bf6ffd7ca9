"""This module gives each bot its own copy of the user's modules, so that two bots' helpers may share a name.

A bot's modules have an `__import__` of their own, which looks among that bot's modules first. Libraries such as
pickle, dataclasses and importlib look a module up in `sys.modules` instead. There they find a proxy, which forwards
to the module of whichever bot is on the call stack.
"""

import builtins
import linecache
import pickle
import sys
import threading
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, module_from_spec, resolve_name
from types import FrameType, ModuleType
from typing import Any, ClassVar

from membot.bots.user_files import UserFiles
from membot.errors import USER_CODE_MARK

_LOADING = threading.RLock()  # held while a bot's import path is installed as `sys.path`


class Modules:
    """A `Modules` object loads and holds one bot's private copies of the user's modules.

    Attributes:
        unpickled: The modules of the bot that was last sent to this process. They are used when the call stack shows no
            bot, because code that came from a notebook or a script belongs to no module.
        files: The user's files that the bot can import.
        loaded: The modules that have been run, by name.
    """

    unpickled: ClassVar["Modules | None"] = None

    def __init__(self, files: UserFiles) -> None:
        self.files = files
        self.loaded: dict[str, ModuleType] = {}
        self._owned: dict[str, bool] = {}
        self._builtins = vars(builtins) | {"__import__": self._import}
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)

    def owns(self, name: str) -> bool:
        """Return whether a module is the user's, and so private to this bot."""
        if (owned := self._owned.get(name)) is None:
            owned = self.files.find(name) is not None
            if owned or name in sys.modules:  # otherwise the answer may change, if the path gains a folder
                self._owned[name] = owned
        return owned

    def load(self, name: str) -> ModuleType:
        """Return one of the bot's modules, running its file if this is the first time."""
        with _LOADING:
            parent, _, last = name.rpartition(".")
            package = self.load(parent) if parent else None
            if name not in self.loaded:
                module = self._run(name) if self.owns(name) else self._load_compiled(name)
                if package:
                    setattr(package, last, module)
            return self.loaded[name]

    def unpickle(self, content: bytes) -> Any:
        """Load a class or function that another process pickled, looking its names up in these modules."""
        with _LOADING:
            Modules.unpickled = self
            return pickle.loads(content)

    def _run(self, name: str) -> ModuleType:
        spec = self.files.find(name)
        assert spec
        module = self.loaded[name] = module_from_spec(spec)
        vars(module).update({USER_CODE_MARK: self, "__builtins__": self._builtins})
        _LATEST[name] = module
        sys.modules.setdefault(name, _Proxy(name))
        if name in self.files.files:
            path, source = self.files.files[name]
            try:
                code = compile(source, str(path), "exec", dont_inherit=True)
                # Tracebacks quote the source even on a machine that lacks the file.
                lines = [line + "\n" for line in decode_source(source).split("\n")]
                linecache.cache[str(path)] = (len(source), None, lines, str(path))
                with self.files.as_sys_path():
                    exec(code, vars(module))
            except BaseException:
                del self.loaded[name]
                raise
        return module

    def _load_compiled(self, name: str) -> ModuleType:
        """Load a compiled extension module that is inside one of the user's packages."""
        spec = self.files.search(name)
        if spec is None or spec.loader is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        module = self.loaded[name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """Import a module for the bot's code, in place of the built-in `__import__`."""
        full = resolve_name("." * level + name, (globals or {}).get("__package__")) if level else name
        top = full.partition(".")[0]
        if not self.owns(top):
            if type(sys.modules.get(top)) is _Proxy:  # only another bot has it
                raise ModuleNotFoundError(f"No module named {top!r}", name=top)
            return builtins.__import__(full, None, None, fromlist or ())
        module = self.load(full)
        if not fromlist:
            return self.load(top)
        for each in getattr(module, "__all__", ()) if "*" in fromlist else fromlist:
            if hasattr(module, "__path__") and not hasattr(module, each) and self.files.search(f"{full}.{each}"):
                setattr(module, each, self.load(f"{full}.{each}"))
        return module


_LATEST: dict[str, ModuleType] = {}  # by name, the module that was loaded last by any bot
_CALLERS: dict[str, ModuleType] = {}  # by name, the module that code outside any bot has imported behind a proxy


def _running_bot() -> Modules | None:
    """Return the modules of the innermost bot on this thread's call stack."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if isinstance(modules := frame.f_globals.get(USER_CODE_MARK), Modules):
            return modules
        frame = frame.f_back
    return Modules.unpickled


class _Proxy(ModuleType):
    """A `_Proxy` stands in `sys.modules` under the name of a bot's module, and forwards to the running bot's copy."""

    def __getattribute__(self, attribute: str) -> Any:
        module = _target_of(self, attribute)
        if not hasattr(module, attribute) and (inner := sys.modules.get(f"{module.__name__}.{attribute}")):
            return inner
        return getattr(module, attribute)

    def __setattr__(self, attribute: str, value: Any) -> None:
        setattr(_target_of(self, attribute), attribute, value)


def _target_of(proxy: _Proxy, attribute: str) -> ModuleType:
    """Return the module that a proxy stands for. Code outside any bot gets the one that it would have imported."""
    name, bot = object.__getattribute__(proxy, "__dict__")["__name__"], _running_bot()
    if attribute.startswith("__") and attribute != "__all__":  # libraries read these of every module, so load nothing
        return (bot.loaded if bot else _CALLERS).get(name) or _LATEST[name]
    if bot and bot.owns(name):
        return bot.load(name)
    with _LOADING:
        if name not in _CALLERS and PathFinder.find_spec(name.partition(".")[0]):
            sys.modules.pop(name, None)
            try:
                _CALLERS[name] = import_module(name)
            finally:
                sys.modules[name] = proxy
    return _CALLERS.get(name) or _LATEST[name]


class _Finder(Loader):
    """This import finder serves the imports that a library makes on behalf of a bot."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        if (bot := _running_bot()) is None:
            return None
        if bot.owns(name.partition(".")[0]):
            return ModuleSpec(name, _Finder()) if bot.owns(name) else bot.files.search(name)
        return None if path else _outside_sys_path(bot, name)

    def exec_module(self, module: ModuleType) -> None:
        bot, name = _running_bot(), module.__name__
        assert bot
        sys.modules[name] = _Proxy(name)
        _LATEST[name] = bot.load(name)


def _outside_sys_path(bot: Modules, name: str) -> ModuleSpec | None:
    """Find an extension module in the bot's folder, or a library in a folder that the bot added to its path."""
    return None if PathFinder.find_spec(name) else PathFinder.find_spec(name, bot.files.path)
