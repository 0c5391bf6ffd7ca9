"""This package offers MemBot's matches as Gymnasium and PettingZoo environments.

Importing it registers `DuelEnv` with Gymnasium, as `membot/Duel-v0`.
"""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'membot.envs needs {error.name}, which is not installed. Add it with: pip install "membot[envs]"',
        name=error.name,
    ) from None

from membot.envs.actions import AIMS
from membot.envs.gymnasium_env import DuelEnv
from membot.envs.observations import GUNS
from membot.envs.pettingzoo_env import ParallelDuelEnv
from membot.envs.policies import as_bot

parallel_env = ParallelDuelEnv
"""This is another name for `ParallelDuelEnv`, by which PettingZoo's users expect to make an environment."""

gymnasium.register("membot/Duel-v0", entry_point="membot.envs:DuelEnv")

__all__ = ["AIMS", "GUNS", "DuelEnv", "ParallelDuelEnv", "as_bot", "parallel_env"]
