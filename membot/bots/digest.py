"""This module computes digests (short hashes) of code and objects, which come out the same in every process."""

import dis
import hashlib
import io
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from membot.bots.user_files import SourceFile

_BOOKKEEPING = {"_abc_impl", "__slotnames__", "__firstlineno__", "__doc__", "__dict__", "__weakref__"}


def digest_of(content: bytes) -> str:
    """Return the first 12 hexadecimal digits of the content's SHA-256 hash."""
    return hashlib.sha256(content).hexdigest()[:12]


def files_digest(files: Mapping[str, SourceFile]) -> str:
    """Return a digest of Python modules, which depends neither on their line ends nor on where their files are."""
    return digest_of(repr(sorted((name, file.source.splitlines()) for name, file in files.items())).encode())


def object_digest(value: object) -> tuple[str, set[str]]:
    """Return a digest of an object and of the code in its pickle, and the modules that the pickle only names."""
    content = io.BytesIO()
    describer = _Describer(content)
    describer.dump(value)
    return digest_of(content.getvalue()), describer.modules


class _Describer(cloudpickle.Pickler):  # type: ignore[misc]
    """This pickler leaves out what differs between processes: addresses, file paths and the order of sets."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()
        self._described: dict[object, int] = {}

    def persistent_id(self, value: Any) -> object:
        if isinstance(value, set | frozenset):
            return sorted(value, key=repr)
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):  # its own pickle holds an address
            return str(value.dtype), tuple(value.shape), value.detach().cpu().reshape(-1).view(torch.uint8).numpy()
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
            return value.__name__
        if isinstance(value, CodeType):
            self.modules.update(_arguments(value, "IMPORT_NAME"))
            return value.co_code, value.co_consts, value.co_names, value.co_varnames
        if not isinstance(value, type | FunctionType):
            return None
        module, name = value.__module__, value.__qualname__
        if module != "__main__" and module in sys.modules and "<" not in name:
            self.modules.add(module)
            return module, name
        if value in self._described:
            return self._described[value]
        self._described[value] = len(self._described)
        if isinstance(value, type):
            return name, value.__bases__, {key: each for key, each in vars(value).items() if key not in _BOOKKEEPING}
        used = {key: value.__globals__.get(key) for key in _arguments(value.__code__, "LOAD_GLOBAL")}
        return value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, used


def _arguments(code: CodeType, operation: str) -> Iterator[str]:
    """Yield the argument of each bytecode instruction of one kind, in the code and in all that is nested in it."""
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == operation)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _arguments(inner, operation)
