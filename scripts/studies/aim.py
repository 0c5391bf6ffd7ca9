"""Measure what leading a target is worth, against scripts that leave the aim to the server.

    python -m scripts.studies.aim [--runs 48] [--floors FILE...]

To lead is to fire at where the enemy will be. Marksman does so, and so does a variant of the collector. In each row, a
run is one match of 25 trials on the standard maps, and runs come in pairs with the sides swapped. With a delay, every
command of both sides reaches the arena that much later, as it would reach a distant server. `--floors` adds a row that
is played on those map files.

Marksman leaves little to chance, so against itself the two runs of a pair would always cancel. That row therefore has a
new seed for each run, and scores the side that joins first.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from arena import STEP, Arena
from bot import Bot, Collector, Decision, Marksman, Player, Settings, Tick, Veteran
from mapdata import STANDARD_MAPS, load_map
from membot.comparison.analysis.statistics import estimate, verdicts
from membot.matches.plan import RunPlan, plan_runs
from scripts.studies.common import parser_for, table

TRIALS = 25


class LeadingCollector(Collector):
    """This bot plays as the collector does, except that it leads its shots."""

    def decide(self, tick: Tick) -> Decision:
        return super().decide(tick)._replace(aim="lead")


class Match(NamedTuple):
    """A `Match` describes one row of the table: two bots, and the conditions under which they play."""

    bot: type[Bot]
    opponent: type[Bot]
    delay: float = 0.0  # in game seconds
    vision_time: float = 0.25
    floors: Sequence[str] = ()

    def plans(self, runs: int, seed: int) -> list[RunPlan]:
        """Return the plans of the row's runs. A bot that plays itself gets only the first run of each pair."""
        every = 2 if self.bot is self.opponent else 1
        return plan_runs(every * runs, self.floors or STANDARD_MAPS, seed, trials=TRIALS)[::every]


MATCHES = (
    Match(Marksman, Veteran),
    Match(Marksman, Veteran, delay=0.1),
    Match(Marksman, Veteran, vision_time=0.5),
    Match(Marksman, Marksman),
    Match(LeadingCollector, Collector),
)
NAMES = {
    Marksman: "`marksman`",
    Veteran: "`veteran`",
    Collector: "`collector`",
    LeadingCollector: "`collector`, leading",
}


class Delayed:
    """A `Delayed` connects a player to the arena so that its commands arrive some `seconds` late."""

    def __init__(self, player: Player, seconds: float) -> None:
        self._player = player
        self._under_way: deque[list[str]] = deque([] for _ in range(round(seconds / STEP)))

    def __call__(self, lines: list[str]) -> list[str]:
        self._under_way.append(self._player.receive(lines))
        return self._under_way.popleft()


def score(match: Match, plan: RunPlan) -> int:
    """Play one run, and return the bot's kills minus its deaths."""
    arena, settings = Arena(load_map(plan.map, plan.seed), plan.seed), Settings(vision_time=match.vision_time)
    players = Player(match.bot(plan.bot_seed, settings), "a"), Player(match.opponent(plan.opponent_seed, settings), "b")
    for player in plan.in_join_order(players):
        arena.attach(Delayed(player, match.delay))
    outcomes = players[0].outcomes
    while len(outcomes) < plan.trials:
        if arena.time > plan.stall_seconds * (len(outcomes) + 1):
            raise SystemExit(f"The run with seed {plan.seed} on {plan.map} stalled.")
        arena.step()
    return sum(outcomes[: plan.trials])


def main() -> None:
    parser = parser_for(__doc__, runs=48)
    parser.add_argument("--floors", nargs="+", default=(), metavar="FILE")
    options = parser.parse_args()
    matches = [*MATCHES, *([Match(Marksman, Veteran, floors=options.floors)] if options.floors else [])]
    estimates = [
        estimate([score(match, plan) for plan in match.plans(options.runs, options.seed)], TRIALS) for match in matches
    ]
    rows = [
        [
            NAMES[match.bot],
            NAMES[match.opponent],
            f"{len(match.floors)} real floors" if match.floors else "standard",
            f"{1000 * match.delay:.0f} ms",
            f"{match.vision_time} s",
            found,
            verdict,
        ]
        for match, found, verdict in zip(matches, estimates, verdicts(estimates), strict=True)
    ]
    print(table(["Bot", "Against", "Maps", "Delay", "Vision time", f"Score in {TRIALS} trials", "Verdict"], rows))
    print(f"\n{options.runs} runs for each row, with 95% intervals. Seed {options.seed}.")


if __name__ == "__main__":
    main()
