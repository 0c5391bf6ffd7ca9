"""This module divides a match into episodes, one for each trial, and into steps, one for each action."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from bot import Player
from gamebots_client import ProtocolError
from membot.envs.agent import Agent
from membot.envs.venues import AgentsArena, AgentsServer
from membot.matches.blame import ForfeitError
from membot.matches.loop import RunLoop
from membot.matches.plan import Run, RunPlan
from membot.matches.scorecard import Scorecard, scorecard_for

_LEFT = "the opponent left the match"


class Episodes:
    """An `Episodes` plays one match for an environment, step by step and with no limit on its trials.

    `players` are in the order of their seats, and the first is an agent. The figures of the plan's worlds are drawn
    from `world_seed`.
    """

    def __init__(
        self, plan: RunPlan, venue: AgentsArena | AgentsServer, players: Sequence[Player], world_seed: int
    ) -> None:
        self.venue, self.players = venue, players
        self.agents = [player for player in players if isinstance(player, Agent)]
        self.trial_over = False
        self.broken_off = ""  # if the match cannot go on, the reason
        self._plan, self._run = plan, Run(plan.seed, plan.map, plan.side)
        scorecard = Scorecard(players[0]) if plan.game == "deathmatch" else scorecard_for(plan, players)
        self._loop = RunLoop(replace(plan, trials=sys.maxsize, seed=world_seed), venue, scorecard, self._run)
        self._trials_counted = 0
        self._counted = [0] * len(self.agents)  # how many outcomes of each agent belong to earlier episodes
        self._await_ticks()
        for agent in self.agents:
            agent.collect()  # the first step begins now, so any reward until now is dropped

    def next_episode(self) -> bool:
        """Go on to the next trial, or start an unfinished one over. Return False if that needs a new match."""
        if self.trial_over:
            self._await_ticks()
        elif isinstance(self.venue, AgentsArena) and not self.broken_off:
            self._restart(self.venue)
        else:
            return False
        self.trial_over = False
        return not self.broken_off

    def play_step(self) -> list[int]:
        """Play until an agent must act or the trial is over, and return each agent's outcome.

        An outcome is +1 for a trial won, -1 for one lost, and 0 while the trial goes on.
        """
        agents = self.agents
        while not self.broken_off:
            self._advance()
            if not any(agent.waiting or agent.tick is None for agent in agents):
                continue  # even if a trial has ended, since the next action must be chosen on a new tick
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
        if self._plan.game != "deathmatch":  # an agent may not be told of all that its team wins or loses
            won = sum(self._run.outcomes[self._trials_counted :])
            outcomes = [-won if seat % 2 else won for seat in range(len(self.agents))]
        self._trials_counted = len(self._run.outcomes)
        self._counted = [len(agent.outcomes) for agent in self.agents]
        return outcomes

    def _restart(self, arena: AgentsArena) -> None:
        for agent in self.agents:
            agent.take_action()
            agent.end_step()
        try:
            arena.restart()
        except ForfeitError:
            self.broken_off = _LEFT
        self._loop.begin_trial()
        self._await_ticks()
        self._new_outcomes()
        for agent in self.agents:
            agent.collect()  # this reward belongs to the episode that was given up

    def _await_ticks(self) -> None:
        while not self.broken_off and not all(agent.ready for agent in self.agents):
            self._advance()

    def _advance(self) -> None:
        for agent in self.agents:
            if agent.waiting:  # between trials it keeps its action, until the others have respawned or heard of a kill
                agent.take_action()
        try:
            self._loop.advance()
        except ProtocolError as error:
            self.broken_off = str(error)
        except ForfeitError:
            self.broken_off = _LEFT
        if self._run.status == "stalled":
            self.broken_off = f"nobody {self._plan.trial_ending_words} for {self._plan.stall_seconds:g} s"
