import pytest

from membot.testing import check_memory
from memory import Forgetting
from memory.procedural import ReplayFalcon, ReplaySettings


def step(memory, rng):
    state, after = ([rng.choice([0, 0.5, 1, rng.random()]) for _ in range(2)] for _ in range(2))
    choice = memory.choose(state, rng)
    memory.learn(state, choice.action, rng.random(), rng.choice([None, after]), allowed=rng.sample(range(3), 2))
    return choice, memory.grounds(state, choice), memory.rules()


@pytest.mark.parametrize("small", [False, True])
def test_it_passes_the_checks_of_every_memory(small):
    settings = ReplaySettings(steps=7, replay_every=3, forgetting=Forgetting(3)) if small else ReplaySettings()
    check_memory(lambda: ReplayFalcon(["a", "b"], ["x", "y", "z"], settings), step, damage=small)
