"""One agent against a bot in the arena, or against whoever is on a live server."""

from pathlib import Path
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from bot import Player, Settings, Tick
from gamebots_client import ProtocolError
from mapdata import BUNDLED, load_map
from membot.bots.naming import BotLike, find_bot, make_bot, player_name
from membot.config.schema import split_address
from membot.envs.drawing import METADATA, Camera, Frame
from membot.envs.episodes import Episodes, draw_plan
from membot.envs.seat import Seat
from membot.envs.spaces import Observation, ObservationKind, Spaces
from membot.envs.worlds import Live, Lockstep, World
from membot.errors import UsageError
from membot.matches.plan import RunPlan

NAME = "Agent"
_REJOIN_SECONDS = 60.0


class DuelEnv(gymnasium.Env[Observation, Any]):
    """An episode is a trial. `reset()` goes on with the match, and `reset(seed=...)` starts a new one."""

    metadata = METADATA

    def __init__(
        self,
        opponent: BotLike | None = None,
        map: str | Path | None = None,
        *,
        observation: ObservationKind = "membot",
        choose_weapon: bool = False,
        settings: Settings | None = None,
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
        opponent = opponent or "advancebot"
        self._opponent = find_bot(opponent) if isinstance(opponent, str) else opponent
        self._map = str(map or BUNDLED[0])
        self._settings, self._password = settings or Settings(), password
        self._spaces = Spaces(observation, choose_weapon)
        self.observation_space, self.action_space = self._spaces.observations, self._spaces.actions
        self.render_mode, self._camera = render_mode, Camera(render_mode)
        self._match: Episodes | None = None
        self._in_episode = False

    @property
    def tick(self) -> Tick:
        """What the latest observation was made from, for a wrapper that makes its own."""
        return self._begun().seats[0].tick

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`options={"plan": RunPlan(...)}` starts that very match, as `membot.plan_runs` gives them to `compare`."""
        super().reset(seed=seed)
        plan, match = (options or {}).get("plan"), self._match
        if plan and self._address:
            raise UsageError("A plan sets the arena's map and seed, so it cannot be played on a live server.")
        self._in_episode = False
        if match and seed is None and not plan:
            match.begin_trial()
        if not match or seed is not None or plan or match.broken_off:
            plan = plan or draw_plan(self._map, self.np_random)
            self.close()
            match = self._match = Episodes(self._world(plan, rejoin=match is not None), plan.stall_seconds)
            match.begin_trial()
            if match.broken_off:
                raise ProtocolError(f"the agent was given no body: {match.broken_off}")
        self._in_episode = True
        return self._spaces.observe(self.tick), {"action_mask": self._spaces.mask(self.tick)}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        match = self._begun()
        if not self._in_episode:
            raise ResetNeeded("The trial is over. Call reset() to go on to the next.")
        (seat,) = match.seats
        seat.answer(*self._spaces.read(action))
        (outcome,) = match.play_step()
        observation, reward, info = self._spaces.result(seat, outcome, match.broken_off)
        self._in_episode = not (match.trial_over or match.broken_off)
        return observation, reward, match.trial_over, bool(match.broken_off), info

    def render(self) -> Frame | None:
        return self._camera.frame(self._begun().world)

    def close(self) -> None:
        if self._match:
            self._match.world.close()
        self._match = None

    def _begun(self) -> Episodes:
        if self._match is None:
            raise ResetNeeded("There is no match yet. Call reset() first.")
        return self._match

    def _world(self, plan: RunPlan, rejoin: bool) -> World:
        seat = Seat(NAME, plan.bot_seed, self._settings, self._password)
        if self._address:
            return Live(*self._address, seat, patience=_REJOIN_SECONDS * rejoin)
        opponent = make_bot(self._opponent, seed=plan.opponent_seed, settings=self._settings)
        return Lockstep(load_map(plan.map, plan.seed), plan, seat, Player(opponent, player_name(self._opponent)))
