"""Two agents, or two teams of them, against each other in the arena."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Space
from pettingzoo import ParallelEnv

from bot import Tick
from bot.learning.procedural import all_gains
from mapdata.games import Game, maps_for
from membot.bots.spec import SettingsLike, as_settings
from membot.envs.agent import Agent, Reward
from membot.envs.drawing import METADATA, Camera, Frame
from membot.envs.episodes import Episodes, draw_plan, read_options
from membot.envs.spaces import Observation, ObservationKind, Spaces
from membot.envs.worlds import AgentsArena
from membot.errors import UsageError
from membot.maps.opening import open_map
from membot.matches.plan import team_size_for
from membot.text import join_words

Infos = dict[str, dict[str, Any]]


class ParallelDuelEnv(ParallelEnv):  # type: ignore[misc]
    """Like `DuelEnv`, except that a step ends as soon as any agent must decide.

    In a team game, the agents with even numbers are one team and those with odd numbers the other. `outcome` is
    the team's, and the reward each agent's own, with both teams' captures. A dead agent repeats its last observation.
    """

    metadata = METADATA | {"name": "membot_duel_v0"}

    def __init__(
        self,
        map: str | Path | None = None,
        *,
        game: Game = "deathmatch",
        team_size: int | None = None,
        observation: ObservationKind = "membot",
        choose_weapon: bool = False,
        reward: Reward = all_gains,
        settings: SettingsLike = None,
        render_mode: str | None = None,
    ) -> None:
        self._game, self._team_size = game, team_size_for(game, team_size)
        self.possible_agents = [f"player_{seat}" for seat in range(2 * self._team_size)]
        self.agents: list[str] = []
        self.render_mode, self._camera = render_mode, Camera(render_mode)
        self._map, self._settings = str(map or maps_for(game)[0]), as_settings(settings)
        self._reward = reward
        self._spaces = {agent: Spaces(observation, choose_weapon, game) for agent in self.possible_agents}
        self._rng = np.random.default_rng()
        self._match: Episodes | None = None

    def observation_space(self, agent: str) -> Space[Observation]:
        return self._spaces[agent].observations

    def action_space(self, agent: str) -> Space[Any]:
        return self._spaces[agent].actions

    @property
    def ticks(self) -> dict[str, Tick]:
        """What the latest observations were made from."""
        players = zip(self.possible_agents, self._begun().agents, strict=True)
        return {agent: player.last_tick for agent, player in players}

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Begins an episode. The options `"map"` and `"plan"` start a new match, as in `DuelEnv.reset`."""
        options = read_options(options, ("map", "plan"), self._game, self._team_size)
        if "map" in options:
            level = open_map(options["map"])  # a wrong one changes nothing
            if self._game == "capture-the-flag":
                level.flag_bases()
            self._map = str(options["map"])
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        if self._match is None or seed is not None or options or not self._match.next_episode():
            plan = options.get("plan") or draw_plan(self._map, self._rng, self._game, self._team_size)
            players = [
                Agent(name, plan.seed_of(seat), self._settings, None, plan.team_of(seat), plan.game, self._reward)
                for seat, name in enumerate(self.possible_agents)
            ]
            arena = AgentsArena(open_map(plan.map, plan.seed), plan, players, shared=self._settings)
            self._match = Episodes(plan, arena, players)
        self.agents = list(self.possible_agents)
        ticks = self.ticks.items()
        return (
            {agent: self._spaces[agent].observe(tick) for agent, tick in ticks},
            {agent: {"action_mask": self._spaces[agent].mask(tick)} for agent, tick in ticks},
        )

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        match, agents = self._begun(), self.agents
        if not agents:
            raise ResetNeeded("The trial is over. Call reset() to go on to the next.")
        if set(actions) != set(agents):
            raise UsageError(f"Give an action for each of {join_words(agents)}, not for {list(actions)}.")
        answers = [self._spaces[agent].read(actions[agent]) for agent in agents]
        for player, answer in zip(match.agents, answers, strict=True):
            player.take_action(*answer)
        observations, rewards, infos = {}, {}, {}
        for agent, player, outcome in zip(agents, match.agents, match.play_step(), strict=True):
            observations[agent], rewards[agent], infos[agent] = self._spaces[agent].result(
                player, outcome, match.broken_off
            )
        if match.trial_over or match.broken_off:
            self.agents = []
        terminated, truncated = dict.fromkeys(agents, match.trial_over), dict.fromkeys(agents, bool(match.broken_off))
        return observations, rewards, terminated, truncated, infos

    def render(self) -> Frame | None:
        return self._camera.frame(self._begun())

    def close(self) -> None:
        self._match, self.agents = None, []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_match": None, "agents": [], "_camera": Camera(self.render_mode)}

    def _begun(self) -> Episodes:
        if self._match is None:
            raise ResetNeeded("There is no match yet. Call reset() first.")
        return self._match
