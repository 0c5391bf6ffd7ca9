"""Procedural memory learns to cross a minefield, which is the usual test task for TD-FALCON.

    python examples/minefield.py [--learner NAME] [--seed N]

A vehicle on a 16 x 16 field has 30 steps to reach a target past 10 mines, which are laid anew for each trial. It has
five sonars, and senses the direction of the target. It is rewarded only when it reaches the target, and is punished if
it hits a mine or gets stuck in a corner.
"""

import argparse
import math
import random
from collections.abc import Iterator

from memory import FalconSettings, ReplayFalcon, ReplaySettings, TDFalcon, one_hot

SIDE, MINES, STEPS = 16, 10, 30
HEADINGS = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]  # clockwise from north
TURNS = [-2, -1, 0, 1, 2]  # the actions, in eighths of a circle; each ends with a step forward
STATE_SIZE = 2 * len(TURNS) + len(HEADINGS)

Learner = TDFalcon | ReplayFalcon
LEARNERS: dict[str, FalconSettings | ReplaySettings] = {
    "default": FalconSettings(),
    "paper": FalconSettings.paper(),
    "replay": ReplaySettings(),
}


class Minefield:
    """A `Minefield` holds the vehicle, the target and the mines of one trial."""

    def __init__(self, rng: random.Random) -> None:
        cells = [divmod(cell, SIDE) for cell in rng.sample(range(SIDE * SIDE), MINES + 2)]
        self.place, self.target, *mines = cells
        self.mines = set(mines)
        self.heading = self._bearing()

    def sense(self) -> list[float]:
        """Return the sonars (1 / distance to a mine or wall), their complements, and the target's relative bearing."""
        sonars = []
        for turn in TURNS:
            distance = 1
            while self._inside(cell := self.ahead(turn, distance)) and cell not in self.mines:
                distance += 1
            sonars.append(1 / distance)
        return [*sonars, *(1 - sonar for sonar in sonars), *one_hot((self._bearing() - self.heading) % 8, 8)]

    def allowed(self) -> list[int]:
        """Return the actions that keep the vehicle on the field, including any that drive onto a mine."""
        return [action for action, turn in enumerate(TURNS) if self._inside(self.ahead(turn))]

    def move(self, action: int) -> None:
        self.place = self.ahead(TURNS[action])
        self.heading = (self.heading + TURNS[action]) % 8

    def ahead(self, turn: int, distance: int = 1) -> tuple[int, int]:
        dx, dy = HEADINGS[(self.heading + turn) % 8]
        return self.place[0] + dx * distance, self.place[1] + dy * distance

    def _bearing(self) -> int:
        return round(math.atan2(self.target[0] - self.place[0], self.target[1] - self.place[1]) * 4 / math.pi) % 8

    @staticmethod
    def _inside(cell: tuple[int, int]) -> bool:
        return 0 <= cell[0] < SIDE and 0 <= cell[1] < SIDE


def run_trial(falcon: Learner, rng: random.Random) -> bool:
    """Cross one field, learning at each step, and return whether the vehicle reached the target."""
    field = Minefield(rng)
    punishment = -1.0
    if isinstance(falcon, TDFalcon):
        punishment = max(falcon.settings.value_range[0], punishment)  # the paper's values cannot go below 0
    state, allowed = field.sense(), field.allowed()
    for _ in range(STEPS):
        action = falcon.choose(state, rng, allowed).action
        field.move(action)
        allowed = field.allowed()  # none is left to a vehicle that has driven into a corner
        if field.place == field.target or field.place in field.mines or not allowed:
            falcon.learn(state, action, 1.0 if field.place == field.target else punishment, None)
            break
        next_state = field.sense()
        falcon.learn(state, action, 0.0, next_state, allowed=allowed)
        state = next_state
    falcon.end_trial()
    return field.place == field.target


def make_learner(settings: FalconSettings | ReplaySettings) -> Learner:
    """Return an empty learner. Its complement coding is off, since `Minefield.sense` adds the complements itself."""
    if isinstance(settings, ReplaySettings):
        return ReplayFalcon(STATE_SIZE, len(TURNS), settings, complement=False)
    return TDFalcon(STATE_SIZE, len(TURNS), settings, complement=False)


def train(falcon: Learner, seed: int, blocks: int = 4, trials: int = 500) -> Iterator[float]:
    """Train a learner, and yield the percentage of successes in each block of trials."""
    rng = random.Random(seed)
    for _ in range(blocks):
        yield 100 * sum(run_trial(falcon, rng) for _ in range(trials)) / trials


def main() -> None:
    parser = argparse.ArgumentParser(description="Procedural memory learns to cross a minefield.")
    parser.add_argument("--learner", choices=LEARNERS, default="default")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    falcon = make_learner(LEARNERS[arguments.learner])
    for success in train(falcon, arguments.seed):
        print(f"up to trial {falcon.trials:4}: {success:5.1f}% of the last 500 reached the target, {len(falcon)} rules")


if __name__ == "__main__":
    main()
