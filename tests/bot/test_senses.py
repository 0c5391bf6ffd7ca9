"""What a tick tells a bot, on lines that the arena did not write."""

import math

import pytest

from bot import Behaviour, Decision, Observer
from bot.senses.sight import MOST_UNANSWERED_BYTES
from gamebots_client import messages as m
from tests.support import document_lines as wire
from tests.support.document_lines import FOE, HUMAN, ME, Match, Told, grid, inv, keys, only, place, plr, prj

FLAK, AMPLIFIER = "XWeapons.FlakCannonPickup", "XPickups.UDamagePack"
GONE = "NAV {Id DM-X.PathNode3} {Visible True} {ItemSpawned False}"


def with_item(kind, **description):
    item = inv("Base0", (1200, 0, 0), kind, "{NavPointId DM-X.PathNode3} {Visible True} {Dropped False}")
    match = Match(Told([]), items=[item], **description)
    match.batch(item)
    return match, match.tick.items.known["DM-X.Base0"]


def ipk(kind):
    return f"IPK {{Id DM-X.Base0}} {{Location 1200.00,0.00,0.00}} {{Amount 0}} {{Dropped False}} {{Type {kind}}}"


def answer_rays(match, commands, wall_x=200):
    """Answers as a server would whose only wall is the plane x = wall_x."""
    rays = [keys(ray) for ray in only("FTRACE", commands)]
    for ray in rays:
        blocked = (place(ray["From"])[0] < wall_x) != (place(ray["To"])[0] < wall_x)
        match.hear(f"FTR {{Id {ray['Id']}}} {{From {ray['From']}}} {{To {ray['To']}}} {{Result {blocked}}}")
    return len(rays)


def test_each_message_reaches_one_tick_that_is_decided_on():
    match = Match(Told([]))
    match.batch()
    chat, ray = f"VMS {{Id {FOE}}} {{Name Foe}} {{Text hi}}", "FTR {Id mine} {Result True}"
    match.hear(chat, *wire.batch(11), ray, *wire.batch(12, "FLG {Id DM-X.Flag} {State home}"))
    assert [type(each) for each in match.tick.messages] == [m.Chat, m.FastTraceResult, m.Flag]
    assert not match.events[-1].before.messages
    match.hear(*wire.batch(13))
    assert not match.tick.messages


def test_an_events_first_tick_keeps_the_inventory_and_the_items_of_its_time():
    match, item = with_item(FLAK)
    match.hear(*wire.weapon("FlakCannon", 15)[:1], ipk(FLAK).replace("Amount 0", "Amount 15"))
    match.batch(ammo=93)
    before, after = match.events[-1].before, match.events[-1].after
    assert before.inventory.ammo == {"assault_rifle": 100, "shield_gun": 100}
    assert after.inventory.ammo == {"assault_rifle": 93, "shield_gun": 100, "flak_cannon": 15}
    assert [tick.items.may_be_there(item, tick.time) for tick in (before, after)] == [True, False]


def test_players_include_team_mates_and_enemies_do_not():
    match = Match(Told([]))
    match.batch(plr(FOE, team=1), plr(HUMAN, (0, 300, 0), team=0), team=0)
    assert [each.id for each in match.tick.players] == [FOE, HUMAN]
    assert [each.id for each in match.tick.enemies] == [FOE]


def test_a_threat_says_when_it_arrives_and_by_how_much_it_misses():
    match = Match(Told([]))
    own, leaving = prj((100, 0, 0), (-1350, 0, 0), origin=(0, 0, 0)), prj((300, 0, 0), (1350, 0, 0))
    wide, falls_short = prj((675, 900, 0), (-1350, 0, 0)), prj((2400, 0, 0), (-1200, 0, 0), kind="FlakShell")
    match.batch(prj((1350, -30, 0), (-1350, 0, 0)), prj((675, 80, 0), (-1350, 0, 0)), own, leaving, wide, falls_short)
    threats = [(each.seconds, each.miss, round(each.away[1])) for each in match.tick.threats]
    assert threats == [
        (0.5, 80, -1),
        (1, 30, 1),
    ]
    match.batch(prj((220, 675, 0), (0, -1350, 0)), speed=440)  # well led
    assert [(each.seconds, each.miss) for each in match.tick.threats] == [(0.5, 0)]


