"""Seeded properties of the codec and of framing."""

import random
import string
from typing import get_type_hints

import pytest

from gamebots_client import CommandDecoder, Decoder, LimitError, commands, encode, messages
from gamebots_client.framing import MAX_LINE_BYTES, LineBuffer, to_bytes
from gamebots_client.wire import Command, Ref, Rot, Vec
from tests.support import document_lines as wire

MESSAGES = [getattr(messages, name) for name in messages.__all__]
COMMANDS = [kind for kind in Command.__subclasses__() if kind.__module__ == commands.__name__]
LINES = [*wire.export(), *wire.ADMISSION, *wire.SPAWN, *wire.batch(1.5, wire.plr()), wire.hit(), wire.die(), wire.kil()]
ODD_VALUES = [
    *("", " ", "None", "Nonesuch", "null", "true", "TRUE", "Falso", "0", "1", "-0", "007", "1.", ".5", "-", "1-1"),
    *("5.00", "5.50", "1e3", "nan", "inf", "999999999999", "9999999999999", "1,2", "1,2,3", "1.5,2.5,3.5", "1, 2, 3"),
    *("1,2,3,4", '"', "\\", "\\n", "%s", "\t", "\x00", "\x7f", "\xe9\xa0", "a{b", "a}b", "} {", '","Id":"x'),
]


def make(kind, rng):
    def number():
        return rng.randrange(1, 10**7) * rng.choice([-1, 1]) / 100

    text = "".join(rng.choices(string.ascii_letters + string.digits + " .,_-%\"\\'", k=rng.randrange(12)))
    makers = {
        str: lambda: text,
        Ref: lambda: rng.choice(["", "DM-X.PathNode12"]),
        bool: lambda: rng.random() < 0.5,
        int: lambda: rng.randrange(-70000, 70000),
        float: number,
        Vec: lambda: (number(), number(), number()),
        Rot: lambda: tuple(rng.randrange(-70000, 70000) for _ in range(3)),
    }
    makers |= {form | None: lambda f=f: f() if rng.random() < 0.7 else None for form, f in makers.items()}
    hints = get_type_hints(kind, include_extras=True)
    return kind(**{name: makers[hints[name]]() for name in kind.__struct_fields__})


def mutate(line, rng):
    word, *parts = line.split(" {")
    if parts and rng.random() < 0.8:
        index = rng.randrange(len(parts))
        parts[index] = f"{parts[index].split(' ')[0]} {rng.choice(ODD_VALUES)}}}"
        return " {".join([word, *parts])
    index = rng.randrange(len(line))
    return line[:index] + rng.choice(["", " ", "{", "}", chr(rng.randrange(256))]) + line[index + rng.randrange(2) :]


@pytest.mark.parametrize(("kinds", "make_decoder"), [(MESSAGES, Decoder), (COMMANDS, CommandDecoder)])
def test_everything_declared_survives_a_round_trip(kinds, make_decoder):
    rng, decoder = random.Random(0), make_decoder()
    for kind in kinds:
        for _ in range(3):
            item = make(kind, rng)
            assert decoder.decode(encode(item)) == item  # key by key
            assert decoder.decode(encode(item)) == item  # by the shape just learned
    assert (decoder.skipped_lines, decoder.unknown_keys) == (0, {})


def test_the_fast_path_agrees_with_reading_key_by_key(monkeypatch):
    rng, experienced, slow_reads = random.Random(1), Decoder(), []
    by_key = experienced._decode_by_key
    monkeypatch.setattr(experienced, "_decode_by_key", lambda line: slow_reads.append(line) or by_key(line))
    fast_reads, novice = 0, Decoder()
    for line in [*LINES, *(encode(make(kind, rng)) for kind in MESSAGES)]:
        for _ in range(60):
            experienced.decode(line)
            slow_reads.clear()
            odd = mutate(line, rng)
            fast, slow = experienced.decode(odd), novice._decode_by_key(odd)
            assert fast == slow, odd
            assert repr(fast).count(".") == repr(slow).count("."), odd  # 1 is not 1.0
            fast_reads += not slow_reads
    assert fast_reads > 1000


def test_garbage_is_counted_and_the_counts_stay_small():
    rng, decoder = random.Random(2), Decoder()
    for _ in range(3000):
        assert decoder.decode("?" + rng.randbytes(rng.randrange(80)).decode("latin-1")) is None
        assert decoder.decode(f"BEG {{Time 1.00}} {{K{rng.random()} 1}}") == messages.BatchStart(1.0)
    assert decoder.skipped_lines == 3000
    assert max(len(decoder.unknown_words), len(decoder.unknown_keys)) <= 201


@pytest.mark.parametrize("line", ["BEG", "BEG {Time nan}", "BEG {Time 1e99}", "BEG {Time 1.0", "UPD {Loc 1,2}"])
def test_a_line_that_means_nothing_is_broken(line):
    decoder = Decoder()
    assert decoder.decode(line) is None
    assert decoder.broken_lines == 1


def test_keys_are_read_by_name_in_any_order():
    assert Decoder().decode("JOIN {New 1}  {Name a b}{Id X} ") == messages.Joined("X", "a b")


def test_the_older_greeting_is_understood():
    assert Decoder().decode("HELLO BOT {ServerFull True}") == messages.HelloBot(server_full=True)


def test_text_cannot_break_out_of_its_value():
    line = encode(commands.Say("a} {Id x}\r\nQUIT\0 \xe9", everyone=True))
    assert line == "MESSAGE {Text a Id xQUIT ?} {Global True}"


def test_numbers_go_out_with_no_exponent_or_space():
    assert encode(commands.Move((1e-7, -199.99999999999994, 1e6))) == "MOVE {FirstLocation 0.00,-200.00,1000000.00}"


def test_lines_are_the_same_wherever_the_bytes_are_split():
    lines = [*wire.batch(1, wire.plr(name="\xe9\x85\x0b\x1c")), "END"]
    data = to_bytes(lines)
    for cut in range(len(data) + 1):
        buffer = LineBuffer()
        assert buffer.feed(data[:cut]) + buffer.feed(data[cut:]) == lines
    buffer = LineBuffer()
    assert [line for byte in data for line in buffer.feed(bytes([byte]))] == lines


def test_a_line_past_the_limit_is_refused_before_it_ends():
    buffer = LineBuffer()
    assert buffer.feed(b"x" * MAX_LINE_BYTES) == []
    with pytest.raises(LimitError, match="65,536"):
        buffer.feed(b"x")
