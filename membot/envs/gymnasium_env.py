"""One agent against a bot in the arena, or against whoever is on a live server."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Space
from numpy.typing import NDArray

from bot import Tick
from bot.learning.procedural import all_gains
from gamebots_client import ProtocolError
from membot.bots.spec import SettingsLike, as_settings
from membot.config.fields import split_address
from membot.envs.agent import Agent, Reward
from membot.envs.drawing import METADATA, Camera, Frame
from membot.envs.draws import Draws, MapOption, WorldOption
from membot.envs.episodes import Episodes
from membot.envs.opponent import OpponentOption, Opponents
from membot.envs.spaces import ActionKind, ObservationKind, Spaces
from membot.envs.venues import AgentsArena, AgentsServer
from membot.errors import UsageError
from membot.maps.opening import open_map
from membot.matches.plan import RunPlan

NAME = "Agent"
_REJOIN_SECONDS = 60.0


class DuelEnv(gymnasium.Env[Any, Any]):
    """A duel in which an episode is a trial. docs/envs.md describes the options.

    `reset()` goes on with the match, unless it draws another opponent, map or world from a list. `reset(seed=...)`
    starts a new one. `reset()` in mid-trial respawns both players, and nobody wins. A truncated episode ends the match.
    On a live server a lost connection truncates it, and `reset()` tries to rejoin for 60 s.
    """

    metadata = METADATA

    def __init__(
        self,
        opponent: OpponentOption | None = None,
        map: MapOption = None,
        *,
        world: WorldOption = None,
        observation: ObservationKind = "membot",
        observation_space: Space[Any] | None = None,
        actions: ActionKind = None,
        choose_weapon: bool = False,
        choose_aim: bool = False,
        step_seconds: float | None = None,
        reward: Reward = all_gains,
        settings: SettingsLike = None,
        server: str | None = None,
        password: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        if server is not None and any(option is not None for option in (opponent, map, world)):
            raise UsageError(
                "A live server has its own map and players. Give `server` without `opponent`, `map` or `world`."
            )
        try:
            self._address = None if server is None else split_address(server)
        except ValueError as error:
            raise UsageError(f"server={server!r} is not an address; {error}.") from None
        self._settings, self._password, self._reward = as_settings(settings), password, reward
        self._spaces = Spaces(
            "deathmatch", observation, observation_space, actions, choose_weapon, choose_aim, step_seconds
        )
        self.observation_space, self.action_space = self._spaces.observations.space, self._spaces.actions.space
        self.render_mode, self._camera = render_mode, Camera(render_mode)
        self._draws = Draws("deathmatch", 1, map, world)
        self._match: Episodes | None = None
        self._in_episode = False
        self._opponents = Opponents("advancebot" if opponent is None else opponent, self._settings)

    @property
    def tick(self) -> Tick:
        """What the latest observation was made from, for a wrapper that makes its own."""
        return self._begun().agents[0].last_tick

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Begins an episode. Any of the `options` starts a new match.

        `"opponent"`, `"map"` and `"world"` hold from now on. `"plan"` is one RunPlan, as `membot.plan_runs` gives them.
        """
        options = self._take_options(options)
        super().reset(seed=seed)
        self._in_episode = False
        match = None if seed is not None or options else self._match
        if match is None:
            self._opponents.start_afresh()
        opponents = self._opponents.specs
        if plan := self._draws.next_plan(self.np_random, match, options.get("plan"), len(opponents)):
            self._begin_match(plan)
        observation, info = self._begun().agents[0].look()
        self._in_episode = True
        if not self._address:
            info |= self._draws.info | {"opponent": opponents[self._draws.opponent].label}
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        match = self._begun()
        if not self._in_episode:
            raise ResetNeeded("The trial is over. Call reset() to go on to the next.")
        (agent,) = match.agents
        agent.take_action(self._spaces.actions.read(action))
        (outcome,) = match.play_step()
        observation, reward, info = agent.result(outcome, match.broken_off)
        self._in_episode = not (match.trial_over or match.broken_off)
        return observation, reward, match.trial_over, bool(match.broken_off), info

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns which actions are allowed now, with one part after another, as sb3-contrib's MaskablePPO expects."""
        return self._spaces.actions.flat_mask(self.tick)

    def render(self) -> Frame | None:
        return self._camera.frame(self._begun())

    def close(self) -> None:
        self._end_match()
        self._opponents.release()

    def __getstate__(self) -> dict[str, Any]:
        """As with Gymnasium's own simulators, a copy has the options but not the match, and begins with `reset`."""
        return vars(self) | {"_match": None, "_camera": Camera(self.render_mode)}

    def _take_options(self, given: dict[str, Any] | None) -> dict[str, Any]:
        """Returns those that have a value. Changes nothing if one of them is wrong."""
        options = self._draws.read_options(given, ("opponent", "map", "world", "plan"))
        if options and self._address:
            raise UsageError(f"A live server has its own map and players, so reset() takes no {next(iter(options))}.")
        if options:
            draws = self._draws.replaced(options)
            if "opponent" in options:
                self._opponents.replace(options["opponent"])
            self._draws = draws
        return options

    def _end_match(self) -> None:
        if self._match:
            self._match.venue.close()
        self._match = None

    def _begun(self) -> Episodes:
        if self._match is None:
            raise ResetNeeded("There is no match yet. Call reset() first.")
        return self._match

    def _begin_match(self, plan: RunPlan) -> None:
        patience = _REJOIN_SECONDS if self._match else 0.0
        self._end_match()
        agent = Agent(NAME, plan.bot_seed, self._settings, self._spaces, self._reward, self._password)
        if self._address:
            self._match = Episodes(plan, AgentsServer(*self._address, agent, patience), [agent], plan.seed)
        else:
            players = [agent, self._opponents.new_player(self._draws.opponent, plan.opponent_seed)]
            arena = AgentsArena(open_map(plan.map, plan.seed), plan, players, shared=self._settings)
            self._match = Episodes(plan, arena, players, self._draws.world_seed)
        if self._match.broken_off:
            raise ProtocolError(f"the agent was given no body: {self._match.broken_off}")
