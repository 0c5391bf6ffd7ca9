"""The two scripts beside AdvanceBot, on lines that the arena did not write."""

import pytest

from bot import Behaviour, Collector, Veteran
from tests.support import document_lines as wire
from tests.support.document_lines import FOE, Match, grid, inv, keys, only, place, plr, prj

AMPLIFIER = "XPickups.UDamagePack"


def decision(match):
    return match.bot.decide(match.tick)


def test_the_collector_collects_even_in_a_fight_and_still_fires():
    match = Match(Collector())
    assert only("SHOOT", match.batch(plr(), health=5))
    assert decision(match).behaviour is Behaviour.COLLECT_ITEMS


@pytest.mark.parametrize(("since", "sets_out"), [(31, False), (80, False), (87, True)])
def test_veteran_sets_out_for_the_amplifier_to_arrive_as_it_returns(since, sets_out):
    match = Match(Veteran(), items=[inv("Base0", (1600, 0, 0), AMPLIFIER)])
    match.batch()
    match.hear(f"IPK {{Id DM-X.Base0}} {{Type {AMPLIFIER}}}", wire.die(), *wire.SPAWN)
    match.time += since
    match.batch()
    assert (decision(match).item is not None) is sets_out


def test_veteran_runs_past_a_poor_weapon_for_a_good_one():
    items = [inv("A", (400, 0, 0), "XWeapons.SniperRiflePickup"), inv("B", (800, 0, 0), "XWeapons.FlakCannonPickup")]
    match = Match(Veteran(), items=items)
    match.batch()
    assert decision(match).item.pickup.key == "flak_cannon"


@pytest.mark.parametrize(("wide", "dodges"), [(30, True), (400, False)])
def test_veteran_dodges_only_what_would_hurt(wide, dodges):
    match = Match(Veteran(), navs=grid())
    assert bool(only("DODGE", match.batch(plr(), prj((600, wide, 0), (-1350, 0, 0))))) is dodges


def test_veteran_faces_a_hidden_shooter_until_it_is_dead():
    match = Match(Veteran(), navs=grid())
    (move,) = only("MOVE", match.batch(prj((900, 900, 0), (0, 1350, 0), origin=(900, -700, 0))))
    assert place(keys(move)["FocusLocation"]) == (900, -700, 0)
    match.hear(wire.kil(FOE))
    match.batch()
    assert decision(match).face is None
