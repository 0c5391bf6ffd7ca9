"""Writes that fail, and files that are far too large."""

import errno
import gzip
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from gamebots_client import RecordingWriteError
from gamebots_client.recordings.writer import RecordingFile
from memory.files import WriteError, write_atomically
from tests.support.recorded_matches import match, run


@contextmanager
def files_limited_to(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "words",
    [
        "replay a.rec --csv out.csv",
        "replay a.rec --html out.html",
        "replay a.rec --learn --memory out.memory",
        "map courtyard --png out.png",
    ],
)
def test_a_failed_write_names_the_file_and_the_cure_and_loses_nothing(tmp_path, monkeypatch, capsys, words):
    monkeypatch.chdir(tmp_path)
    match().save(tmp_path / "a.rec")
    words = words.split()
    assert run(capsys, *words)[0] == 0
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    with files_limited_to(200):
        status, _, err = run(capsys, *words, "--overwrite")
    assert (status, words[-1] in err, "ulimit -f" in err) == (1, True, True)
    assert before == {path.name: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize(("number", "cure"), [(errno.ENOSPC, "free some space"), (errno.EROFS, "writable folder")])
def test_each_cause_has_its_cure(tmp_path, monkeypatch, number, cure):
    def fail(_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(WriteError, match=rf"cannot write .*a\.csv: {os.strerror(number)}; .*{cure}"):
        write_atomically(tmp_path / "a.csv", b"new")


@pytest.mark.parametrize("name", ["a.rec", "a.rec.gz"])
def test_a_recording_that_fails_gives_back_the_file_that_it_was_replacing(tmp_path, name):
    (path := tmp_path / name).write_text("precious")
    file = RecordingFile(path, overwrite=True)
    file.write("first")
    with files_limited_to(2000), pytest.raises(RecordingWriteError, match=r"ulimit -f.*is in .*partial1"):
        file.write(os.urandom(100_000).hex())
    file.close()
    assert path.read_text() == "precious"
    RecordingFile(path, overwrite=True).close()
    assert sorted(each.name for each in tmp_path.iterdir()) == [name, f"{name}.partial1"]


@pytest.mark.parametrize(
    ("words", "start"),
    [
        ("memory FILE", b"membot-memory 2\n"),
        ("play --memory FILE", b""),
        ("replay FILE", b"# membot-recording 2 {}\n"),
        ("replay FILE", gzip.compress(b"HELLO_BOT\n")),
        ("map FILE", b""),
        ("map courtyard --config FILE", b""),
    ],
)
def test_a_huge_file_is_refused_with_the_limit(tmp_path, capsys, words, start):
    if os.name == "nt":
        pytest.skip("files are not sparse by default")
    with (path := tmp_path / "huge").open("wb") as file:
        file.write(start)
        file.truncate(3 << 30)
    status, _, err = run(capsys, *(path if word == "FILE" else word for word in words.split()))
    assert status == 2
    assert "the limit" in err or "larger than" in err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_standard_output_on_a_full_disk_gets_a_cure(capsys, monkeypatch):
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", full)
        status, _, err = run(capsys, "map", "courtyard")
    assert (status, "cannot write the output: No space left on device; free some space" in err) == (1, True)
