"""This module saves a set of memories in one versioned file.

The file holds no pickled code, is replaced atomically, and is locked while it is in use. It consists of a line with the
format's version, a line of JSON, the raw bytes of the arrays, and a SHA-256 checksum.
"""

import hashlib
import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from memory.checks import State
from memory.files import explain, write_atomically
from memory.states import Memory, MemoryFileError, restore_all

MAGIC = b"membot-memory "
VERSION = 3
ARRAY_KEY = "$array"
ARRAY_KINDS = "biuf"  # booleans, integers and floats
DIGEST_SIZE = hashlib.sha256().digest_size
MAX_BYTES = 1_000_000_000  # the limit on the size of a memory file


class MemorySaveError(OSError):
    """A `MemorySaveError` says that a save failed, as on a full disk. The last good file is still in place."""


class Saved(NamedTuple):
    """`Saved` holds the contents of a memory file.

    Attributes:
        kind: Whose memories they are, such as the name of a bot.
        states: The state of each memory, by the memory's name.
    """

    kind: str
    states: dict[str, State]


def to_bytes(kind: str, states: Mapping[str, State]) -> bytes:
    """Return the contents of a memory file. As in JSON, tuples will be read back as lists, and keys as strings.

    Args:
        kind: Whose memories they are, such as the name of a bot.
        states: The state of each memory by name, as `states_of` returns them.

    Raises:
        TypeError: A state holds something other than JSON values and arrays of numbers.
    """
    arrays: list[memoryview] = []  # copied only once, since a large copy that is freed may stay resident
    size = 0

    def describe(value: object) -> object:
        nonlocal size
        if isinstance(value, np.generic) and value.dtype.kind in ARRAY_KINDS:
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.kind not in ARRAY_KINDS:
            raise TypeError(f"a state holds JSON values and arrays of numbers, not {value!r}")
        dtype, offset, size = value.dtype.newbyteorder("<"), size, size + value.nbytes
        arrays.append(value.astype(dtype, copy=False).ravel().data)
        return {ARRAY_KEY: {"dtype": dtype.str, "shape": value.shape, "offset": offset}}

    header = json.dumps({"kind": kind, "states": dict(states)}, default=describe, separators=(",", ":"))
    head = b"%s%d\n%s\n" % (MAGIC, VERSION, header.encode())
    digest = hashlib.sha256(head)
    for array in arrays:
        digest.update(array)
    return b"".join([head, *arrays, digest.digest()])


def from_bytes(data: bytes, kind: str | None = None, *, source: str = "the data") -> Saved:
    """Decode the contents of a memory file.

    Args:
        data: The file's bytes.
        kind: The kind of memories that the file must hold. With None, any kind is accepted.
        source: What error messages call the data, such as a file's name.

    Raises:
        MemoryFileError: The data is not a memory file, is damaged, has a newer format, or is of another kind.
    """
    if not data.startswith(MAGIC):
        raise _not_one(source, empty=not data)
    version, _, rest = data[len(MAGIC) : -DIGEST_SIZE].partition(b"\n")
    if version.isdigit() and len(version) < 9 and int(version) > VERSION:
        raise MemoryFileError(
            f"{source} has format version {int(version)}, newer than the {VERSION} that this release reads; "
            "upgrade membot"
        )
    if hashlib.sha256(data[:-DIGEST_SIZE]).digest() != data[-DIGEST_SIZE:]:
        raise _damaged(source, "it was cut short or changed, so its checksum fails")
    try:
        found = _parse(*rest.split(b"\n", 1))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError, SyntaxError) as error:
        raise _damaged(source, f"its header cannot be read: {error}") from error
    if kind is not None and found.kind != kind:
        raise MemoryFileError(
            f"{source} holds the memories of another kind, {found.kind!r}, not {kind!r}; "
            f"use it with {found.kind!r} or name another file"
        )
    return found


