import gzip
from itertools import count

import pytest

from gamebots_client import Recorder, RecordingError
from gamebots_client.recordings import reader
from gamebots_client.recordings.reader import Recording

SERVER_LINES = ["HELLO_BOT", "BEG {Time 1.00}", "PLR {Id P} {Name Zoë}", "END {Time 1.00}"]
ENTRIES = [("<", "HELLO_BOT"), (">", "READY"), ("why", {"rule": "a b"}), *(("<", line) for line in SERVER_LINES[1:])]


def record(path, **options):
    with Recorder(path, {"seed": 7}, count().__next__, **options) as recorder:
        for kind, value in ENTRIES:
            {"<": recorder.received, ">": recorder.sent}.get(kind, lambda value: recorder.note("why", value))(value)
    return path


@pytest.fixture
def data(tmp_path):
    return record(tmp_path / "clean.rec").read_bytes()


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "given").write_bytes(data)
        recording = Recording(tmp_path / "given")
        return recording, list(recording)

    return read


@pytest.mark.parametrize("name", ["match.rec", "match.rec.gz", "MATCH.REC.GZ"])
def test_what_is_recorded_is_read_back(tmp_path, name):
    recording = Recording(record(tmp_path / name))
    assert list(recording) == list(recording) == ENTRIES
    assert (recording.header["seed"], recording.cut_short, recording.raw) == (7, False, False)
    assert ((tmp_path / name).read_bytes()[:2] == b"\x1f\x8b") == (name != "match.rec")


def test_a_recording_is_never_overwritten_unasked(tmp_path):
    path = tmp_path / "match.rec"
    path.write_text("mine")
    with pytest.raises(RecordingError, match="exists already"):
        record(path)
    assert path.read_text() == "mine"
    assert list(Recording(record(path, overwrite=True))) == ENTRIES


def test_a_listener_gets_the_lines_without_a_file_and_without_the_password():
    lines = []
    with Recorder(None, {}, lambda: 0.0, listener=lines.append) as recorder:
        recorder.sent("PASSWORD {Password sesame}")
    assert lines[1:] == ["0.000 > PASSWORD {Password hidden}", "# end null"]


SAVED_AGAIN = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "blank lines": lambda data: b"\n \n" + data.replace(b"\n", b"\n\n") + b"\t",
    "spaces": lambda data: data.replace(b"\n", b"  \n "),
    "title": lambda data: b"Tuesday's match\n# by me\n" + data,
    "no last line end": bytes.rstrip,
    "gzipped under any name": gzip.compress,
}


@pytest.mark.parametrize("change", SAVED_AGAIN.values(), ids=SAVED_AGAIN)
def test_a_file_saved_another_way_reads_the_same(data, read, change):
    recording, entries = read(change(data))
    assert (entries, recording.header["seed"], recording.cut_short, recording.garbled_lines) == (ENTRIES, 7, False, 0)
    capture, entries = read(change("".join(line + "\n" for line in SERVER_LINES).encode()))
    assert (entries, capture.raw, capture.cut_short) == ([("<", line) for line in SERVER_LINES], True, False)


def test_a_cut_anywhere_gives_every_whole_line_before_it_and_is_noticed(data, read):
    for size in range(data.index(b"\n") + 1, len(data) - 1):
        recording, entries = read(data[:size])
        assert entries == ENTRIES[: data[:size].count(b"\n") - 1]
        assert recording.cut_short


def test_a_cut_in_gzipped_data_gives_all_that_can_be_unpacked(data, read):
    packed = gzip.compress(data, compresslevel=0)
    recording, entries = read(packed[: packed.index(b"Zo")])
    assert (entries, recording.cut_short) == (ENTRIES[:4], True)


def test_no_flipped_bit_in_gzipped_data_gives_a_line_that_was_not_written(tmp_path, read):
    packed, refused = record(tmp_path / "a.rec.gz").read_bytes(), []
    for bit in range(16, 8 * len(packed)):
        flipped = bytearray(packed)
        flipped[bit // 8] ^= 1 << bit % 8
        try:
            entries = read(flipped)[1]
        except RecordingError as error:
            refused.append("is damaged" in str(error))
        else:
            assert entries == ENTRIES[: len(entries)]
    assert sum(refused) > 0.75 * 8 * len(packed)  # gzip's own header has a name and a date that nothing guards


@pytest.mark.parametrize("end", ["BEG {Time 1.25}\n", "BEG {Ti"])
def test_a_capture_that_ends_within_a_batch_or_a_line_is_cut_short(read, end):
    assert read("\n".join([*SERVER_LINES, end]).encode())[0].cut_short


def test_a_recording_typed_by_hand_needs_no_end_note(read):
    recording, entries = read(b"# membot-recording 1 {}\n0 < HELLO_BOT\n# a remark\noops\n0.5 > READY\n")
    assert entries == [("<", "HELLO_BOT"), ("comment", "# a remark"), (">", "READY")]
    assert (recording.cut_short, recording.garbled_lines) == (False, 1)


def test_the_tail_of_a_recording_is_read_without_its_header(data, read):
    recording, entries = read(data.partition(b"\n")[2])
    assert (entries, recording.header, recording.raw) == (ENTRIES, {}, False)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a recording: it is empty"),
        (b"THE\nEND\nFIN\n", "not a recording: it begins with neither"),
        (b'{"bots": {"membot": 3}}', "not a recording: it begins with neither"),
        ("HELLO_BOT\n".encode("utf-16"), "UTF-16"),
        (b"membot-memory 1\n{}", "it is a memory file"),
        (b"\x1f\x8b\x08", "cut short"),
        (b"# membot-recording 3 {}\n", "upgrade membot"),
        (b'# membot-recording 1 {"bot": "mem', "header .* is damaged"),
        (b"# membot-recording 1 [1]\n", "header .* is damaged"),
    ],
)
def test_other_files_are_refused_with_the_cause(read, data, cause):
    with pytest.raises(RecordingError, match=cause):
        read(data)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in tmp_path / "absent.rec", tmp_path:
        with pytest.raises(RecordingError, match="cannot read"):
            Recording(path)


def test_a_line_past_the_limit_is_refused(data, read, monkeypatch):
    monkeypatch.setattr(reader, "MAX_NOTE_LENGTH", 1000)
    with pytest.raises(RecordingError, match="over 1,000 characters"):
        read(data + b"x" * 5000)
