"""One match, cut into episodes at each death and into steps at each decision."""

import numpy as np

from gamebots_client import ProtocolError
from membot.envs.seat import Seat
from membot.envs.worlds import World
from membot.matches.plan import RunPlan, plan_runs


class Episodes:
    def __init__(self, world: World, stall_seconds: float) -> None:
        self.world = world
        self.seats = [player for player in world.players if isinstance(player, Seat)]
        self.trial_over = False
        self.broken_off = ""  # why the match cannot go on
        self._stall_seconds = stall_seconds
        self._began = world.time
        self._counted = [0] * len(self.seats)  # the outcomes of each seat's earlier episodes

    def begin_trial(self) -> None:
        """Plays until every seat has a tick to decide on. A trial that is under way just goes on."""
        if self.trial_over:
            self._began = self.world.time
        self.trial_over = False
        while not self.broken_off and not all(seat.alive for seat in self.seats):
            self._advance()

    def play_step(self) -> list[int]:
        """Plays until a seat must decide, or the trial is over. Returns each seat's outcome, 0 until then."""
        seats = self.seats
        while not self.broken_off:
            self._advance()
            if all(len(seat.outcomes) == counted for seat, counted in zip(seats, self._counted, strict=True)):
                if any(seat.waiting for seat in seats):
                    break
            elif all(seat.rewarded == len(seat.outcomes) for seat in seats):
                self.trial_over = True
                break
        outcomes = [sum(seat.outcomes[counted:]) for seat, counted in zip(seats, self._counted, strict=True)]
        self._counted = [len(seat.outcomes) for seat in seats]
        return outcomes

    def _advance(self) -> None:
        for seat in self.seats:
            if seat.waiting:  # between trials, while the other has yet to respawn or to hear of its kill
                seat.carry_on()
        try:
            self.world.advance()
        except ProtocolError as error:
            self.broken_off = str(error)
        if self.world.time - self._began >= self._stall_seconds:
            self.broken_off = f"nobody died for {self._stall_seconds:g} s"


def draw_plan(map_name: str, rng: np.random.Generator) -> RunPlan:
    """A match with seeds and a side drawn by chance."""
    return plan_runs(2, [map_name], int(rng.integers(2**31)))[int(rng.integers(2))]
