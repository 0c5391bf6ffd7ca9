# ruff: noqa: E402 (the extra may be missing)
import math
import pickle
import zlib

import numpy as np
import pytest

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")

from gymnasium.spaces import Box, Dict, Discrete
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import membot
from bot import Behaviour, Decision, FlagBehaviour, OwnBehaviour
from gamebots_client import commands
from membot.bots.spec import bot_spec
from membot.envs import AIMS, GUNS, DuelEnv, as_bot, parallel_env

RUN_AROUND, COLLECT_ITEMS, ESCAPE, ENGAGE = map(Behaviour, range(4))
STAND = OwnBehaviour("stand", lambda tick, face: [commands.Stop()])
PLAN = membot.RunPlan("DM-Courtyard", seed=5, side=1, trials=4, damage={1: {"assault_rifle": 3}})
OWN = {
    "observation": lambda tick: [tick.health / 200, math.sin(tick.time)],
    "observation_space": Box(-1, 1, (2,)),
    "actions": [ENGAGE, STAND, Decision(ENGAGE, distance=300)],
}
KINDS = {
    "default": {},
    "gun and aim": {"observation": "rich", "choose_weapon": True, "choose_aim": True},
    "own": OWN,
    "rays": {"observation": "rays", "step_seconds": 0.5},
    "motor": {"observation": "rays", "actions": "motor"},
    "motor with gun and aim": {"actions": "motor", "choose_weapon": True, "choose_aim": True},
}
each_kind = pytest.mark.parametrize("options", KINDS.values(), ids=KINDS)


@each_kind
@pytest.mark.filterwarnings("error")
def test_the_checkers_pass(options):
    check_env(gymnasium.make("membot/Duel-v0", **options).unwrapped)
    parallel_api_test(parallel_env(**options), num_cycles=20)
    parallel_seed_test(lambda: parallel_env(**options), num_cycles=20)


def test_the_checkers_pass_with_a_dictionary_and_with_flags():
    space = Dict(armed=Discrete(2))
    env = gymnasium.make("membot/Duel-v0", observation=lambda tick: {"armed": int(tick.armed)}, observation_space=space)
    check_env(env.unwrapped)
    teams = parallel_env(game="capture-the-flag", team_size=2, observation="rays", actions="motor")
    parallel_api_test(teams, num_cycles=20)
    observations, _ = teams.reset(seed=0)
    assert all(teams.observation_space(agent).contains(seen) for agent, seen in observations.items())


class ByChance:
    """Its choices depend on all that it has been shown, so one more or one less observation changes the match."""

    def __init__(self, space):
        self.space, self.shown, self.key = space, [], 0

    def __call__(self, observation, action_masks):
        self.shown.append(observation.tolist())
        self.key = zlib.crc32(observation.tobytes() + action_masks.tobytes(), self.key)
        rng, sizes = np.random.default_rng(self.key), getattr(self.space, "nvec", [])
        action = [
            rng.choice(np.flatnonzero(part)) for part in np.split(action_masks, np.cumsum(sizes)[:-1].astype(int))
        ]
        return action if len(sizes) else action[0]


@each_kind
def test_a_policy_plays_the_same_match_in_the_environment_and_as_a_bot(options):
    env = DuelEnv("veteran", **options)
    in_env, as_a_bot = ByChance(env.action_space), ByChance(env.action_space)
    run = membot.play_duel(as_bot(as_a_bot, **options), "veteran", PLAN)
    assert run.status == "finished", run.detail

    outcomes = []
    while len(in_env.shown) < len(as_a_bot.shown) or not outcomes:
        observation, _ = env.reset(options=None if outcomes else {"plan": PLAN})
        terminated = False
        while not terminated:
            observation, _, terminated, _, info = env.step(in_env(observation, env.action_masks()))
        outcomes.append(info["outcome"])
    assert in_env.shown[: len(as_a_bot.shown)] == as_a_bot.shown
    assert len(as_a_bot.shown) > 10
    assert env._match.agents[0].outcomes[: PLAN.trials] == run.outcomes
    assert env._match._run.trial_ends[: PLAN.trials] == run.trial_ends


def test_the_masks_have_both_forms_and_never_forbid_everything():
    env = DuelEnv(map="DM-Causeway", choose_weapon=True, choose_aim=True)
    rows, flat = env.reset(seed=0)[1]["action_mask"], env.action_masks()
    assert (flat.dtype, flat.shape) == (bool, (4 + len(GUNS) + len(AIMS),))
    assert flat.tolist() == [*rows[0, :4], *rows[1], *rows[2, :3]]
    assert flat[:4].tolist() == [True, True, False, False]
    for actions, mask in ([ESCAPE, ENGAGE], [True, True]), ([ESCAPE, STAND], [False, True]):
        env = DuelEnv(map="DM-Causeway", actions=actions)
        env.reset(seed=0)
        assert env.action_masks().tolist() == mask


def test_the_chosen_aim_is_used():
    for aim in AIMS:
        events = []
        env = DuelEnv(actions=[ENGAGE], choose_aim=True, reward=lambda event, seen=events: seen.append(event) or 0)
        env.reset(options={"plan": PLAN})
        while not env.step([0, AIMS.index(aim)])[2]:
            pass
        assert {event.aim for event in events if event.firing} == ({aim} - {"hold"})


