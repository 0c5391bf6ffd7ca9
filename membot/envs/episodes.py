"""One match, cut into episodes at the end of each trial and into steps at each decision."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bot import Player
from gamebots_client import ProtocolError
from mapdata.games import Game
from membot.envs.agent import Agent
from membot.envs.worlds import AgentsArena, AgentsServer
from membot.errors import UsageError
from membot.matches.blame import ForfeitError
from membot.matches.loop import RunLoop
from membot.matches.plan import Run, RunPlan, plan_runs
from membot.matches.scorecard import Scorecard, scorecard_for
from membot.text import join_words

_LEFT = "the opponent left the match"
_PETTINGZOO_PROBE = {"options": 1}  # what its `parallel_api_test` gives to `reset`, which must take it


class Episodes:
    """Plays a plan with no limit on its trials. `players` are by seat, and the first is an agent."""

    def __init__(self, plan: RunPlan, world: AgentsArena | AgentsServer, players: Sequence[Player]) -> None:
        self.world, self.players = world, players
        self.agents = [player for player in players if isinstance(player, Agent)]
        self.trial_over = False
        self.broken_off = ""  # why the match cannot go on
        self._plan, self._run = plan, Run(plan.seed, plan.map, plan.side)
        scorecard = Scorecard(players[0]) if plan.game == "deathmatch" else scorecard_for(plan, players)
        self._loop = RunLoop(replace(plan, trials=sys.maxsize), world, scorecard, self._run)
        self._trials_counted = 0
        self._counted = [0] * len(self.agents)  # the outcomes of each agent's earlier episodes
        self._await_ticks()

    def next_episode(self) -> bool:
        """Goes on to the next trial, or starts an unfinished one over. Returns False if that takes a new match."""
        if self.trial_over:
            self._await_ticks()
        elif isinstance(self.world, AgentsArena) and not self.broken_off:
            self._restart(self.world)
        else:
            return False
        self.trial_over = False
        return not self.broken_off

    def play_step(self) -> list[int]:
        """Plays until an agent must decide, or the trial is over. Returns each agent's outcome, 0 until then."""
        agents = self.agents
        while not self.broken_off:
            self._advance()
            told = [len(agent.outcomes) > counted for agent, counted in zip(agents, self._counted, strict=True)]
            if not any(told):
                if any(agent.waiting for agent in agents):
                    break
            elif all(agent.rewarded for agent in agents) and (all(told) or self._plan.game != "capture-the-flag"):
                self.trial_over = True
                break
        return self._new_outcomes()

    def _new_outcomes(self) -> list[int]:
        outcomes = [sum(agent.outcomes[counted:]) for agent, counted in zip(self.agents, self._counted, strict=True)]
        if self._plan.game != "deathmatch":  # an agent need not hear of all that its team wins or loses
            won = sum(self._run.outcomes[self._trials_counted :])
            outcomes = [-won if seat % 2 else won for seat in range(len(self.agents))]
        self._trials_counted = len(self._run.outcomes)
        self._counted = [len(agent.outcomes) for agent in self.agents]
        return outcomes

    def _restart(self, world: AgentsArena) -> None:
        for agent in self.agents:
            agent.repeat_action()
            agent.end_step()
        try:
            world.restart()
        except ForfeitError:
            self.broken_off = _LEFT
        self._loop.begin_trial()
        self._await_ticks()
        self._new_outcomes()
        for agent in self.agents:
            agent.collect()  # it belongs to the episode that was given up

    def _await_ticks(self) -> None:
        while not self.broken_off and not all(agent.tick for agent in self.agents):
            self._advance()

    def _advance(self) -> None:
        for agent in self.agents:
            if agent.waiting:  # between trials, while the other has yet to respawn or to hear of its kill
                agent.repeat_action()
        try:
            self._loop.advance()
        except ProtocolError as error:
            self.broken_off = str(error)
        except ForfeitError:
            self.broken_off = _LEFT
        if self._run.status == "stalled":
            self.broken_off = f"nobody {self._plan.deed} for {self._plan.stall_seconds:g} s"


def read_options(
    given: Mapping[str, Any] | None, known: Sequence[str], game: Game = "deathmatch", team_size: int = 1
) -> dict[str, Any]:
    """The options of a `reset` that have a value. Raises UsageError for any that the environment cannot obey."""
    if given is not None and not isinstance(given, Mapping):
        raise UsageError(f"The options of reset() are a dictionary, not {given!r}.")
    if given is None or given == _PETTINGZOO_PROBE:
        return {}
    if unknown := [name for name in given if name not in known]:
        takes = join_words([repr(name) for name in known])
        raise UsageError(f"reset() has no option {unknown[0]!r}. It takes {takes}; the rest is set when it is made.")
    options = {name: value for name, value in given.items() if value is not None}
    if (plan := options.get("plan")) is not None:
        if not isinstance(plan, RunPlan):
            raise UsageError(f"The option 'plan' is a membot.RunPlan, not {plan!r}.")
        if "map" in options:
            raise UsageError("A plan names its own map. Give the option 'plan' or 'map', not both.")
        if (plan.game, plan.team_size) != (game, team_size):
            raise UsageError(f"This environment plays {game} with {team_size} a side. Give it a plan that does too.")
    return options


def draw_plan(map_name: str, rng: np.random.Generator, game: Game = "deathmatch", team_size: int = 1) -> RunPlan:
    """A match with seeds and a side drawn by chance."""
    return plan_runs(2, [map_name], int(rng.integers(2**31)), game=game, team_size=team_size)[int(rng.integers(2))]