def test_sounds_are_placed_and_ones_own_are_left_out():
    match = Match(Told([]))
    noise = "{} {{Source {}}} {{Type X}} {{Rotation 0,16384,0}} {{Distance {}}}".format
    match.batch(noise("HRN", ME, 9), noise("HRN", "DM-X.AssaultRifle", 40), noise("HRP", "DM-X.Base0", 700))
    (sound,) = match.tick.sounds
    assert sound.pickup and sound.location == pytest.approx((0, 700, 0))


@pytest.mark.parametrize(("kind", "seconds"), [(FLAK, 30), (AMPLIFIER, 90), ("XPickups.SuperShieldPack", 60)])
def test_an_item_that_was_taken_or_heard_taken_is_expected_after_its_own_time(kind, seconds):
    for events, seen in ([ipk(kind)], []), ([], ["HRP {Source DM-X.Base0} {Rotation 0,0,0} {Distance 1200}"]):
        match, item = with_item(kind)
        assert match.tick.items.expected_return(item) <= match.time
        match.hear(*events)
        match.batch(*seen)
        assert (item.taken_at, match.tick.items.expected_return(item)) == (10.25, 10.25 + seconds)
        assert match.tick.item is None


def test_an_item_found_missing_is_expected_in_the_middle_of_the_times_that_fit():
    match, item = with_item(FLAK)
    for time, expected in (20.25, 45.25), (46.25, 48.25), (60.25, 80.25):
        match.hear(*wire.batch(time, GONE))
        assert match.tick.items.expected_return(item) == expected
    assert (item.seen_at, item.taken_at, item.missing_since, item.missing_at) == (10.25, -math.inf, 20.25, 60.25)


@pytest.mark.parametrize("stay", [False, True])
def test_with_weapon_stay_only_a_dropped_weapon_gives_an_owner_ammunition(stay):
    match, item = with_item(FLAK, stay=stay)
    match.hear(*wire.weapon("FlakCannon", 15))
    match.batch(held="FlakCannon", ammo=2)
    assert match.tick.item is (None if stay else item)
    match.batch(inv("Dropped1", (400, 0, 0), FLAK, "{Visible True} {Dropped True}"), held="FlakCannon", ammo=2)
    match.time += 1
    match.batch(held="FlakCannon", ammo=2)
    assert match.tick.item.dropped


def test_with_weapon_stay_a_weapon_is_still_there_in_the_next_life():
    match, item = with_item(FLAK, stay=True)
    match.hear(ipk(FLAK), wire.die(), *wire.SPAWN)
    match.batch()
    assert match.tick.item is item


def test_trips_follow_the_items_as_they_are_found_and_fade():
    match, _ = with_item(FLAK)

    def trips():
        return {item.id.removeprefix("DM-X."): length for item, length in match.tick.items.trips()}

    assert trips() == {"Base0": 1200}
    match.batch(inv("Base1", (800, 0, 0), FLAK), inv("Dropped1", (400, 0, 0), FLAK, "{Dropped True}"))
    assert trips() == {"Base0": 1200, "Base1": 800, "Dropped1": 400}
    match.batch(inv("Base1", (800, 0, 0), FLAK, "{Dropped True}"))
    match.time += 10
    match.batch()
    assert trips() == {"Base0": 1200}


def test_a_wildcard_base_changes_its_item():
    match, item = with_item("XPickups.HealthPack")
    assert match.tick.item is None
    match.time += 1
    match.batch(inv("Base0", (1200, 0, 0), "XPickups.SuperShieldPack"))
    assert match.tick.item is item and item.pickup.key == "super_shield"


@pytest.mark.parametrize(("package", "name"), [("OnslaughtFull", "ONSPainter"), ("Onslaught", "ONSAVRiL")])
def test_onslaught_weapons_are_not_taken_for_a_mods_guns(package, name):
    match = Match()
    match.hear(*wire.weapon(name, 1, package=package))
    assert not only("CHANGEWEAPON", match.batch(plr(place=(3000, 0, 0))))
    assert {gun.weapon for gun in match.tick.guns} == {"assault_rifle"}


@pytest.mark.parametrize("between", [[], wire.SPAWN], ids=["dead", "spawned"])
def test_a_kill_that_arrives_after_our_death_is_learned(between):
    match = Match()
    match.batch(plr())
    match.hear(wire.die(), *between, wire.hit(damage=90), wire.kil(), *([] if between else wire.SPAWN))
    match.batch()
    match.batch()
    assert [event.outcome for event in match.events] == [*match.player.outcomes, 0] == [-1, 1, 0]
    death, kill, _ = match.events
    assert (kill.before, kill.behaviour, kill.dealt) == (death.before, Behaviour.ENGAGE, 90)


