"""This module finds the Python files that belong to a user's bot, without running any of them."""

import ast
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder
from importlib.util import resolve_name, spec_from_file_location
from pathlib import Path
from pkgutil import get_importer
from typing import NamedTuple

from membot.errors import is_our_file
from membot.imports import PACKAGES

_IMPORTS_BY_COMPUTED_NAME = {"import_module", "__import__", "run_path", "spec_from_file_location", "exec"}
_STANDARD_FOLDERS = tuple({sysconfig.get_path(kind) + os.sep for kind in ("stdlib", "platstdlib")})
_set_aside: list[list[str]] = []  # the earlier values of `sys.path`, while bots' own paths replace it


class SourceFile(NamedTuple):
    """A `SourceFile` is one of the user's Python files, with the content that it had when it was first read."""

    path: Path
    source: bytes


class UserFiles:
    """A `UserFiles` object finds the user's modules that one bot can import, and keeps their source for workers.

    Args:
        files: The source files by module name. Each file that is read from the disk is added, and is never read again.
        folder: The bot's folder. It is searched after the libraries, so that a file in it hides none of them.
    """

    def __init__(self, files: dict[str, SourceFile], folder: Path | None = None) -> None:
        self.files = files
        libraries = [entry for entry in _callers_path() if is_library(entry)]
        others = [entry for entry in _callers_path() if entry not in libraries]
        self.path = [*libraries, *([str(folder)] if folder else []), *others]
        """The bot searches these folders in place of `sys.path`."""

    @contextmanager
    def as_sys_path(self) -> Iterator[None]:
        """Install the bot's path as `sys.path`, so that folders which its file adds are kept for this bot alone.

        The caller must keep other threads from doing the same meanwhile.
        """
        _set_aside.append(sys.path)
        sys.path = self.path
        try:
            yield
        finally:
            self.path, sys.path = sys.path, _set_aside[-1]
            _set_aside.pop()

    def find(self, name: str) -> ModuleSpec | None:
        """Return the spec of a module if it is the user's, and None if it is a library or does not exist."""
        if name not in self.files:
            found = self.search(name)
            if found is None or not _is_users(found):
                return None
            if found.origin is None:  # a folder without __init__.py
                return found
            self.files[name] = SourceFile(Path(found.origin), Path(found.origin).read_bytes())
        file = self.files[name].path
        folders = [str(file.parent)] if file.stem == "__init__" else None
        return spec_from_file_location(name, file, submodule_search_locations=folders)

    def search(self, name: str) -> ModuleSpec | None:
        """Look on the bot's path for a top-level module of any kind, or for a module in one of the user's packages."""
        parent, _, last = name.rpartition(".")
        if name in (*PACKAGES, "__main__") or not last.isidentifier():
            return None
        if parent:
            package = self.find(parent)
            found = _search(last, package.submodule_search_locations or []) if package else None
        else:
            path = [*self.path, *(entry for entry in _callers_path() if entry not in self.path)]
            found = BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name) or _search(name, path)
            found = found or _installed_elsewhere(name)
        if found is None and any(other.startswith(f"{name}.") for other in self.files):  # a worker may lack the folder
            found = ModuleSpec(name, None, is_package=True)
        if found:
            found.name = name
        return found

    def read_imports(self, names: Iterable[str] = (), *, computed: bool = True) -> None:
        """Add the named modules to `files`, and then every user's module that any of the files could import.

        With `computed`, a file that computes a module's name is taken to import all the files beside it.
        """
        waiting, seen = [*self.files, *names], set()
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                if self.find(name) and name in self.files:
                    waiting += [name.rpartition(".")[0], *_imports(name, self.files[name], computed)]


def _callers_path() -> list[str]:
    """Return `sys.path` as it is outside any bot, even while another thread loads one."""
    present = sys.path
    return next(iter(_set_aside[:1]), present)


def is_library(place: str) -> bool:
    """Return whether a file or folder belongs to Python, or to an installed package."""
    standard = (place + os.sep).startswith(_STANDARD_FOLDERS)
    return standard or not {"site-packages", "dist-packages", "DLLs"}.isdisjoint(Path(place).parts)


def syntax_nodes(file: SourceFile) -> Iterator[ast.AST]:
    """Yield the nodes of a file's syntax tree. A file that is not valid Python has none, and fails when it is run."""
    with suppress(SyntaxError, ValueError, RecursionError):
        yield from ast.walk(ast.parse(file.source))


def _search(name: str, path: Sequence[str]) -> ModuleSpec | None:
    """Search as Python's path finder does, but without needing a package's parent to be in `sys.modules`."""
    folders: list[str] = []
    for entry in path:
        if (finder := get_importer(entry or str(Path.cwd()))) and (found := finder.find_spec(name)):
            if found.loader:
                return found
            folders += found.submodule_search_locations or []
    if not folders:
        return None
    namespace = ModuleSpec(name, None, is_package=True)
    namespace.submodule_search_locations = folders
    return namespace


def _installed_elsewhere(name: str) -> ModuleSpec | None:
    """Ask the other import finders, since a package that was installed with `pip install -e` may have its own."""
    finders = (each for each in sys.meta_path if each is not PathFinder and not each.__module__.startswith("membot."))
    return next(filter(None, (finder.find_spec(name, None) for finder in finders)), None)


def _is_users(spec: ModuleSpec) -> bool:
    """Return whether a module is Python source, or a folder of it, that was not installed as a library."""
    if spec.origin:
        return spec.origin.endswith(".py") and not is_library(spec.origin) and not is_our_file(spec.origin)
    return not any(map(is_library, spec.submodule_search_locations or ()))


def _imports(name: str, file: SourceFile, computed: bool) -> Iterator[str]:
    """Yield the name of every module that a file may import."""
    package = name if file.path.stem == "__init__" else name.rpartition(".")[0]
    for node in syntax_nodes(file):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # it fails when it is run
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
        elif computed and isinstance(node, ast.Call) and _called(node) in _IMPORTS_BY_COMPUTED_NAME:
            yield from (f"{package}.{other.stem}".lstrip(".") for other in file.path.parent.glob("*"))


def _called(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]
