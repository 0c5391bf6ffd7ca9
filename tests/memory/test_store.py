import errno
import hashlib
import os
import subprocess
import sys

import numpy as np
import pytest

from memory import (
    Channel,
    FusionART,
    MemoryFile,
    MemoryFileError,
    MemorySaveError,
    from_bytes,
    read_memory_file,
    restore_all,
    states_of,
    to_bytes,
)

GOOD = to_bytes("ant", {"nest": {"size": 3, "trail": np.arange(4.0)}})


def sealed(header, arrays=b"", version=1):
    body = b"membot-memory %d\n%s\n%s" % (version, header, arrays)
    return body + hashlib.sha256(body).digest()


def with_array(description):
    return sealed(b'{"kind":"ant","states":{"a":{"$array":%s}}}' % description, bytes(16))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ant.memory"


def test_states_come_back_as_they_were_saved(path):
    arrays = {"turned": np.arange(6.0).reshape(2, 3).T, "none": np.zeros((0, 2)), "flags": np.array([True, False])}
    plain = {"name": "Zoë\n", "deep": [{"x": None}], "count": np.int64(4)}
    with MemoryFile(path, "ant") as file:
        assert file.states == {}
        assert not path.exists()
        file.save({"arrays": arrays, "plain": plain})
        assert read_memory_file(path).kind == "ant"  # a reader needs no lock
    with MemoryFile(path, "ant") as file:
        assert file.states["plain"] == plain
        for name, array in arrays.items():
            np.testing.assert_array_equal(file.states["arrays"][name], array, strict=True)


def test_a_version_1_file_written_from_the_format_opens():
    header = b'{"kind":"ant","states":{"a":{"w":{"$array":{"dtype":"<i8","shape":[1],"offset":8}}}}}'
    assert from_bytes(sealed(header, bytes(8) + b"\x07" + bytes(7))).states["a"]["w"].tolist() == [7]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a memory file"),
        (b"dear diary", "not a memory file"),
        (GOOD[:-1], "damaged"),
        (GOOD.replace(b"\n", b"\r\n"), "damaged"),
        (sealed(b"{}", version=4), "newer"),
        (to_bytes("bee", {}), "another kind, 'bee'"),
        (sealed(b"[]"), "damaged"),
        (sealed(b'{"kind":"ant","states":3}'), "damaged"),
        (with_array(b'{"dtype":"O","shape":[1],"offset":0}'), "damaged"),
        (with_array(b'{"dtype":"<f8","shape":[99999999999],"offset":0}'), "damaged"),
        (with_array(b'{"dtype":"<f8","shape":[1],"offset":12}'), "damaged"),
    ],
    ids=range(11),
)
def test_an_unusable_file_is_refused_with_its_cause_and_left_alone(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(MemoryFileError, match=cause):
        MemoryFile(path, "ant")
    assert path.read_bytes() == data
    path.unlink()
    MemoryFile(path, "ant").close()  # the refusal gave the lock back


def test_every_cut_and_every_changed_byte_is_noticed():
    for at in range(len(GOOD)):
        for data in (GOOD[:at], GOOD[:at] + bytes([GOOD[at] ^ 1]) + GOOD[at + 1 :]):
            with pytest.raises(MemoryFileError):
                from_bytes(data)


def test_a_folder_or_a_missing_file_is_named(tmp_path, path):
    with pytest.raises(MemoryFileError, match="folder"):
        MemoryFile(tmp_path, "ant")
    with pytest.raises(MemoryFileError, match="cannot read"):
        read_memory_file(path)


def test_a_file_in_use_is_refused_until_its_owner_dies(path):
    program = "import sys, memory; file = memory.MemoryFile(sys.argv[1], 'ant'); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", program, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        owner.stdout.readline()
        with pytest.raises(MemoryFileError, match="in use"):
            MemoryFile(path, "ant")
        owner.kill()
    with MemoryFile(path, "ant") as file, pytest.raises(MemoryFileError, match="in use"):
        MemoryFile(path, "ant")
    with pytest.raises(MemoryFileError, match="closed"):
        file.save({})


def test_a_full_disk_keeps_the_last_good_file(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path.write_bytes(GOOD)
    with MemoryFile(path, "ant") as file:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            with pytest.raises(MemorySaveError, match="No space left"):
                file.save({})
        assert path.read_bytes() == GOOD
        assert not list(path.parent.glob("*.saving"))
        file.save({})
    assert read_memory_file(path).states == {}


def test_memories_are_restored_all_or_none():
    memories = {name: FusionART([Channel(1)]) for name in "ab"}
    empty = states_of(memories)
    memories["a"].learn([[0.5]])
    with pytest.raises(MemoryFileError, match="'b' memory"):
        restore_all(memories, empty | {"b": {}})
    with pytest.raises(MemoryFileError, match=r"not in use here \(c\)"):
        restore_all(memories, empty | {"c": {}})
    assert len(memories["a"]) == 1
    restore_all(memories, empty)
    assert len(memories["a"]) == 0


def test_only_plain_data_is_saved():
    with pytest.raises(TypeError, match="JSON values"):
        to_bytes("ant", {"a": {"b": np.array([object()])}})


@pytest.mark.parametrize("start", [b"", GOOD])
def test_a_file_past_the_limit_is_refused_unread(tmp_path, monkeypatch, start):
    monkeypatch.setattr("memory.store.MAX_BYTES", 1000)
    (tmp_path / "huge.memory").write_bytes(start.ljust(1001, b"\0"))
    with pytest.raises(MemoryFileError, match="larger than 1,000 bytes, the limit"):
        read_memory_file(tmp_path / "huge.memory")


def test_memories_that_could_not_be_opened_again_do_not_replace_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr("memory.store.MAX_BYTES", 1000)
    (path := tmp_path / "ant.memory").write_bytes(GOOD)
    with MemoryFile(path, "ant") as file, pytest.raises(MemorySaveError, match="lower the memories' capacities"):
        file.save({"nest": {"trail": np.arange(200.0)}})
    assert path.read_bytes() == GOOD
