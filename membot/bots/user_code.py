"""A user's own modules: read once, so that they can travel to a worker, and imported afresh for each bot."""

import ast
import linecache
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from importlib.util import decode_source, resolve_name, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from membot.errors import USER_CODE_MARK, is_our_file

_IMPORTS_BY_COMPUTED_NAME = {"import_module", "__import__", "run_path", "spec_from_file_location", "exec"}


class SourceFile(NamedTuple):
    path: Path
    source: bytes


class Modules(Loader):
    """One bot's private set of the user's modules. They stand in `sys.modules` only inside `with`.

    `files` holds the sources by module name, and gains each that is first read from the disk. `folder` is searched
    after the libraries, so that a file in it shadows none of them.
    """

    def __init__(self, files: dict[str, SourceFile], folder: Path | None = None) -> None:
        self._files = files
        libraries = [entry for entry in sys.path if _is_library(entry)]
        own = [str(folder)] if folder else []
        self._path = [*libraries, *own, *(entry for entry in sys.path if entry not in libraries)]
        claimed = {name.partition(".")[0] for name in files} | {file.stem for file in _listing(folder)}
        self._names = {
            name
            for name, module in list(sys.modules.items())
            if name.partition(".")[0] in claimed - {"__main__"} and _is_users(getattr(module, "__spec__", None))
        }
        self._own: dict[str, ModuleType] = {}
        self._outside: list[tuple[list[str], dict[str, ModuleType]]] = []

    def __enter__(self) -> None:
        hidden = self._take_out()
        sys.modules.update(hidden if self._outside else self._own)  # a call from within sees what its caller sees
        self._outside.append((sys.path, hidden))
        sys.path = self._path
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
        self._path, self._own = sys.path, self._take_out()
        sys.path, hidden = self._outside.pop()
        sys.modules.update(self._own if self._outside else hidden)

    def _take_out(self) -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in self._names if name in sys.modules}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._files:
            found = _find(name, path)
            if found is None or not _is_users(found):
                return found
            if found.origin is None:  # a folder without __init__.py
                self._claim(name)
                return found
            self._files[name] = SourceFile(Path(found.origin), Path(found.origin).read_bytes())
        self._claim(name)
        file = self._files[name].path
        folders = [str(file.parent)] if file.stem == "__init__" else None
        return spec_from_file_location(name, file, loader=self, submodule_search_locations=folders)

    def _claim(self, name: str) -> None:
        if name not in sys.modules:  # else it is the caller's, and is only being read
            self._names.add(name)

    def exec_module(self, module: ModuleType) -> None:
        path, source = self._files[module.__name__]
        code = compile(source, str(path), "exec", dont_inherit=True)
        # Tracebacks quote the source even on a machine that lacks the file.
        lines = [line + "\n" for line in decode_source(source).split("\n")]
        linecache.cache[str(path)] = (len(source), None, lines, str(path))
        vars(module)[USER_CODE_MARK] = True
        exec(code, vars(module))

    def read_imports(self, names: Iterable[str] = ()) -> None:
        """Adds the named modules to `files`, and all that its files could go on to import. Nothing is run."""
        waiting, seen = [*self._files, *names], set()
        with self:
            while waiting:
                if (name := waiting.pop()) not in seen:
                    seen.add(name)
                    if self._locate(name) and name in self._files:
                        waiting += [name.rpartition(".")[0], *_imports(name, self._files[name])]

    def _locate(self, name: str) -> ModuleSpec | None:
        parent, _, last = name.rpartition(".")
        if name == "__main__" or not last.isidentifier():
            return self.find_spec(name) if name in self._files else None
        if not parent:
            return self.find_spec(name)
        package = self._locate(parent)
        if package and package.submodule_search_locations and _is_users(package):
            with suppress(KeyError):  # a folder within a folder that has not been imported
                return self.find_spec(name, list(package.submodule_search_locations))
        return None


def _find(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    finders = [finder for finder in sys.meta_path if not isinstance(finder, Modules)]
    return next(filter(None, (finder.find_spec(name, path) for finder in finders)), None)


def _is_users(spec: ModuleSpec | None) -> bool:
    """Whether a module is Python source, or a folder of it, that was not installed as a library."""
    if spec is None or (spec.origin and not spec.origin.endswith(".py")):
        return False
    place = spec.origin or next(iter(spec.submodule_search_locations or ()), None)
    return place is not None and not _is_library(place) and not is_our_file(place)


def _is_library(place: str) -> bool:
    path = Path(place)
    standard = any(path.is_relative_to(sysconfig.get_path(kind)) for kind in ("stdlib", "platstdlib"))
    return standard or not {"site-packages", "dist-packages", "DLLs"}.isdisjoint(path.parts)


def _listing(folder: Path | None) -> list[Path]:
    return list(folder.iterdir()) if folder and folder.is_dir() else []


def _imports(name: str, file: SourceFile) -> Iterator[str]:
    """The modules that a file may import. If it computes their names, that is all of those beside it."""
    package = name if file.path.stem == "__init__" else name.rpartition(".")[0]
    with suppress(SyntaxError, ValueError, ImportError):  # such a file fails when it is run
        for node in ast.walk(ast.parse(file.source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
            elif isinstance(node, ast.Call) and _called(node) in _IMPORTS_BY_COMPUTED_NAME:
                yield from (f"{package}.{other.stem}".lstrip(".") for other in _listing(file.path.parent))


def _called(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]