def test_no_ray_is_cast_for_a_bot_that_does_not_ask():
    match = Match(navs=grid())
    assert not [ray for _ in range(8) for ray in only("FTRACE", match.batch(plr()))]


def test_sight_is_asked_within_the_budget_and_remembered_for_the_map():
    class Asker(Told):
        def decide(self, tick):
            self.answers = [tick.sight.sees((0, 0, 0), (60 * n - 1500, 700, 0)) for n in range(50)]
            return []

    match = Match(Asker(), navs=grid())
    counts = [answer_rays(match, match.batch())]
    assert set(match.bot.answers) == {None}
    counts += [answer_rays(match, match.batch()) for _ in range(4)]
    truth = [60 * n - 1500 < 200 for n in range(50)]
    assert (max(counts), match.bot.answers, match.tick.messages) == (17, truth, [])
    for level, expected in ("DM-X", truth), ("DM-Y", [None] * 50):
        match.hear("HELLO_BOT", *wire.export(grid(), level=level), *wire.ADMISSION, *wire.SPAWN)
        match.batch()
        assert match.bot.answers == expected


def test_rays_wait_while_the_server_owes_800_bytes_of_answers():
    match = Match(Told([]), navs=[])
    match.batch()
    for n in range(100):
        match.tick.sight.sees((0, 0, 0), (100 * n, -9000, 0))
    owed = [ray for _ in range(4) for ray in only("FTRACE", match.batch())]
    assert MOST_UNANSWERED_BYTES - 60 < sum(len(ray) + 2 for ray in owed) <= MOST_UNANSWERED_BYTES == 800
    assert owed[0] == "FTRACE {To 0,-9000,38} {Id MBS} {From 0,0,38}"
    answer_rays(match, owed[5:10])
    assert len(only("FTRACE", match.batch())) == 5


def test_a_ray_that_got_no_answer_is_cast_again():
    match = Match(Told([]), navs=[])
    match.batch()
    counts = []
    for _ in range(9):
        match.tick.sight.sees((0, 0, 0), (900, 0, 0))
        counts.append(len(only("FTRACE", match.batch())))
    assert counts == [1, 0, 0, 0, 0, 0, 0, 0, 1]


def test_cover_is_the_nearest_hidden_point():
    match = Match(Told([]), navs=grid())
    match.batch()
    for _ in range(4):
        cover = match.tick.sight.cover((1600, 0, 0))
        answer_rays(match, match.batch(), wall_x=-600)
    assert cover == (-800, 0, 0)


@pytest.mark.parametrize("side", [-1, 1])
def test_escape_goes_to_the_side_that_rays_show_to_be_hidden(side):
    packs = [inv(f"Health{x > 0:d}", (x, 0, 0), "XPickups.HealthPack") for x in (-800, 800)]
    match = Match(Told(Decision(Behaviour.ESCAPE)), navs=grid(), items=packs)
    moves = []
    for _ in range(3):  # the rays may take two ticks
        orders = match.batch(plr(place=(0, 1600, 0)), health=20)
        moves += only("MOVE", orders)
        answer_rays(match, orders, wall_x=600 * side)
    move = moves[-1]
    assert place(keys(move)["FirstLocation"])[:2] == (400 * side, 0)


def test_an_observer_gets_the_players_events_without_acting():
    lines = ["HELLO_BOT", *wire.export(players=[wire.listed(FOE)]), *wire.ADMISSION, *wire.SPAWN, *wire.batch(1, plr())]
    observer, events = Observer(), []
    observer.listeners.append(events.append)
    for line in lines:
        observer.observe(line)
    observer.set_behaviour("escape")
    for line in wire.hit(), wire.dam(100), wire.die():
        observer.observe(line)
    assert [(event.behaviour, event.dealt, event.outcome) for event in events] == [(Behaviour.ESCAPE, 7, -1)]
    assert (observer.tick, observer.causes, observer.bot.trials_ended) == (None, [wire.BULLET], 1)
    assert (observer.dealt, observer.taken) == (7, 100)


def test_the_time_since_contact_outlasts_deaths():
    match, seen = Match(Told([])), []
    for events, players in ([], []), ([], [plr()]), ([wire.die(), *wire.SPAWN], []), ([wire.kil()], []), ([], [plr()]):
        match.hear(*events)
        match.batch(*players)
        seen.append((match.tick.since_contact, match.tick.enemy_died))
    assert seen == [(math.inf, False), (0, False), (0.25, False), (0.25, True), (0, False)]