def test_lists_are_drawn_from_at_each_reset_and_a_seed_repeats_the_draws():
    made = []

    def counted(seed, settings):
        made.append(seed)
        return membot.make_bot("collector", seed=seed)

    lists = {"map": ["DM-Courtyard", "DM-Foundry"], "world": ["stock", "A"], "opponent": ["veteran", counted]}
    env, series, figures = DuelEnv(**lists), [], set()
    for _ in range(2):
        series.append([])
        for number in range(12):
            info = env.reset(seed=None if number else 1)[1]
            match = env._match.venue.arena.match
            assert (env.tick.map, bool(match.damage_factors)) == (info["map"], info["world"] == "A")
            assert info["opponent"] in [player.name for player in match.players]
            series[-1].append((info["map"], info["world"], info["opponent"]))
            figures.add(tuple(match.damage_factors.items()))
    assert series[0] == series[1]
    assert [len(set(drawn)) for drawn in zip(*series[0], strict=True)] == [2, 2, 2]
    assert len(figures) == 2  # A is one world
    assert len(made) == 2  # an opponent that returns is the same bot, until the next seed

    both = parallel_env(lists["map"], world=lists["world"])
    assert {both.reset(seed=None if n else 1)[1]["player_0"]["map"] for n in range(6)} == set(lists["map"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"observation": len}, "needs an `observation_space`"),
        ({"observation_space": Box(0, 1, (3,))}, "has its own space"),
        ({"observation": lambda tick: [1], "observation_space": Box(0, 1, (3,))}, r"shape \(3,\)"),
        ({"observation": lambda tick: [tick.distance], "observation_space": Box(0, 1, (1,))}, r"returned \[None\]"),
        ({"actions": "legs"}, "'motor' or a list"),
        ({"actions": []}, "'motor' or a list"),
        ({"actions": ["engage"]}, "'motor' or a list"),
        ({"actions": [FlagBehaviour.TAKE_FLAG]}, "needs flags"),
        ({"actions": "motor", "step_seconds": 1}, "every tick"),
        ({"step_seconds": -1}, "0 or more"),
        ({"opponent": []}, "is empty"),
        ({"world": [1]}, "A world is a name"),
        ({"map": ["DM-Foundry", "nowhere"]}, "unknown map"),
    ],
)
def test_a_wrong_option_is_explained(options, words):
    with pytest.raises(ValueError, match=words):
        DuelEnv(**{"map": "DM-Causeway"} | options).reset(seed=0)


class Model:
    """Has the interface of a recurrent model of Stable-Baselines3."""

    action_space = Discrete(4)

    def __init__(self):
        self.calls = []

    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        self.calls.append((state, bool(episode_start[0]), deterministic))
        return np.array(ENGAGE), len(self.calls)


def test_a_model_gets_its_state_back_and_is_told_of_each_new_trial():
    model = Model()
    run = membot.play_duel(as_bot(model.predict, map="DM-Foundry"), plan=PLAN)
    states, starts, deterministic = zip(*model.calls, strict=True)
    assert states == (None, *range(1, len(states)))
    assert starts[0]
    assert 1 < sum(starts) <= len(run.outcomes) + 1
    assert all(deterministic)


@pytest.mark.parametrize(
    ("policy", "options", "words"),
    [
        ("ppo.zip", {}, "A policy is a function"),
        (Model(), {"actions": "motor"}, "action space is Discrete"),
        (len, {"action": "motor"}, "no option `action`"),
        (len, {"settings": {"skill": 7}}, "share `settings`"),
    ],
)
def test_a_wrong_policy_is_explained(policy, options, words):
    with pytest.raises(membot.UsageError, match=words):
        as_bot(policy, **options)


def linear(weights):
    return as_bot(lambda observation: int(np.argmax(weights @ [*observation, 1])))


def test_the_digest_follows_the_weights_and_a_bot_travels_by_pickle():
    first, same, other = (bot_spec(linear(weights)).digest for weights in (np.eye(4), np.eye(4), 2 * np.eye(4)))
    assert first == same != other
    copy = pickle.loads(pickle.dumps(linear(np.eye(4))))
    assert membot.play_duel(copy, plan=PLAN).trial_ends == membot.play_duel(linear(np.eye(4)), plan=PLAN).trial_ends


def test_a_policy_in_a_file_or_an_object_is_compared_and_replayed(tmp_path):
    weights, file = tmp_path / "weights.npy", tmp_path / "mine.py"
    file.write_text(
        "import numpy as np\nfrom membot.envs import as_bot\n"
        f"W = np.load({str(weights)!r})\n"
        "Mine = as_bot(lambda observation: int(np.argmax(W @ [*observation, 1])))\n",
        encoding="utf-8",
    )
    np.save(weights, np.eye(4))
    earlier = bot_spec(f"{file}:Mine").digest
    assert bot_spec(f"{file}:Mine").digest == earlier
    np.save(weights, chosen := np.eye(4)[::-1])
    assert bot_spec(f"{file}:Mine").digest != earlier

    result = membot.compare(f"{file}:Mine", linear(chosen), runs=2, trials=2, jobs=1, record=True, out=tmp_path / "out")
    from_file, from_object = ([run.trial_ends for run in result[bot].runs] for bot in (f"{file}:Mine", "PolicyBot"))
    assert from_file == from_object
    assert list(map(len, from_file)) == [2, 2]
    membot.assert_replays(tmp_path / "out" / result["PolicyBot"].runs[0].recording, f"{file}:Mine")
