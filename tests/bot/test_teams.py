"""Team games, on lines written from the protocol's description."""

import pytest

from arena import Arena, Rules
from bot import BUILT_IN, Behaviour, Bot, Decision, FlagBehaviour, Player, RandomBot, Veteran
from gamebots_client import commands
from mapdata import load_map
from tests.support import document_lines as wire
from tests.support.document_lines import FOE, ME, Told, die, keys, kil, only, place, plr
from tests.support.team_lines import BASES, BLUE, LATE, MATE, RED, TeamMatch, flg, tes, vmt

TAKE, BRING_HOME, DEFEND = FlagBehaviour
AT_HOME = flg(RED), flg(BLUE)
JOIN = f"JOIN {{Id {LATE}}} {{Name Late}}"
MIDDLE = (800, 0, 0)


def flag_match(bot=None, **description):
    return TeamMatch(bot, "BotCTFGame", **description)


def heading_for(replies):
    """+1 towards the blue base, and -1 towards the red one, from the middle."""
    move = keys(only("MOVE", replies)[0])
    return 1 if place(move.get("SecondLocation", move["FirstLocation"]))[0] > MIDDLE[0] else -1


@pytest.mark.parametrize(("team", "sent"), [(None, "2"), (RED, "0"), (BLUE, "1")])
def test_it_asks_for_its_team_or_else_the_smaller_one_on_every_connection(team, sent):
    match = TeamMatch(team=team)
    match.connect()
    assert [keys(init)["Team"] for init in only("INIT", match.sent)] == [sent, sent]


def test_only_a_known_deathmatch_is_joined_with_no_team():
    for without, team in ([], None), (["NFO"], "2"):
        (init,) = only("INIT", Player(Veteran()).receive(["HELLO_BOT", *wire.export(without=without)]))
        assert keys(init).get("Team") == team


def test_a_tick_has_the_team_its_mates_and_the_scores():
    match = TeamMatch()
    match.batch()
    assert (match.tick.team.number, match.tick.team.score, match.tick.flags) == (BLUE, None, None)
    match.batch(plr(MATE, (0, 300, 0), team=BLUE), *tes(7, -1))
    (mate,) = match.tick.team.mates
    assert (mate.id, mate.location, mate.in_sight) == (MATE, (0, 300, 0), True)
    match.batch(*tes(8, -1))
    assert (match.tick.team.score, match.tick.team.their_score, match.tick.team.mates[0].in_sight) == (-1, 8, False)
    assert (match.player.outcomes, match.skipped) == ([], 0)


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_bot_fires_on_a_mate_or_through_one(name):
    match, foe = TeamMatch(BUILT_IN[name]()), plr(team=RED)
    assert not only("SHOOT", match.batch(plr(MATE, (300, 0, 0), team=BLUE)))
    shot = keys(only("SHOOT", match.batch(plr(MATE, (300, 200, 0), team=BLUE), foe))[0])
    x, y, _ = wire.place(shot["Location"])
    assert (shot.get("Target", FOE), x >= 600, y) == (FOE, True, 0)
    assert only("SHOOT", match.batch(plr(MATE, (700, 0, 0), team=BLUE), foe))
    assert not only("SHOOT", match.batch(plr(MATE, (300, 30, 0), team=BLUE), foe))


def test_a_joiner_is_neither_mate_nor_enemy_until_its_team_is_known():
    match = TeamMatch(players=[])
    noise = f"HRN {{Source {LATE}}} {{Type GameBots2004.GBxPawn}} {{Rotation 0,0,0}} {{Distance 500.00}}"
    match.hear(JOIN)
    match.batch(noise)
    assert (match.tick.last_enemy, match.tick.team.mates) == (None, ())
    match.hear(kil(LATE, "None"))
    assert (match.player.outcomes, match.player.kills) == ([], 0)
    match.batch(plr(LATE, team=RED))
    match.hear(kil(LATE, "None"))
    match.batch(noise)
    assert (match.tick.last_enemy.id, match.player.outcomes) == (LATE, [1])


def test_a_death_on_either_team_ends_a_trial_but_kills_and_deaths_are_the_bots_own():
    match = TeamMatch()
    match.batch()
    match.hear(JOIN, kil(FOE, MATE), kil(MATE, FOE), kil(MATE, "None"), kil(LATE, MATE), kil(FOE, ME), die())
    assert (match.player.outcomes, match.player.kills, match.player.deaths) == ([1, -1, -1, 1, 1, -1], 1, 1)


def test_the_fire_that_goes_on_after_a_kill_is_stopped():
    match = TeamMatch()
    assert only("SHOOT", match.batch(plr(team=RED)))
    match.hear(kil())
    assert only("STOPSHOOT", match.batch(shooting=True))


