import math

import numpy as np
import pytest

pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")

import membot
from bot import Bot
from bot.senses.sight import MOST_UNANSWERED_BYTES
from gamebots_client import Recording
from gamebots_client.recordings.reader import SENT
from mapdata.angles import RADIANS_PER_ROT, heading
from membot.envs import DuelEnv, as_bot
from membot.envs.motor import LEAPS, MOVES, TURNS

MOTOR = {"observation": "rays", "actions": "motor"}
WALLS, FLOORS, VELOCITY, PLAYER = slice(0, 16), slice(16, 20), slice(24, 27), 55  # as docs/envs.md has them
STILL = [0, 0, 0, 0]


class Idle(Bot):
    def decide(self, tick):
        return []


def yaw(tick):
    return math.degrees(tick.batch.me.rotation[1] * RADIANS_PER_ROT)


def hunt(observation):
    """Runs where there is room, and turns on a player in view and fires."""
    seen, ahead, right = observation[PLAYER : PLAYER + 3]
    if seen:
        bearing = math.degrees(math.atan2(right, ahead))
        return [1, int(np.argmin(np.abs(np.subtract(TURNS, bearing)))), 0, 1]
    return [1, TURNS.index(80) if min(observation[[15, 0, 1]]) < 0.1 else 0, 0, 0]


@pytest.fixture
def env():
    env = DuelEnv(Idle, **MOTOR)
    env.reset(seed=0)
    return env


def test_a_step_is_a_tick_and_turns_as_told(env):
    for index, degrees in enumerate(TURNS):
        before = env.tick
        info = env.step([0, index, 0, 0])[4]
        assert info["seconds"] == pytest.approx(0.25)
        assert math.remainder(yaw(env.tick) - yaw(before) - degrees, 360) == pytest.approx(0, abs=0.1)
        assert env.tick.location == before.location


@pytest.mark.parametrize("move", range(1, len(MOVES)))
@pytest.mark.parametrize("leap", ["none", "dodge"])
def test_it_runs_and_dodges_in_its_own_frame_without_turning(env, move, leap):
    env.step([1, 0, 0, 0])  # away from the start's wall
    env.step([1, 0, 0, 0])
    env.step(STILL)
    before = env.tick
    ahead, right, _ = env.step([move, 0, LEAPS.index(leap), 0])[0][VELOCITY]
    assert math.remainder(math.degrees(math.atan2(right, ahead)) - MOVES[move], 360) == pytest.approx(0, abs=2)
    assert (math.hypot(ahead, right) > 0.55) == (leap == "dodge")  # 0.5 is a run
    assert math.remainder(yaw(env.tick) - yaw(before), 360) == pytest.approx(0, abs=1)


def test_a_double_jump_goes_higher(env):
    heights = []
    for leap in "none", "jump", "double jump":
        ground, places = env.tick.location[2], []
        for step in range(8):
            env.step([0, 0, 0 if step else LEAPS.index(leap), 0])
            places.append(env.tick.location[2] - ground)
        heights.append(max(places))
    assert heights[0] == 0 < heights[1] < heights[2] - 20


def test_the_observation_has_the_true_walls_and_only_the_players_in_view(env):
    match, observation, sightings = env._match.venue.arena.match, env.step(STILL)[0], []
    for _ in range(150):
        observation, _, terminated, _, _ = env.step([*hunt(observation)[:3], 0])
        assert not terminated
        start, turned = env.tick.location, env.tick.batch.me.rotation[1]
        for number, share in enumerate(observation[WALLS]):
            end = np.add(start, 2000 * np.array(heading(0, turned + 4096 * number)))
            hit = match.physics.trace(start, tuple(end))
            assert share == pytest.approx(hit[0] if hit else 1, abs=0.02)
        sightings.append(env.tick.enemy is not None)
        assert observation[PLAYER : PLAYER + 13].any() == sightings[-1]
        if env.tick.enemy:
            assert observation[PLAYER + 3] * 3000 == pytest.approx(math.dist(start[:2], env.tick.enemy.location[:2]))
    assert set(sightings) == {True, False}
    assert match.rules.fair_play


def test_a_hunter_wins_by_its_own_aim_and_keeps_within_what_a_server_reads(tmp_path):
    plan = membot.RunPlan("DM-Courtyard", trials=2, stall_seconds=200)
    run = membot.play_duel(as_bot(hunt, **MOTOR), Idle, plan, record=tmp_path / "hunt.rec")
    assert run.outcomes == [1, 1]
    bursts, sent = [0], []
    for kind, line in Recording(tmp_path / "hunt.rec"):
        if kind == SENT:
            bursts[-1] += len(line) + 2
            sent.append(line)
        elif bursts[-1]:
            bursts.append(0)
    assert max(bursts) <= MOST_UNANSWERED_BYTES
    assert sum(line.startswith("ADDRAY") for line in sent) == 20  # they outlast deaths
    assert not any("{Target" in line or "FocusTarget" in line for line in sent)


def test_the_same_agent_plays_through_a_socket():
    with (
        membot.host_arena(port=0, control_port=0, speed=10) as server,
        DuelEnv(server=f"127.0.0.1:{server.port}", **MOTOR) as env,
    ):
        observation, _ = env.reset()
        start = env.tick.location
        assert 0 < observation[WALLS].min() < 1
        assert 0 < observation[FLOORS].min() < 1
        for _ in range(8):
            observation = env.step(hunt(observation))[0]
        assert math.dist(start, env.tick.location) > 100
