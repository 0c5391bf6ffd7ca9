"""This module draws each episode's map, world and opponent, and checks the options of `reset`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arena import STOCK
from mapdata.games import Game, maps_for
from membot.envs.episodes import Episodes
from membot.errors import UsageError
from membot.maps.opening import open_map
from membot.matches.plan import RunPlan, plan_runs
from membot.text import join_words

MapOption = str | Path | Sequence[str | Path] | None
WorldOption = str | Sequence[str] | None

_PETTINGZOO_PROBE = {"options": 1}  # PettingZoo's `parallel_api_test` gives this to `reset`, which must accept it


class Draws:
    """A `Draws` chooses each episode's map, world and opponent at random, and plans a new match when they change.

    Until `reset` is given another seed or other options, a world's name stands for the same figures in every match.
    """

    def __init__(self, game: Game, team_size: int, maps: MapOption = None, worlds: WorldOption = None) -> None:
        """Open every map now, so that a wrong one is reported at once and not when it is first drawn."""
        self._game, self._team_size = game, team_size
        self._maps = [str(name) for name in listed(maps_for(game)[0] if maps is None else maps, "map")]
        self._worlds = listed(STOCK if worlds is None else worlds, "world")
        for name in self._maps:
            level = open_map(name)
            if game == "capture-the-flag":
                level.flag_bases()
        if not all(isinstance(name, str) and name.strip() for name in self._worlds):
            raise UsageError(f"A world is a name, such as 'stock' or 'A'. Give one or a list, not {worlds!r}.")
        self.info: dict[str, str] = {}  # the map and world of the present match
        self.opponent = 0  # the position of the present match's opponent in the list of opponents
        self.world_seed = 0
        self._plan_given = False

    def replaced(self, options: Mapping[str, Any]) -> "Draws":
        """Return a new `Draws`, in which the lists among the options of a `reset` replace the present ones."""
        return Draws(self._game, self._team_size, options.get("map", self._maps), options.get("world", self._worlds))

    def next_plan(
        self, rng: np.random.Generator, match: Episodes | None, given: RunPlan | None, opponents: int = 1
    ) -> RunPlan | None:
        """Draw for the next episode, and return the plan of a new match if one is needed.

        If `match` fits the draw and can go on, it is moved to its next episode, and the result is None. With no
        `match`, the worlds get new figures too. A plan that is `given` is played for as long as its match can go on.
        `opponents` is the length of the list of opponents.
        """
        drawn = {"map": self._maps[_index(rng, len(self._maps))], "world": self._worlds[_index(rng, len(self._worlds))]}
        opponent = _index(rng, opponents)
        if match and (self._plan_given or (drawn, opponent) == (self.info, self.opponent)) and match.next_episode():
            return None
        plan = given or self._draw_plan(rng, drawn["map"], drawn["world"])
        self.info, self.opponent, self._plan_given = {"map": plan.map, "world": plan.world}, opponent, bool(given)
        if match is None:
            self.world_seed = plan.seed
        return plan

    def _draw_plan(self, rng: np.random.Generator, map_name: str, world: str) -> RunPlan:
        seed = int(rng.integers(2**31))
        pair = plan_runs(2, [map_name], seed, game=self._game, team_size=self._team_size, world=world)
        return pair[int(rng.integers(2))]

    def read_options(self, given: Mapping[str, Any] | None, known: Sequence[str]) -> dict[str, Any]:
        """Return the options of a `reset` that are not None. Raise `UsageError` for any that cannot be obeyed."""
        if given is not None and not isinstance(given, Mapping):
            raise UsageError(f"The options of reset() are a dictionary, not {given!r}.")
        if given is None or given == _PETTINGZOO_PROBE:
            return {}
        if unknown := [name for name in given if name not in known]:
            takes = join_words([repr(name) for name in known])
            raise UsageError(
                f"reset() has no option {unknown[0]!r}. It takes {takes}; the rest is set when it is made."
            )
        options = {name: value for name, value in given.items() if value is not None}
        if (plan := options.get("plan")) is not None:
            self._check_plan(plan, options)
        return options

    def _check_plan(self, plan: object, options: Mapping[str, Any]) -> None:
        if not isinstance(plan, RunPlan):
            raise UsageError(f"The option 'plan' is a membot.RunPlan, not {plan!r}.")
        for name in "map", "world":
            if name in options:
                raise UsageError(f"A plan names its own {name}. Give the option 'plan' or {name!r}, not both.")
        if (plan.game, plan.team_size) != (self._game, self._team_size):
            raise UsageError(
                f"This environment plays {self._game} with {self._team_size} a side. Give it a plan that does too."
            )
        if any(stage.against or stage.map for stage in plan.stages()):
            raise UsageError('An environment\'s plan can schedule only worlds. Give `reset` an "opponent" or a "map".')


def listed(option: Any, name: str) -> list[Any]:
    """Return an option that is one value or a list as a list. `name` is the option's, for the error message."""
    if not isinstance(option, list | tuple):
        return [option]
    if not option:
        raise UsageError(f"The list for `{name}` is empty. Give at least one to draw from.")
    return list(option)


def _index(rng: np.random.Generator, size: int) -> int:
    """Draw a position in a list. For a list of one, no random number is taken from `rng`."""
    return int(rng.integers(size)) if size > 1 else 0
