"""One match, cut into episodes at each death and into steps at each decision."""

import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot import Player
from gamebots_client import ProtocolError
from membot.envs.agent import Agent
from membot.envs.worlds import AgentsArena, AgentsServer
from membot.matches.loop import RunLoop
from membot.matches.plan import Run, RunPlan, plan_runs
from membot.matches.scorecard import Scorecard


class Episodes:
    """Plays a plan with no limit on its trials. The first of `players` is an agent."""

    def __init__(self, plan: RunPlan, world: AgentsArena | AgentsServer, players: Sequence[Player]) -> None:
        self.world, self.players = world, players
        self.agents = [player for player in players if isinstance(player, Agent)]
        self.trial_over = False
        self.broken_off = ""  # why the match cannot go on
        self._plan, self._run = plan, Run(plan.seed, plan.map, plan.side)
        self._loop = RunLoop(replace(plan, trials=sys.maxsize), world, Scorecard(players[0]), self._run)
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
            if all(len(agent.outcomes) == counted for agent, counted in zip(agents, self._counted, strict=True)):
                if any(agent.waiting for agent in agents):
                    break
            elif all(agent.rewarded for agent in agents):
                self.trial_over = True
                break
        return self._new_outcomes()

    def _new_outcomes(self) -> list[int]:
        outcomes = [sum(agent.outcomes[counted:]) for agent, counted in zip(self.agents, self._counted, strict=True)]
        self._counted = [len(agent.outcomes) for agent in self.agents]
        return outcomes

    def _restart(self, world: AgentsArena) -> None:
        for agent in self.agents:
            agent.repeat_action()
            agent.end_step()
        world.restart()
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
        if self._run.status == "stalled":
            self.broken_off = f"nobody died for {self._plan.stall_seconds:g} s"


def draw_plan(map_name: str, rng: np.random.Generator) -> RunPlan:
    """A match with seeds and a side drawn by chance."""
    return plan_runs(2, [map_name], int(rng.integers(2**31)))[int(rng.integers(2))]
