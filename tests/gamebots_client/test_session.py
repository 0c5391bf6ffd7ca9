import pickle

import pytest

from gamebots_client import (
    Batch,
    Export,
    LimitError,
    ProtocolError,
    RefusedError,
    Session,
    Watchdog,
    commands,
    handshake,
)
from tests.support import document_lines as wire


def receive(session, lines):
    return [received for line in lines if (received := session.receive(line)) is not None]


@pytest.fixture
def session():
    session = Session(commands.Init())
    receive(session, ["HELLO_BOT", *wire.export(), *wire.ADMISSION])
    return session


def test_the_links_of_a_broken_point_go_to_no_other():
    navs = [*wire.nav("A", (0, 0, 0), ["B"]), "NAV {Id DM-X.B} {Location x}", *wire.nav("B", (0, 0, 0), ["A"])[1:]]
    (export,) = receive(Session(commands.Init()), ["HELLO_BOT", *wire.export(navs)])
    assert [(source, link.id) for source, link in export.links] == [("DM-X.A", "DM-X.B")]


@pytest.mark.parametrize("lost", [0, -1], ids=["BEG", "END"])
def test_a_batch_survives_the_loss_of_either_end(session, lost):
    lines = wire.batch(1, wire.plr())
    del lines[lost]
    batches = receive(session, [*lines, *wire.batch(2)])
    assert [(batch.time, len(batch.players)) for batch in batches] == [(1, 1), (2, 0)]


def test_a_broken_line_costs_a_batch_only_itself(session):
    lines = wire.batch(1, wire.prj((1, 0, 0), (9, 0, 0)), "PRJ {Id broken}", wire.prj((2, 0, 0), (9, 0, 0)))
    (batch,) = receive(session, lines)
    assert [each.location for each in batch.projectiles] == [(1, 0, 0), (2, 0, 0)]
    assert session.decoder.broken_lines == 1


def test_a_new_greeting_drops_the_half_batch_and_the_old_id(session):
    assert session.bot_id == wire.ME
    received = receive(session, [*wire.batch(1)[:-1], "HELLO_BOT", *wire.export(level="DM-Y")])
    assert (session.bot_id, session.stage) == ("", "before answering INIT")
    received += receive(session, wire.batch(2))
    assert [type(each) for each in received] == [Export, Batch]


@pytest.mark.parametrize(("line", "count"), [("SNGP", 101), ("x" * 60_000, 600)], ids=["lines", "bytes"])
def test_an_endless_handshake_is_refused(monkeypatch, line, count):
    if count == 101:
        monkeypatch.setattr(handshake, "MAX_HANDSHAKE_LINES", 100)
    with pytest.raises(LimitError, match="handshake has over"):
        receive(Session(commands.Init()), [line] * count)


@pytest.mark.parametrize("password", ["a}b", "a\r\nQUIT", "caf\xe9"])
def test_a_password_that_the_wire_would_alter_is_refused(password):
    with pytest.raises(RefusedError, match="cannot carry"):
        Session(commands.Init(), password)


def watch(moments, *, heard=False, joined=True):
    watchdog = Watchdog(10, iter([0, *moments]).__next__)
    return [watchdog.check(heard=heard, joined=joined) for _ in moments]


def test_silence_gets_one_ping_and_then_ends_the_connection():
    assert watch([1, 2.1, 5, 10]) == [False, True, False, False]
    with pytest.raises(ProtocolError, match="silent for 10 s"):
        watch([2.1, 10.2])


def test_a_pause_of_our_own_is_not_the_servers_silence():
    assert watch([500, 501]) == [True, False]


def test_a_handshake_is_neither_pinged_nor_awaited_for_ever():
    assert watch([3], joined=False) == [False]
    with pytest.raises(ProtocolError, match="not let us in"):
        watch([30, 61], heard=True, joined=False)


def test_a_session_survives_pickling_with_its_counts():
    session = Session(commands.Init())
    for line in "BEG {Time 1.00}", "NOVELTY", "END {Time 1.00}", "BEG {Time 2.00}":
        session.receive(line)
    copy = pickle.loads(pickle.dumps(session))
    assert (copy.receive("END {Time 2.00}").time, copy.decoder.skipped_lines) == (2, 1)
