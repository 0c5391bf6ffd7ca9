"""This module holds the Gymnasium environment, in which one agent fights a duel."""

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
    """A `DuelEnv` is a Gymnasium environment in which an agent fights a bot in the arena, or plays on a live server.

    An episode is one trial, which ends when either player dies. It is truncated if nobody dies for 600 game seconds, or
    if the opponent leaves or the connection is lost. A truncated episode ends the match.

    Args:
        opponent: The bot to play against, or a list from which each episode draws one. The default is `advancebot`.
        map: A bundled map's name or a map file, or a list to draw from. The default is `DM-Courtyard`.
        world: The name of a world, or a list to draw from. The default, `"stock"`, has the game's own figures for
            weapons and items.
        observation: What an agent observes. `"membot"` is its health, its contact with the enemy and whether it is
            armed. `"rich"` adds armour, distances and weapons. `"rays"` is the distances to the walls and the things in
            view. It may also be your own function of a `Tick`.
        observation_space: The Gymnasium space of your own function's results. Give it only with a function.
        actions: A list of the behaviours, `OwnBehaviour`s or `Decision`s to choose among, or `"motor"` to move, turn,
            jump and fire on every tick. The default is to run around, collect items, escape or engage.
        choose_weapon: Whether an action also has an index into `GUNS`. If not, the scripts' table chooses the gun.
        choose_aim: Whether an action also chooses the aim. With behaviours that part is an index into `AIMS`, and with
            motor control it is straight ahead, lock or lead.
        step_seconds: The most game seconds for which a behaviour is kept. The default is 2, and 0 asks for an action on
            every tick. Motor control takes none.
        reward: A function that gives the reward of one `Event`. A step's reward is the sum over its events. The default
            is `Event.reward`.
        settings: The skill, accuracy, leading and vision time, which the arena imposes on all players.
        server: The `HOST:PORT` of a live server to play on, in place of the arena. Give no `opponent`, `map` or `world`
            with it.
        password: That server's password.
        render_mode: `"rgb_array"` makes `render` draw the match from above.

    Attributes:
        metadata: The render modes and the frame rate, as Gymnasium expects them.
        observation_space: The space of the observations.
        action_space: The space of the actions. It is `Discrete`, or `MultiDiscrete` if an action has several parts.

    Raises:
        UsageError: An option is wrong, or does not go with another.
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
        """This is the tick from which the latest observation was made. A wrapper can make its own from it."""
        return self._begun().agents[0].last_tick

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Begin an episode, and return its first observation and info.

        With no arguments the match goes on, so the survivor keeps its health and weapons. A new match begins if another
        opponent, map or world is drawn from a list. In the middle of a trial both players respawn, and nobody wins. If
        the connection to a live server was lost, it tries to rejoin for 60 seconds.

        Args:
            seed: The source of all chance from now on. Giving one starts a new match, against a newly made opponent.
            options: Any of these keys starts a new match. `"opponent"`, `"map"` and `"world"` replace the arguments of
                those names from now on. `"plan"` is one `RunPlan` to play, such as `membot.plan_runs` gives.

        Returns:
            The observation and the info. The info has `action_mask` and, in the arena, the `map`, `world` and
            `opponent` that were drawn.

        Raises:
            UsageError: An option is unknown or wrong.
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
        """Carry out an action until the agent must choose again, or the episode ends.

        Args:
            action: A member of `action_space`.

        Returns:
            The observation, the reward, whether the trial has ended, whether the episode was truncated, and the info.
            The info has `action_mask`, the step's game `seconds` and its `outcome`, which is +1 for a trial won, -1 for
            one lost and otherwise 0. After a truncation, `truncated_because` gives the reason.

        Raises:
            UsageError: The action is not in the action space.
            ResetNeeded: No episode is under way.
        """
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
        """Return which choices are allowed now, as sb3-contrib's `MaskablePPO` expects them.

        If an action has several parts, their masks follow one another in one flat array.
        """
        return self._spaces.actions.flat_mask(self.tick)

    def render(self) -> Frame | None:
        """Return a picture of the match from above, as 512 by 512 RGB pixels, or None if there is no `render_mode`."""
        return self._camera.frame(self._begun())

    def close(self) -> None:
        """End the match, and let an opponent that was given as an object play elsewhere."""
        self._end_match()
        self._opponents.release()

    def __getstate__(self) -> dict[str, Any]:
        """Leave the match out of a copy, as Gymnasium's own simulators do. The copy must begin with `reset`."""
        return vars(self) | {"_match": None, "_camera": Camera(self.render_mode)}

    def _take_options(self, given: dict[str, Any] | None) -> dict[str, Any]:
        """Apply the options of a `reset`, and return those that are not None. If one is wrong, nothing changes."""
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
