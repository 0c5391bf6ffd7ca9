"""This module holds the PettingZoo environment, in which two agents, or two teams of them, fight in the arena."""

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
    """A `ParallelDuelEnv` is a PettingZoo parallel environment in which every player is an agent.

    The agents are named `player_0`, `player_1` and so on. An episode is one trial, and a step ends as soon as any agent
    must choose. In a team game the agents with even numbers play those with odd numbers. An agent's `outcome` is then
    its team's, while its reward is its own and includes both teams' captures. A dead agent repeats its last
    observation.

    Args:
        map: A bundled map's name or a map file, or a list from which each episode draws one. The default is the game's
            first bundled map.
        game: `"deathmatch"`, `"team-deathmatch"` or `"capture-the-flag"`.
        team_size: The number of agents on each side of a team game. The default is 3.
        world: The name of a world, or a list to draw from. The default, `"stock"`, has the game's own figures for
            weapons and items.
        observation: What an agent observes. `"membot"` is its health, its contact with the enemy and whether it is
            armed. `"rich"` adds armour, distances and weapons. `"rays"` is the distances to the walls and the things in
            view. It may also be your own function of a `Tick`.
        observation_space: The Gymnasium space of your own function's results. Give it only with a function.
        actions: A list of the behaviours, `OwnBehaviour`s or `Decision`s to choose among, or `"motor"` to move, turn,
            jump and fire on every tick. The default is to run around, collect items, escape or engage, and in capture
            the flag also the three `FlagBehaviour`s.
        choose_weapon: Whether an action also has an index into `GUNS`. If not, the scripts' table chooses the gun.
        choose_aim: Whether an action also chooses the aim. With behaviours that part is an index into `AIMS`, and with
            motor control it is straight ahead, lock or lead.
        step_seconds: The most game seconds for which a behaviour is kept. The default is 2, and 0 asks for an action on
            every tick. Motor control takes none.
        reward: A function that gives the reward of one `Event`. A step's reward is the sum over its events. The default
            is `Event.reward`.
        settings: The skill, accuracy, leading and vision time, which the arena imposes on all players.
        render_mode: `"rgb_array"` makes `render` draw the match from above.

    Attributes:
        metadata: The environment's name, its render modes and the frame rate, as PettingZoo expects them.
        possible_agents: The names of all the agents.
        agents: The same names while an episode is under way, and otherwise an empty list.

    Raises:
        UsageError: An option is wrong, or does not go with another.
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
        """Return an agent's observation space.

        Args:
            agent: The agent's name, such as `"player_0"`.
        """
        return self._spaces[agent].observations.space

    def action_space(self, agent: str) -> Space[Any]:
        """Return an agent's action space.

        Args:
            agent: The agent's name, such as `"player_0"`.
        """
        return self._spaces[agent].actions.space

    @property
    def ticks(self) -> dict[str, Tick]:
        """These are the ticks from which the latest observations were made, by the agents' names."""
        players = zip(self.possible_agents, self._begun().agents, strict=True)
        return {agent: player.last_tick for agent, player in players}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[dict[str, Any], Infos]:
        """Begin an episode. With no arguments the match goes on, unless another map or world is drawn from a list.

        Args:
            seed: The source of all chance from now on. Giving one starts a new match.
            options: Any of these keys starts a new match. `"map"` and `"world"` replace the arguments of those names
                from now on. `"plan"` is one `RunPlan` to play, such as `membot.plan_runs` gives.

        Returns:
            The observations and the infos, by the agents' names. An info has `action_mask`, the `map` and `world` that
            were drawn, and `deciding`, which says whether that agent must choose now.

        Raises:
            UsageError: An option is unknown or wrong.
        """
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
        """Carry out the agents' actions until one of them must choose again, or the episode ends.

        Args:
            actions: An action for every agent, by its name. That of an agent who is not `deciding` holds from its next
                tick, unless it must choose there.

        Returns:
            The observations, rewards, terminations, truncations and infos, each by the agents' names. An info has
            `deciding` and all that `DuelEnv.step` gives.

        Raises:
            UsageError: An agent's action is missing, or is not in its action space.
            ResetNeeded: No episode is under way.
        """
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
        """Return which choices each agent is allowed now, by its name, in the form of `DuelEnv.action_masks`."""
        return {agent: self._spaces[agent].actions.flat_mask(tick) for agent, tick in self.ticks.items()}

    def render(self) -> Frame | None:
        """Return a picture of the match from above, as 512 by 512 RGB pixels, or None if there is no `render_mode`."""
        return self._camera.frame(self._begun())

    def close(self) -> None:
        """End the match."""
        self._match, self.agents = None, []

    def __getstate__(self) -> dict[str, Any]:
        """Leave the match out of a copy, which must begin with `reset`."""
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