def test_a_mates_harmless_shot_is_no_attack_and_a_hit_on_a_mate_is_not_counted():
    match = TeamMatch()
    match.batch()
    match.hear(wire.dam(0), wire.hit(MATE, 20))
    match.batch()
    assert (match.tick.hurt, match.player.dealt) == (False, 0)
    match.hear(wire.batch(11)[0], wire.slf(team=BLUE).replace("{Armor 0}", "{Armor 50}"), wire.batch(11)[-1])
    match.hear(wire.dam(0), *wire.batch(12, team=BLUE))
    assert match.tick.hurt


def test_a_weapon_that_stays_is_not_fetched_twice():
    cannon = wire.inv("FlakCannonPickup9", MIDDLE, "XWeapons.FlakCannonPickup")
    match = TeamMatch(items=[cannon])
    match.batch(cannon)
    assert match.tick.item
    match.hear(*wire.weapon("FlakCannon", 1))
    match.batch(cannon)
    assert match.tick.item is None


def test_chat_goes_to_the_bots_own_team_unless_it_says_otherwise():
    chat = [commands.Say("ours"), commands.Say("theirs", team_index=RED), commands.Say("all", everyone=True)]
    for decision in chat, Decision(Behaviour.ENGAGE, also=chat):
        said = map(keys, only("MESSAGE", TeamMatch(Told(decision)).batch()))
        assert {each["Text"]: each.get("TeamIndex") for each in said}.items() >= {
            ("ours", "1"),
            ("theirs", "0"),
            ("all", None),
        }


@pytest.mark.parametrize("suffix", ["", " FadeOut=0.00 s."])
def test_a_mate_learns_of_an_enemy_and_a_flag_from_the_text_that_the_bot_sends(suffix):
    scout, mate, stolen = flag_match(), flag_match(), flg(BLUE, "Held")
    scout.hear(vmt(MATE, "[seen] team 1: me 0,0,0;"))
    (said,) = only("MESSAGE", scout.batch(plr(team=RED), flg(RED), flg(BLUE, "Held", (600, 0, 0), FOE), place=MIDDLE))
    assert keys(said)["TeamIndex"] == "1"
    mate.hear(JOIN, vmt(LATE, keys(said)["Text"] + suffix))
    mate.batch(flg(RED), stolen)
    assert (mate.tick.enemy, mate.tick.last_enemy.location) == (None, (600, 0, 0))
    assert mate.tick.flags.ours.location == (600, 0, 0)
    assert {each.id: each.location for each in mate.tick.team.mates} == {MATE: None, LATE: MIDDLE}


@pytest.mark.parametrize(
    ("sender", "text"),
    [
        (LATE, "hello"),  # from the other team, if it left TeamIndex out
        (LATE, f"[seen] team 0: me 1,1,1; {FOE} 5,5,5;"),
        (FOE, f"[seen] team 1: me 1,1,1; {LATE} 5,5,5;"),
        (MATE, f"[seen] team 1: {FOE} nan,5,5; {FOE} 1e999,5,5; {MATE} 5,5,5; Nobody 5,5,5;"),
    ],
)
def test_other_chat_makes_no_mate_and_places_no_enemy(sender, text):
    match = TeamMatch()
    match.hear(JOIN, vmt(sender, text))
    match.batch()
    assert (match.tick.last_enemy, [mate.id for mate in match.tick.team.mates]) == (None, [MATE])


def test_it_greets_once_and_reports_only_to_a_mate_that_can_read():
    match = TeamMatch()

    def said():
        return sum(len(only("MESSAGE", match.batch(plr(team=RED)))) for _ in range(12))

    assert (said(), said()) == (1, 0)
    match.hear(vmt(MATE, "[seen] team 1: me 0,0,0;"))
    assert said() == 3


@pytest.mark.parametrize("held", ["Held", "held"])
def test_a_flag_out_of_sight_has_its_last_known_place_until_that_is_searched(held):
    match = flag_match()
    match.batch(*AT_HOME)
    assert (match.tick.flags.ours.location, match.tick.flags.theirs.base) == (BASES[BLUE], BASES[RED])
    match.batch(flg(RED), flg(BLUE, held, MIDDLE, FOE))
    match.batch(flg(RED), flg(BLUE, held))
    ours = match.tick.flags.ours
    assert (ours.state, ours.location, ours.time, ours.holder) == ("held", MIDDLE, 10.5, FOE)
    match.batch(flg(RED), flg(BLUE, "Dropped"), place=MIDDLE)
    assert (match.tick.flags.ours.location, match.tick.flags.ours.holder) == (None, None)


def test_the_flag_is_not_still_carried_in_the_next_life():
    match = flag_match()
    match.batch(flg(RED, "Held", MIDDLE, ME), flg(BLUE))
    assert match.tick.flags.carrying
    match.hear(die(), *wire.SPAWN)
    match.batch(flg(RED, "Held"), flg(BLUE))
    assert not match.tick.flags.carrying