def read_memory_bytes(path: str | os.PathLike[str]) -> bytes:
    """Return the bytes of the memory file at `path`, for `from_bytes`.

    Raises:
        MemoryFileError: The file cannot be read, is larger than 1 GB, or does not begin as a memory file does. In the
            last two cases it is refused without being read.
    """
    try:
        with Path(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_BYTES:
                raise MemoryFileError(
                    f"{path} is larger than {MAX_BYTES:,} bytes, the limit for a memory file; name another file"
                )
            if (start := file.read(len(MAGIC))) != MAGIC:
                raise _not_one(str(path), empty=not start)
            return start + file.read()
    except OSError as error:
        raise MemoryFileError(f"cannot read {path}: {error.strerror}") from error


def read_memory_file(path: str | os.PathLike[str], kind: str | None = None) -> Saved:
    """Read a memory file without locking it. The file is always whole, even while its owner is saving.

    Args:
        path: The file.
        kind: The kind of memories that the file must hold. With None, any kind is accepted.

    Raises:
        MemoryFileError: The file cannot be read, is not a valid memory file, or is of another kind.
    """
    return from_bytes(read_memory_bytes(path), kind, source=str(path))


class MemoryFile:
    """A `MemoryFile` is a memory file that is open for saving, and locked against other writers.

    Making one takes the lock and reads the file, if it exists. Call `close`, or use a `with` block, to release the
    lock.

    Args:
        path: The file, which need not exist yet.
        kind: Whose memories it holds, such as the name of a bot. An existing file must be of this kind.

    Attributes:
        path: The file's path.
        kind: Whose memories it holds.
        states: The states that the file held when it was opened, by name. There are none for a new file.

    Raises:
        MemoryFileError: The file is in use, damaged or of another kind, or its folder cannot be written to.
    """

    def __init__(self, path: str | os.PathLike[str], kind: str) -> None:
        from filelock import FileLock, Timeout  # slow to import, and most users of the package never save

        self.path, self.kind = Path(path), kind
        self._target = Path(os.path.realpath(path))  # a link and its target share one lock, and the link survives
        if self._target.is_dir():
            raise MemoryFileError(f"{path} is a folder, not a memory file; name a file in it")
        self._lock = FileLock(self._target.with_name(f".{self._target.name}.lock"), thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise MemoryFileError(f"{path} is in use by another bot; stop that one or name another file") from None
        except OSError as error:
            raise MemoryFileError(f"cannot use {path}: {error.strerror}; name a file in a writable folder") from error
        try:
            self.states = read_memory_file(path, kind).states if self._target.exists() else {}
        except BaseException:
            self.close()
            raise

    def load_into(self, memories: Mapping[str, Memory]) -> None:
        """Restore the named `memories` from `states`, all of them or none, as `restore_all` does."""
        restore_all(memories, self.states, source=str(self.path))

    def save(self, states: Mapping[str, State]) -> None:
        """Replace the file atomically, so that after a crash either the old file or the new one is whole.

        Args:
            states: The state of each memory by name, as `states_of` returns them.

        Raises:
            MemorySaveError: The file could not be written, or would be larger than 1 GB.
            MemoryFileError: The file has been closed.
        """
        if not self._lock.is_locked:
            raise MemoryFileError(f"{self.path} has been closed; open it again before saving")
        data = to_bytes(self.kind, states)
        if len(data) > MAX_BYTES:  # it could not be opened again
            raise MemorySaveError(
                f"cannot save {self.path}: it would be larger than {MAX_BYTES:,} bytes, the limit for a memory file; "
                "lower the memories' capacities; the last good file is kept"
            )
        try:
            write_atomically(self._target, data)
        except OSError as error:
            raise MemorySaveError(f"cannot save {self.path}: {explain(error)}; the last good file is kept") from error

    def close(self) -> None:
        """Release the lock. This does not save."""
        self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _parse(header: bytes, arrays: bytes) -> Saved:
    unread = len(arrays)

    def load(entry: dict[str, Any]) -> object:
        nonlocal unread
        if ARRAY_KEY not in entry:
            return entry
        dtype, shape, offset = (entry[ARRAY_KEY][key] for key in ("dtype", "shape", "offset"))
        dtype = np.dtype(dtype)
        if dtype.kind not in ARRAY_KINDS or not all(isinstance(side, int) and side >= 0 for side in shape):
            raise ValueError(f"an array has type {dtype} and shape {shape}")
        unread -= math.prod(shape) * dtype.itemsize
        if unread < 0:
            raise ValueError("it lists more array data than the file holds")
        return np.frombuffer(arrays, dtype, math.prod(shape), offset).reshape(shape).astype(dtype.newbyteorder("="))

    fields = json.loads(header, object_hook=load)
    if not isinstance(fields["kind"], str) or not isinstance(fields["states"], dict):
        raise ValueError("the kind or the states are of the wrong type")
    return Saved(fields["kind"], fields["states"])


def _not_one(source: str, empty: bool) -> MemoryFileError:
    cause = "is empty, so it is" if empty else "is"
    return MemoryFileError(f"{source} {cause} not a memory file; name another file, or a new one to start afresh")


def _damaged(source: str, cause: str) -> MemoryFileError:
    return MemoryFileError(f"{source} is damaged ({cause}); put back a copy, or move it away to start afresh")
