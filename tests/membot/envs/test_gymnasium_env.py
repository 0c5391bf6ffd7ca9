# ruff: noqa: E402 (the extra may be missing)
import pickle
from pathlib import Path

import numpy as np
import pytest

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")

from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import membot
from bot import Behaviour, Bot, Decision, Gun, RLBotPlusPlus
from bot.builtin import paper
from bot.learning.procedural import Reward, all_gains
from bot.learning.state import StateCoding
from gamebots_client import Link, RefusedError, UnreachableError, commands
from membot.envs import GUNS, DuelEnv
from membot.envs.drawing import PLAYER_COLOURS
from memory import Choice

RUN_AROUND, COLLECT_ITEMS, ESCAPE, ENGAGE = map(Behaviour, range(4))
EXAMPLES = Path(__file__).parents[3] / "examples"
PLAN = membot.RunPlan("DM-Courtyard", seed=5, side=1, trials=4, damage={2: {"assault_rifle": 3}})


def prefer(allowed):
    return next(behaviour for behaviour in (ENGAGE, COLLECT_ITEMS, RUN_AROUND) if behaviour in allowed)


def by_mask(info):
    return prefer(np.flatnonzero(info["action_mask"]))


def trial(env, policy=by_mask, **reset):
    """Each step's observation, action, reward and info."""
    (observation, info), steps, done = env.reset(**reset), [], False
    while not done:
        action = policy(info)
        following, reward, terminated, truncated, info = env.step(action)
        steps.append((tuple(observation.tolist()), action, reward, info))
        observation, done = following, terminated or truncated
    return steps


def live_arena(**options):
    return membot.host_arena(port=0, control_port=0, speed=20, **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"observation": "rich", "choose_weapon": True, "render_mode": "rgb_array"}])
def test_it_passes_gymnasiums_checker(options):
    check_env(gymnasium.make("membot/Duel-v0", **options).unwrapped)


def test_an_agent_gets_the_match_and_the_lessons_that_procedural_memory_gets(monkeypatch):
    monkeypatch.setitem(
        paper.PRESETS, "default", paper.DEFAULT._replace(coding=StateCoding, reward=Reward(all_gains))
    )  # the agent's
    bot, lessons = RLBotPlusPlus(PLAN.bot_seed), []
    bot.tactics.memory.choose = lambda state, rng, allowed, **_: Choice(prefer(allowed), None, 0.0, False)
    bot.tactics.memory.learn = lambda *lesson, **_: lessons.append(lesson[:3])
    run = membot.play_duel(bot, "advancebot", PLAN)
    assert run.status == "finished", run.detail

    env = DuelEnv()
    trials = [trial(env, options={"plan": PLAN}), *(trial(env) for _ in run.outcomes[1:])]
    assert [steps[-1][3]["outcome"] for steps in trials] == run.outcomes
    steps = [step for steps in trials for step in steps]
    assert sum(step[3]["seconds"] for step in steps) == pytest.approx(run.game_seconds, abs=1.5)
    assert merged(step[:3] for step in steps)[:-1] == merged(lessons)[: len(merged(steps)) - 1]
    assert len(steps) == pytest.approx(len(lessons), rel=0.2)


def merged(lessons):
    """Joins neighbours with one state and action, since a step also ends when a behaviour stops being allowed."""
    joined = []
    for state, action, reward, *_ in lessons:
        key = (tuple(round(value, 3) for value in state), action)
        if joined and joined[-1][0] == key:
            reward += joined.pop()[1]
        joined.append((key, reward))
    return [(key, round(reward, 6)) for key, reward in joined]


def test_only_a_seed_replaces_the_opponent():
    made = []

    def opponent(seed, settings):
        made.append(membot.make_bot("advancebot", seed=seed, settings=settings))
        return made[-1]

    env = DuelEnv(opponent)
    first = trial(env, seed=3)
    ended = env.tick.time
    env.reset()
    assert len(made) == 1
    assert 0 <= env.tick.time - ended < 1
    assert [step[:3] for step in trial(env, seed=3)] == [step[:3] for step in first]
    assert [step[:3] for step in trial(env, seed=4)] != [step[:3] for step in first]
    assert len(made) == 3


def test_a_stalled_match_is_truncated_and_replaced():
    env = DuelEnv()
    steps = trial(env, options={"plan": membot.RunPlan("DM-Causeway", stall_seconds=1)})
    assert steps[-1][3]["truncated_because"] == "nobody died for 1 s"
    assert steps[-1][3]["outcome"] == 0
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset()
    assert env.tick.map == "DM-Courtyard"


