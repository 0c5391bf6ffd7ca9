import pickle

import numpy as np
import pytest

pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")

from pettingzoo.test import parallel_api_test, parallel_seed_test

import membot
from bot import Behaviour, FlagBehaviour
from mapdata.catalogue import WEAPONS
from membot.envs import parallel_env

OPTIONS = [{}, {"observation": "rich", "choose_weapon": True, "map": "DM-Foundry"}]
OPTIONS += [{"game": game, "team_size": 2} for game in ("team-deathmatch", "capture-the-flag")]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", OPTIONS)
def test_it_passes_pettingzoos_checks(options):
    parallel_api_test(parallel_env(**options), num_cycles=100)
    parallel_seed_test(lambda: parallel_env(**options), num_cycles=100)


def test_a_trial_ends_for_both_with_opposite_outcomes():
    env = parallel_env(render_mode="rgb_array")
    plan = membot.RunPlan("DM-Courtyard", damage={1: {"assault_rifle": 5}})
    scores, began = np.zeros(2), -1.0
    for number in range(12):
        env.reset(options={"plan": plan} if number == 0 else None)
        assert env.ticks["player_0"].time > began  # one match throughout
        began = env.ticks["player_0"].time
        while env.agents:
            _, rewards, terminated, truncated, infos = env.step(dict.fromkeys(env.agents, Behaviour.ENGAGE))
        assert all(terminated.values())
        assert not any(truncated.values())
        first, second = (info["outcome"] for info in infos.values())
        assert first == -second
        assert first * (rewards["player_0"] - rewards["player_1"]) >= abs(first)
        scores += first > 0, second > 0
    assert scores.min() > 0
    assert env.render().shape == (512, 512, 3)


def test_both_agents_must_act():
    env = parallel_env()
    env.reset(seed=0)
    with pytest.raises(membot.UsageError, match="each of player_0 and player_1"):
        env.step({"player_0": 0})


def test_a_pickled_copy_plays_the_same_match_from_a_seed():
    env = parallel_env(render_mode="rgb_array")
    env.reset(seed=0)
    env.render()
    copy = pickle.loads(pickle.dumps(env))
    for each in env, copy:
        each.reset(seed=1)
        while each.agents:
            each.step(dict.fromkeys(each.agents, Behaviour.ENGAGE))
    assert (copy.render() == env.render()).all()
    assert copy.ticks["player_1"].time == env.ticks["player_1"].time > 1


def test_a_reset_within_a_trial_starts_both_afresh():
    env = parallel_env()
    env.reset(seed=0)
    while not all(tick.armed for tick in env.ticks.values()):
        env.step(dict.fromkeys(env.agents, Behaviour.COLLECT_ITEMS))
    env.reset()
    assert [(tick.health, tick.armed) for tick in env.ticks.values()] == [(100, False)] * 2


def test_a_capture_ends_the_episode_for_both_teams():
    env = parallel_env(game="capture-the-flag", team_size=2, render_mode="rgb_array")
    plan = membot.RunPlan("CTF-Crossing", game="capture-the-flag", team_size=2, damage={1: dict.fromkeys(WEAPONS, 0)})
    observations, infos = env.reset(options={"plan": plan})
    while env.agents:
        carrying = observations["player_1"][3] == 1
        assert list(infos["player_1"]["action_mask"][4:]) == [not carrying, carrying, True]
        actions = dict.fromkeys(env.agents, FlagBehaviour.DEFEND_FLAG)
        actions["player_1"] = FlagBehaviour.BRING_FLAG_HOME if carrying else FlagBehaviour.TAKE_FLAG
        observations, _, terminated, _, infos = env.step(actions)
    assert all(terminated.values())
    assert [info["outcome"] for info in infos.values()] == [-1, 1, -1, 1]
    assert env.render().shape == (512, 512, 3)
    with pytest.raises(membot.UsageError, match="plays capture-the-flag with 2 a side"):
        env.reset(options={"plan": membot.RunPlan("DM-Courtyard")})


def test_the_options_of_reset_are_obeyed_or_refused():
    env = parallel_env()
    env.reset(options={"map": "DM-Foundry"})
    assert env.ticks["player_0"].map == "DM-Foundry"
    with pytest.raises(membot.UsageError, match="no option 'opponent'"):
        env.reset(options={"opponent": "veteran"})
