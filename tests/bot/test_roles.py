"""membot++'s roles in capture the flag."""

import pytest

from bot import FlagBehaviour, MemBotPlusPlus, Settings
from bot.learning.procedural.roles import flag_reward
from memory import restore_all, states_of
from tests.support import document_lines as wire
from tests.support.document_lines import ME
from tests.support.team_lines import BLUE, RED, TeamMatch, flg

TAKE, BRING_HOME, DEFEND = FlagBehaviour
HOME, CARRIED = flg(RED), flg(RED, "Held", (800, 0, 0), ME)


def roles_played(bot, lives, rewarded=(TAKE, BRING_HOME)):
    """In each life the first of `rewarded` gets their flag, and then the second captures it."""
    match, played = TeamMatch(bot, "BotCTFGame"), []
    for _ in range(lives):
        roles = []
        for theirs, wanted in zip((HOME, CARRIED, HOME), (*rewarded, None), strict=True):
            match.batch(theirs, flg(BLUE))
            roles.append(match.player.working_memory.behaviour)
            if roles[-1] is not wanted:
                break
        played.append(tuple(roles[:2]))
        match.hear(wire.die(), *wire.SPAWN)
    return played


def test_it_learns_whichever_roles_pay():
    for rewarded in (TAKE, BRING_HOME), (DEFEND, DEFEND):
        assert roles_played(MemBotPlusPlus(), 60, rewarded)[-20:].count(rewarded) >= 16


def test_its_roles_are_saved_and_a_duel_leaves_them_alone():
    teacher, pupil, duellist = MemBotPlusPlus(), MemBotPlusPlus(1, Settings(learning=False)), MemBotPlusPlus()
    roles_played(teacher, 60)
    restore_all(pupil.memories, states_of(teacher.memories))
    assert set(roles_played(pupil, 5)) == {(TAKE, BRING_HOME)}
    assert any(rule["then"] == "bring flag home" for rule in pupil.knowledge()["rules"])
    duel = wire.Match(duellist)
    for _ in range(20):
        duel.batch(wire.plr())
    assert len(duellist.memories["roles"]) == 0


@pytest.mark.parametrize(("theirs", "paid"), [(HOME, True), (flg(RED, "Held", (800, 0, 0), "DM-X.Mate"), False)])
def test_it_is_paid_for_making_for_their_flag_but_not_for_following_a_mate(theirs, paid):
    match = TeamMatch(wire.Told(), "BotCTFGame")
    match.batch(theirs, flg(BLUE))
    home, away = match.tick.flags.ours.base, match.tick.flags.theirs.base
    for share in 0.25, 0.5:
        match.batch(theirs, flg(BLUE), place=tuple(a + share * (b - a) for a, b in zip(home, away, strict=True)))
    assert flag_reward(match.events[-1]) == pytest.approx(0.25 * paid, abs=0.01)