def test_a_masked_behaviour_lasts_one_tick():
    env = DuelEnv(map="DM-Causeway")
    _, info = env.reset(seed=0)
    assert not info["action_mask"][ESCAPE]
    assert env.step(ESCAPE)[4]["seconds"] == pytest.approx(0.25, abs=0.06)


def test_the_chosen_gun_is_the_one_fired():
    class Target(Bot):
        def decide(self, tick):
            return Decision(ENGAGE, Gun("assault_rifle"), distance=600)

    for gun in Gun("assault_rifle"), Gun("assault_rifle", alt=True):
        env, fired = DuelEnv(Target, choose_weapon=True, observation="rich"), []
        _, info = env.reset(seed=1)
        while len(fired) < 2:
            assert info["action_mask"][1][GUNS.index(gun)]
            _, _, terminated, _, info = env.step([ENGAGE, GUNS.index(gun)])
            if env.tick.batch.me.shooting:
                fired.append(Gun(env.tick.weapon, bool(env.tick.batch.me.alt_firing)))
            if terminated:
                _, info = env.reset()
        assert fired == [gun, gun]


def test_a_frame_shows_both_players_and_changes():
    env = DuelEnv(render_mode="rgb_array")
    env.reset(seed=0)
    frame = env.render()
    for colour in PLAYER_COLOURS:
        assert (frame[24:-24] == colour).all(axis=2).sum() > 100
    env.step(RUN_AROUND)
    assert (env.render() != frame).any()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"observation": "pixels"}, "'membot', 'rich', 'rays' or a function"),
        ({"render_mode": "human"}, "rgb_array"),
        ({"opponent": "nobody"}, "no bot named"),
        ({"opponent": "exec:bot {port}"}, "cannot wait"),
        ({"server": "localhost"}, "HOST:PORT"),
        ({"server": "127.0.0.1:3000", "map": "DM-Foundry"}, "its own map"),
    ],
)
def test_a_wrong_option_is_explained(options, words):
    with pytest.raises(membot.UsageError, match=words):
        DuelEnv(**options)


@pytest.mark.parametrize("action", [4, -1, 1.5, "engage", None, [1, 2]])
def test_a_wrong_action_is_refused(action):
    env = DuelEnv()
    env.reset(seed=0)
    with pytest.raises(membot.UsageError, match="not an action"):
        env.step(action)


def test_it_plays_a_trial_on_a_live_server():
    with live_arena(opponent="advancebot", password="secret") as server:
        address = f"127.0.0.1:{server.port}"
        with pytest.raises(RefusedError):
            DuelEnv(server=address, password="wrong").reset()
        with DuelEnv(server=address, password="secret", render_mode="rgb_array") as env:
            steps = trial(env)
            assert "truncated_because" not in steps[-1][3]
            assert any(reward for _, _, reward, _ in steps)
            env.reset()
            with pytest.raises(ResetNeeded):
                pickle.loads(pickle.dumps(env)).step(RUN_AROUND)
            assert env.render().shape == (512, 512, 3)
    with pytest.raises(UnreachableError, match="nothing listens"):
        env.reset()


def test_a_change_of_map_truncates_and_reset_joins_again():
    with live_arena() as server, DuelEnv(server=f"127.0.0.1:{server.port}") as env:
        env.reset()
        with Link("127.0.0.1", server.control_port) as control:
            control.send(["READY", "CHANGEMAP {MapName DM-Foundry}"])
            while not (result := env.step(RUN_AROUND))[3]:
                assert not result[2]
        assert "server" in result[4]["truncated_because"]
        env.reset()
        assert env.tick.map == "DM-Foundry"


@pytest.mark.parametrize("opponent", ["membot++", RLBotPlusPlus, f"{EXAMPLES / 'first_bot.py'}:FirstBot"])
def test_a_pickled_copy_has_the_options_and_leaves_the_original_its_match(opponent):
    env = DuelEnv(opponent, "DM-Foundry", render_mode="rgb_array")
    env.reset(seed=0)
    env.render()
    copy = pickle.loads(pickle.dumps(env))
    env.step(RUN_AROUND)
    with pytest.raises(ResetNeeded):
        copy.step(RUN_AROUND)
    assert [step[:3] for step in trial(copy, seed=1)] == [step[:3] for step in trial(env, seed=1)]


