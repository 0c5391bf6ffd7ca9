"""One agent against a bot in the arena, or against whoever is on a live server."""

from pathlib import Path
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from bot import Tick
from bot.learning.procedural import all_gains
from gamebots_client import ProtocolError
from mapdata import BUNDLED
from membot.bots.spec import BotLike, SettingsLike, as_settings
from membot.config.fields import split_address
from membot.envs.agent import Agent, Reward
from membot.envs.drawing import METADATA, Camera, Frame
from membot.envs.episodes import Episodes, draw_plan, read_options
from membot.envs.opponent import Opponent
from membot.envs.spaces import Observation, ObservationKind, Spaces
from membot.envs.worlds import AgentsArena, AgentsServer
from membot.errors import UsageError
from membot.maps.opening import open_map
from membot.matches.plan import RunPlan

NAME = "Agent"
_REJOIN_SECONDS = 60.0


class DuelEnv(gymnasium.Env[Observation, Any]):
    """An episode is a trial. `reset()` goes on with the match, and `reset(seed=...)` starts a new one.

    `reset()` in mid-trial respawns both players, and nobody wins. A truncated episode ends the match. On a live server
    a lost connection truncates it, and `reset()` tries to rejoin for 60 s. An `opponent` object keeps its memories
    between matches, and can play nowhere else until `close()`. If a chosen gun is not loaded, chance picks another.
    A pickled copy has the options, not the match.
    """

    metadata = METADATA

    def __init__(
        self,
        opponent: BotLike | None = None,
        map: str | Path | None = None,
        *,
        observation: ObservationKind = "membot",
        choose_weapon: bool = False,
        reward: Reward = all_gains,
        settings: SettingsLike = None,
        server: str | None = None,
        password: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        if server is not None and (opponent is not None or map is not None):
            raise UsageError("A live server has its own map and players. Give `server` without `opponent` or `map`.")
        try:
            self._address = None if server is None else split_address(server)
        except ValueError as error:
            raise UsageError(f"server={server!r} is not an address; {error}.") from None
        self._map = str(map or BUNDLED[0])
        self._settings, self._password, self._reward = as_settings(settings), password, reward
        self._spaces = Spaces(observation, choose_weapon)
        self.observation_space, self.action_space = self._spaces.observations, self._spaces.actions
        self.render_mode, self._camera = render_mode, Camera(render_mode)
        self._match: Episodes | None = None
        self._in_episode = False
        self._opponent = Opponent(opponent or "advancebot", self._settings)

    @property
    def tick(self) -> Tick:
        """What the latest observation was made from, for a wrapper that makes its own."""
        return self._begun().agents[0].last_tick

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins an episode. Any of the `options` starts a new match.

        `"opponent"` and `"map"` hold from now on. `"plan"` is one RunPlan, as `membot.plan_runs` gives them.
        """
        options, match = read_options(options, ("opponent", "map", "plan")), self._match
        if options and self._address:
            raise UsageError(f"A live server has its own map and players, so reset() takes no {next(iter(options))}.")
        self._take_options(options)
        super().reset(seed=seed)
        self._in_episode = False
        if not match or seed is not None or options or not match.next_episode():
            plan = options.get("plan") or draw_plan(self._map, self.np_random)
            self._end_match()
            match = self._match = self._new_match(plan, rejoin=match is not None)
            if match.broken_off:
                raise ProtocolError(f"the agent was given no body: {match.broken_off}")
        self._in_episode = True
        return self._spaces.observe(self.tick), {"action_mask": self._spaces.mask(self.tick)}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        match = self._begun()
        if not self._in_episode:
            raise ResetNeeded("The trial is over. Call reset() to go on to the next.")
        (agent,) = match.agents
        agent.take_action(*self._spaces.read(action))
        (outcome,) = match.play_step()
        observation, reward, info = self._spaces.result(agent, outcome, match.broken_off)
        self._in_episode = not (match.trial_over or match.broken_off)
        return observation, reward, match.trial_over, bool(match.broken_off), info

    def render(self) -> Frame | None:
        return self._camera.frame(self._begun())

    def close(self) -> None:
        self._end_match()
        self._opponent.release()

    def __getstate__(self) -> dict[str, Any]:
        """As with Gymnasium's own simulators, a copy has the options but not the match, and begins with `reset`."""
        return vars(self) | {"_match": None, "_camera": Camera(self.render_mode)}

    def _take_options(self, options: dict[str, Any]) -> None:
        """Changes nothing if one of them is wrong."""
        if "map" in options:
            open_map(options["map"])
        if "opponent" in options and not self._opponent.is_object(options["opponent"]):
            earlier, self._opponent = self._opponent, Opponent(options["opponent"], self._settings)
            earlier.release()
        self._map = str(options.get("map", self._map))

    def _end_match(self) -> None:
        if self._match:
            self._match.world.close()
        self._match = None

    def _begun(self) -> Episodes:
        if self._match is None:
            raise ResetNeeded("There is no match yet. Call reset() first.")
        return self._match

    def _new_match(self, plan: RunPlan, rejoin: bool) -> Episodes:
        if any(stage.against or stage.map for stage in plan.stages()):
            raise UsageError('An environment\'s plan can schedule only worlds. Give `reset` an "opponent" or a "map".')
        agent = Agent(NAME, plan.bot_seed, self._settings, self._password, reward=self._reward)
        if self._address:
            return Episodes(plan, AgentsServer(*self._address, agent, patience=_REJOIN_SECONDS * rejoin), [agent])
        players = [agent, self._opponent.new_player(plan.opponent_seed)]
        arena = AgentsArena(open_map(plan.map, plan.seed), plan, players, shared=self._settings)
        return Episodes(plan, arena, players)