def test_only_a_rise_in_a_score_ends_a_trial_in_capture_the_flag():
    match = flag_match()
    match.batch(*AT_HOME, *tes(4, 2))
    match.hear(kil())
    match.batch(*AT_HOME)
    match.batch(*AT_HOME, *tes(4, 3))
    match.hear(die(), *wire.SPAWN)
    match.batch(*AT_HOME, *tes(6, 3))
    match.batch(*AT_HOME, *tes(0, 0))
    match.connect()
    match.batch(*AT_HOME, *tes(9, 9))
    assert (match.player.outcomes, match.player.kills, match.player.deaths) == ([1, -1, -1], 1, 1)
    assert [(event.captures, event.reward) for event in match.events if event.captures] == [(1, 1), (-2, -2)]


@pytest.mark.parametrize(
    ("behaviour", "flags", "way"),
    [
        (TAKE, AT_HOME, -1),
        (TAKE, (flg(RED, "Dropped", (1200, 0, 0)), flg(BLUE)), 1),
        (TAKE, (flg(RED, "Dropped"), flg(BLUE)), -1),
        (TAKE, (flg(RED, "Held", (1500, 0, 0), MATE), flg(BLUE)), 1),
        (BRING_HOME, (flg(RED, "Held", MIDDLE, ME), flg(BLUE)), 1),
        (BRING_HOME, (flg(RED, "Held", MIDDLE, ME), flg(BLUE, "Dropped", (400, 0, 0))), -1),
        (DEFEND, (flg(RED), flg(BLUE, "Dropped", (1200, 0, 0))), 1),
        (DEFEND, (flg(RED), flg(BLUE, "Held")), -1),
    ],
)
def test_each_flag_behaviour_heads_the_right_way(behaviour, flags, way):
    match = flag_match(Told(behaviour), bases=((-1600, 0, 0), (3200, 0, 0)))
    assert heading_for(match.batch(*flags, place=MIDDLE)) == way


@pytest.mark.parametrize("behaviour", FlagBehaviour)
def test_with_no_flag_or_no_base_a_flag_behaviour_runs_around(behaviour):
    assert only("MOVE", wire.Match(Told(behaviour)).batch())
    assert only("MOVE", flag_match(Told(behaviour), bases=None).batch(*AT_HOME))


@pytest.mark.parametrize(
    ("mates", "flags", "role"),
    [
        (["DM-X.Z1", "DM-X.Z2"], AT_HOME, DEFEND),
        (["DM-X.A1", "DM-X.Z2"], AT_HOME, TAKE),
        (["DM-X.A1", "DM-X.Z2"], (flg(RED), flg(BLUE, "Held")), DEFEND),
        (["DM-X.Z1"], (flg(RED, "Held", MIDDLE, ME), flg(BLUE, "Held")), BRING_HOME),
        ([], (flg(RED, "Held", MIDDLE, ME), flg(BLUE, "Held")), DEFEND),
    ],
)
def test_veterans_share_out_the_roles(mates, flags, role):
    match = flag_match(Veteran(), players=[wire.listed(each, BLUE) for each in mates])
    match.hear(*wire.weapon("FlakCannon", 15))
    match.batch(*flags, place=BASES[BLUE])
    assert match.player.working_memory.behaviour is role


def test_randombot_draws_among_all_the_behaviours():
    drawn, cannon = set(), wire.inv("Gun", MIDDLE, "XWeapons.FlakCannonPickup")
    for seed in range(60):
        match = flag_match(RandomBot(seed), items=[cannon])
        for seen in [flg(RED)], [flg(RED, "Held", MIDDLE, ME), plr(team=RED)]:
            match.batch(flg(BLUE), *seen)
            drawn.add(match.player.working_memory.behaviour)
    assert drawn == {*Behaviour, *FlagBehaviour}


@pytest.mark.parametrize("answer", [Behaviour.RUN_AROUND, []], ids=["behaviour", "commands"])
def test_from_the_second_tick_each_player_of_a_team_has_an_index_of_its_own(answer):
    seen = {}

    class Noting(Bot):
        def decide(self, tick):
            seen.setdefault(self, []).append((tick.team.number, tick.team.index))
            return answer

    arena = Arena(load_map("DM-Foundry"), rules=Rules(game="team-deathmatch"))
    for number in range(8):
        arena.attach(Player(Noting(number), team=number % 2).receive)
    for _ in range(40):
        arena.step()
    assert all(len(set(ticks[1:])) == 1 for ticks in seen.values())
    assert sorted(ticks[-1] for ticks in seen.values()) == [(team, index) for team in (0, 1) for index in range(4)]