def test_after_a_time_limit_both_start_afresh_and_the_opponent_keeps_its_memories():
    opponent = membot.make_bot("rlbot")
    env = gymnasium.wrappers.TimeLimit(DuelEnv(opponent), 6)
    first, _ = env.reset(seed=0)
    truncations = 0
    for _ in range(60):
        *_, terminated, truncated, info = env.step(COLLECT_ITEMS)
        before = env.unwrapped.tick
        if terminated or truncated:
            trials = opponent.trials_ended
            observation, _ = env.reset()
        if truncated and not terminated:
            truncations += before.armed
            after = env.unwrapped.tick
            assert (after.health, after.armed, observation[0]) == (100, False, first[0])
            assert 0 < after.time - before.time < 0.5
            assert opponent.trials_ended == trials
            *_, terminated, _, info = env.step(ESCAPE)
            assert (terminated, info["outcome"]) == (False, 0)
    assert truncations
    assert opponent.knowledge()["rules"]


def test_a_vector_environment_has_masks_of_numbers_that_sample_takes():
    envs = gymnasium.make_vec("membot/Duel-v0", 2, choose_weapon=True)
    masks = envs.reset(seed=0)[1]["action_mask"]
    assert (masks.dtype, masks.shape) == (np.int8, (2, 2, len(GUNS)))
    for _ in range(20):
        actions = [envs.single_action_space.sample(mask) for mask in masks]
        assert all(mask[0, behaviour] and mask[1, gun] for mask, (behaviour, gun) in zip(masks, actions, strict=True))
        masks = envs.step(np.array(actions))[4]["action_mask"]


def test_the_reward_may_be_any_function_of_an_event():
    steps = trial(DuelEnv(reward=lambda event: event.seconds), options={"plan": PLAN})
    assert [reward for _, _, reward, _ in steps] == [info["seconds"] for *_, info in steps]
    assert steps[0][2] > 0


def test_one_bot_object_plays_in_one_environment_at_a_time():
    bot = membot.make_bot("membot")
    with pytest.raises(membot.UsageError, match="already playing"):
        gymnasium.make_vec("membot/Duel-v0", 2, "sync", opponent=membot.make_bot("membot"))
    env, other = DuelEnv(bot), DuelEnv(lambda seed, settings: bot)
    env.reset(options={"opponent": bot})
    for second_use in other.reset, lambda: DuelEnv(bot), lambda: membot.play_duel(bot), lambda: membot.play(bot):
        with pytest.raises(membot.UsageError, match="already playing"):
            second_use()
    env.close()
    other.reset()
    with pytest.raises(membot.UsageError, match="already playing"):
        env.reset()
    other.reset(options={"opponent": "collector"})
    env.reset()


def test_the_options_of_reset_are_obeyed_from_then_on():
    env = DuelEnv()
    env.reset(seed=0)
    env.reset(options={"opponent": "veteran", "map": "DM-Foundry"})
    assert env.tick.map == "DM-Foundry"
    assert repr(trial(env, seed=1)) == repr(trial(DuelEnv("veteran", "DM-Foundry"), seed=1))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"oponent": "veteran"}, "no option 'oponent'"),
        ({"plan": {"map": "DM-Foundry"}}, "is a membot.RunPlan"),
        ({"plan": PLAN, "map": "DM-Foundry"}, "not both"),
        ({"opponent": "nobody", "map": "DM-Foundry"}, "no bot named"),
        ({"map": "nowhere"}, "unknown map"),
    ],
)
def test_an_option_of_reset_that_cannot_be_obeyed_is_refused_and_changes_nothing(options, words):
    env = DuelEnv()
    with pytest.raises(ValueError, match=words):
        env.reset(options=options)
    env.reset()
    assert env.tick.map == "DM-Courtyard"


def test_an_opponent_gains_nothing_by_asking_for_better_aim():
    sharp, plain = (membot.make_bot("advancebot", settings=settings) for settings in ({"skill": 7}, None))
    assert repr(trial(DuelEnv(sharp), seed=1)) == repr(trial(DuelEnv(plain), seed=1))


def test_an_opponent_that_leaves_truncates_the_episode():
    class Quitter(Bot):
        def decide(self, tick):
            return [commands.Quit()] if tick.time > 3 else []

    assert trial(DuelEnv(Quitter), seed=0)[-1][3]["truncated_because"] == "the opponent left the match"
