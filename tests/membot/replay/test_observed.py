"""Recordings of observed players: their inferred behaviours, what they teach, and the style of any player."""

import json
from collections import Counter
from functools import partial
from itertools import groupby, pairwise

import pytest

import membot
from bot import MemBot
from gamebots_client import Recorder
from membot.observing.in_arena import header, observing
from scripts.studies.observing import compare_with_truth, observe_duel
from tests.arena.harness import Puppet
from tests.arena.test_person import Human
from tests.support import check_wire
from tests.support import document_lines as wire
from tests.support import observer_lines as seen
from tests.support.recorded_matches import run

ARMOUR = wire.inv("ShieldCharger0", (3200, 0, 0), "XPickups.ShieldPack", "{Dropped False} {Visible false}")


def running(places, *sights, start=1, **me):
    """A batch at each of these places along the corridor."""
    return [
        line
        for number, (x, following) in enumerate(pairwise([*places, places[-1]]))
        for line in seen.batch(start + number / 4, *sights, place=(x, 0, 0), velocity=(4 * (following - x), 0, 0), **me)
    ]


def recording(tmp_path, lines, **description):
    opening = seen.opening(**{"navs": wire.corridor(9), "items": [ARMOUR]} | description)
    return seen.save(tmp_path / "ann.rec", [*opening, *lines, "PONG"])


def behaviours(path):
    return [label for label, _ in groupby(row["behaviour"] for row in membot.recording_rows(path))]


@pytest.mark.parametrize(
    ("places", "enemy_at", "health", "expected"),
    [
        (range(1000, 3200, 110), None, 100, "collect items"),
        (range(1000, 3200, 110), 0, 100, "collect items"),  # under fire too
        (range(2800, 600, -110), None, 100, "run around"),
        (range(2800, 600, -110), 0, 100, "engage"),
        ([1500, 1400, 1300, 1400] * 5, 800, 100, "engage"),
        (range(2800, 600, -110), 3200, 25, "escape"),
    ],
)
def test_behaviours_are_inferred_from_where_the_player_goes(places, enemy_at, health, expected, tmp_path):
    enemy = [] if enemy_at is None else [seen.plr(place=(enemy_at, 0, 0))]
    assert behaviours(recording(tmp_path, running(places, *enemy, health=health))) == [expected]


def test_each_tick_keeps_its_own_behaviour_over_a_death_and_a_kill_after_it(tmp_path):
    fight = running(range(2800, 600, -110), seen.plr(place=(0, 0, 0)))
    lines = [*fight, *seen.death(), wire.kil(wire.FOE, wire.HUMAN), *seen.dead_batch(7), *seen.SPAWN]
    path = recording(tmp_path, [*lines, *running(range(1000, 3200, 110), start=8)])
    rows = [row for row in membot.recording_rows(path) if not row["extra"]]
    assert [row["behaviour"] for row in rows] == ["engage"] * 20 + ["collect items"] * 20
    assert {(row["rule"], row["aim"], row["gun"]) for row in rows} == {("inferred from movement", None, "shock rifle")}


def test_no_behaviour_is_inferred_in_capture_the_flag(tmp_path):
    lines = running(range(1000, 3200, 110), seen.flg(0, "Home"), seen.flg(1, "Home"), team=0)
    assert behaviours(recording(tmp_path, lines)) == [None]


def test_a_persons_style(tmp_path):
    moments = [
        ((0, 0, 0), (0, 0, 0), 0, []),
        ((0, 0, 0), (440, 0, 0), 16384, []),
        ((100, 0, 40), (440, 0, 200), 65536 - 16384, []),  # a jump
        ((200, 0, 70), (440, 0, 300), 65536 - 16384, ["LAND {HitNormal 0.00,0.00,1.00}"]),  # its second half
        ((300, 0, 20), (0, 660, 50), 0, []),  # a dodge
        ((300, 0, 0), (0, 0, 0), 0, [wire.dam(), wire.hit(kind=seen.BEAM)]),
        ((300, 0, 30), (100, 0, 200), 0, []),  # thrown by that hit
    ]
    lines = []
    for number, (place, velocity, yaw, events) in enumerate(moments):
        lines += [*seen.batch(1 + number / 4, place=place, velocity=velocity, yaw=yaw, ammo=20 - number // 2), *events]
    style = membot.summarise_recording(recording(tmp_path, lines)).style
    assert (style.seconds, style.moving_seconds, style.jumps, style.dodges) == (1.5, 1.25, 1, 1)
    assert (style.turned_degrees, {key: vars(use) for key, use in style.accuracy.items()}) == (
        360,
        {"shock rifle": {"shots": 3, "hits": 1}},
    )


def test_the_summary_says_when_hits_are_not_reported(tmp_path, capsys):
    lines = [
        line for n in range(9) for line in seen.batch(1 + n / 4, seen.plr(wire.NATIVE), ammo=20 - n, shooting=True)
    ]
    out = run(capsys, "replay", recording(tmp_path, lines, foe=wire.NATIVE))[1]
    assert ("does not report a person's hits" in out, "Accuracy" in out, "Seconds of fire" in out) == (
        True,
        False,
        False,
    )


@pytest.fixture(scope="module")
def advancebot(tmp_path_factory):
    path = tmp_path_factory.mktemp("observed") / "advancebot.rec"
    return path, observe_duel("advancebot", "veteran", "DM-Foundry", 5, path, lambda player: len(player.outcomes) >= 6)


def test_an_observed_bots_behaviours_are_mostly_inferred_rightly(advancebot):
    pairs = Counter()
    compare_with_truth(*advancebot, pairs, Counter())
    assert sum(count for (true, inferred), count in pairs.items() if true == inferred) > 0.75 * pairs.total()


def test_it_opens_like_any_other_recording_and_teaches_behaviours_and_weapons(advancebot, tmp_path, capsys):
    path, page = advancebot[0], tmp_path / "a.html"
    status, out, _ = run(capsys, "replay", path, "--html", page, "--csv", tmp_path / "a.csv")
    assert (status, "inferred: " in out, "in the arena (synthetic)" in out) == (0, True, True)
    assert "inferred from movement" in page.read_text(encoding="utf-8")
    summary = json.loads(run(capsys, "replay", path, "--json")[1])
    assert (summary["kills"] + summary["deaths"], summary["skipped_lines"]) == (6, 0)
    assert "were inferred" in run(capsys, "replay", path, "--learn", "--memory", tmp_path / "a.memory")[1]
    knowledge = membot.open_memory(tmp_path / "a.memory").knowledge
    assert knowledge["rules"] != MemBot().knowledge()["rules"]
    assert knowledge["weapons"] != MemBot().knowledge()["weapons"]


def test_the_style_of_a_persons_body_in_the_arena(tmp_path):
    human, path = Human(place="-1200,0,44"), tmp_path / "person.rec"
    Puppet(human.arena, -900, 0)
    clock = partial(getattr, human.arena, "time")
    with Recorder(path, header("Ann"), clock) as recorder, observing(human.arena, human.pawn.player.id, recorder):
        human.play(0.5)
        human.play(0.6, "fire")
        for _ in range(3):
            human.play(0.1, "jump")
            human.play(1.3)
        for key in "left", "right":
            human.dodge(key)
            human.play(1.3)
    style = membot.summarise_recording(path).style
    assert (style.jumps, style.dodges, style.accuracy["assault rifle"].shots) == (
        3,
        2,
        100 - human.pawn.gun.rounds()[0],
    )
    assert list(check_wire.faults(path, client_only=False)) == []
