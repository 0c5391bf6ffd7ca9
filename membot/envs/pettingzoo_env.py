"""Two agents, or two teams of them, against each other in the arena."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Space
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from bot import Tick
from bot.learning.procedural import all_gains
from mapdata.games import Game
from membot.bots.spec import SettingsLike, as_settings
from membot.envs.agent import Agent, Reward
from membot.envs.drawing import METADATA, Camera, Frame
from membot.envs.draws import Draws, MapOption, WorldOption
from membot.envs.episodes import Episodes
from membot.envs.spaces import ActionKind, ObservationKind, Spaces
from membot.envs.venues import AgentsArena
from membot.errors import UsageError
from membot.maps.opening import open_map
from membot.matches.plan import RunPlan, team_size_for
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
        map: MapOption = None,
        *,
        game: Game = "deathmatch",
        team_size: int | None = None,
        world: WorldOption = None,
        observation: ObservationKind = "membot",
        observation_space: Space[Any] | None = None,
        actions: ActionKind = None,
        choose_weapon: bool = False,
        choose_aim: bool = False,
        step_seconds: float | None = None,
        reward: Reward = all_gains,
        settings: SettingsLike = None,
        render_mode: str | None = None,
    ) -> None:
        team_size = team_size_for(game, team_size)
        self.possible_agents = [f"player_{seat}" for seat in range(2 * team_size)]
        self.agents: list[str] = []
        self.render_mode, self._camera = render_mode, Camera(render_mode)
        self._draws = Draws(game, team_size, map, world)
        self._settings, self._reward = as_settings(settings), reward
        self._spaces = {
            agent: Spaces(game, observation, observation_space, actions, choose_weapon, choose_aim, step_seconds)
            for agent in self.possible_agents
        }
        self._rng = np.random.default_rng()
        self._match: Episodes | None = None

    def observation_space(self, agent: str) -> Space[Any]:
        return self._spaces[agent].observations.space

    def action_space(self, agent: str) -> Space[Any]:
        return self._spaces[agent].actions.space

    @property
    def ticks(self) -> dict[str, Tick]:
        """What the latest observations were made from."""
        players = zip(self.possible_agents, self._begun().agents, strict=True)
        return {agent: player.last_tick for agent, player in players}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[dict[str, Any], Infos]:
        """Begins an episode. The options `"map"`, `"world"` and `"plan"` start a new match, as in `DuelEnv.reset`."""
        options = self._draws.read_options(options, ("map", "world", "plan"))
        if options:
            self._draws = self._draws.replaced(options)
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        match = None if seed is not None or options else self._match
        if plan := self._draws.next_plan(self._rng, match, options.get("plan")):
            self._begin_match(plan)
        self.agents = list(self.possible_agents)
        observations, infos = {}, {}
        for agent, player in zip(self.agents, self._begun().agents, strict=True):
            observations[agent], info = player.look()
            infos[agent] = info | self._draws.info | {"deciding": player.waiting}
        return observations, infos

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Any], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        match, agents = self._begun(), self.agents
        if not agents:
            raise ResetNeeded("The trial is over. Call reset() to go on to the next.")
        if set(actions) != set(agents):
            raise UsageError(f"Give an action for each of {join_words(agents)}, not for {list(actions)}.")
        answers = [self._spaces[agent].actions.read(actions[agent]) for agent in agents]
        for player, answer in zip(match.agents, answers, strict=True):
            player.take_action(answer)
        observations, rewards, infos = {}, {}, {}
        for agent, player, outcome in zip(agents, match.agents, match.play_step(), strict=True):
            observations[agent], rewards[agent], infos[agent] = player.result(outcome, match.broken_off)
            infos[agent]["deciding"] = player.waiting
        if match.trial_over or match.broken_off:
            self.agents = []
        terminated, truncated = dict.fromkeys(agents, match.trial_over), dict.fromkeys(agents, bool(match.broken_off))
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> dict[str, NDArray[np.bool_]]:
        """Returns which actions each agent is allowed now, in the form of `DuelEnv.action_masks`."""
        return {agent: self._spaces[agent].actions.flat_mask(tick) for agent, tick in self.ticks.items()}

    def render(self) -> Frame | None:
        return self._camera.frame(self._begun())

    def close(self) -> None:
        self._match, self.agents = None, []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_match": None, "agents": [], "_camera": Camera(self.render_mode)}

    def _begin_match(self, plan: RunPlan) -> None:
        self._match = None
        players = [
            Agent(name, plan.seed_of(seat), self._settings, spaces, self._reward, team=plan.team_of(seat))
            for seat, (name, spaces) in enumerate(self._spaces.items())
        ]
        arena = AgentsArena(open_map(plan.map, plan.seed), plan, players, shared=self._settings)
        self._match = Episodes(plan, arena, players, self._draws.world_seed)

    def _begun(self) -> Episodes:
        if self._match is None:
            raise ResetNeeded("There is no match yet. Call reset() first.")
        return self._match
