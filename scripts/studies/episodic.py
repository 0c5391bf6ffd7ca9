"""Measure how often episodic memory retrieves the right episode from a partial or noisy cue.

    python -m scripts.studies.episodic [--episodes 200]

The episodes come from membot's matches against AdvanceBot, on the standard maps in turn. A cue is a fifth of an
episode's events in a row, from its start, middle or end. Only the episode that the cue came from counts as right. The
figure in brackets also accepts another episode that holds the very same events, since no cue can tell the two apart.
Noise is measured against a field's range, which is that of its stored values.

The second table stores the same episodes at each `event_vigilance`, and cues with jittered events from their middles.
"""

import random
import time
from collections.abc import Callable
from itertools import count, cycle

from bot.builtin.paper import MemBot
from bot.learning.episodic.episodes import NONE
from mapdata import STANDARD_MAPS
from membot.matches.duel import play_duel
from membot.matches.plan import RunPlan
from memory import (
    CommonSubsequence,
    EpisodicMemory,
    EpisodicSettings,
    Event,
    Forgetting,
    GradedSubsequence,
    SequenceCode,
)
from memory.retrieval import Retrieval
from scripts.studies.common import finished, parser_for, positive, table

TRIALS = 25
METHODS: dict[str, Retrieval] = {
    "By degree (default)": GradedSubsequence(),
    "Equal events only": CommonSubsequence(),
    "Paper": SequenceCode(),
}
VIGILANCES = 1.0, 0.99, 0.95, 0.9, 0.8
PLACES = {"Start": 0.0, "Middle": 0.5, "End": 1.0}


def arena_episodes(wanted: int, first_seed: int) -> EpisodicMemory:
    """Return one memory that holds the first `wanted` episodes of runs with seeds from `first_seed` on."""
    memory = None
    for seed, name in zip(count(first_seed), cycle(STANDARD_MAPS)):
        bot = MemBot(seed)
        plan = RunPlan(name, seed, side=seed % 2, opponent_seed=1000 + seed, trials=TRIALS)
        finished(play_duel(bot, "advancebot", plan))
        own = bot.episodes.memory
        if memory is None:
            memory = EpisodicMemory(own.fields, EpisodicSettings(forgetting=Forgetting(wanted)), absent=NONE)
        for episode in own.episodes():
            for event in own.playback(episode):
                memory.store(event)
            memory.close()
            if len(memory) == wanted:
                return memory
    raise AssertionError("the seeds never run out")


def fifth(events: list[Event], place: float) -> list[Event]:
    """Return a fifth of the events in a row. `place` runs from 0 for the first fifth to 1 for the last."""
    length = max(1, round(len(events) / 5))
    start = round(place * (len(events) - length))
    return events[start : start + length]


class Noise:
    """A `Noise` object corrupts the events of a cue. `pool` supplies the fields' ranges and the replacement events."""

    def __init__(self, memory: EpisodicMemory, pool: list[Event], seed: int) -> None:
        self._pool, self._rng = pool, random.Random(seed)
        self._ranges = [(min(column), max(column)) for column in zip(*pool, strict=True)]
        self._absent = [NONE if field.optional else None for field in memory.fields]

    def kinds(self) -> dict[str, Callable[[Event], Event]]:
        """Return each way to corrupt an event, by its title in the table."""
        return {
            "Exact": lambda event: event,
            "Every value jittered by up to 1% of its range": self.jittered,
            "A tenth of the values replaced": self._values_replaced,
            "A fifth of the events replaced": self._replaced,
        }

    def jittered(self, event: Event) -> Event:
        """Return the event with each value moved by up to 1% of its range. An absent value stays absent."""
        return tuple(
            value if value == absent else value + self._rng.uniform(-0.01, 0.01) * (high - low)
            for value, absent, (low, high) in zip(event, self._absent, self._ranges, strict=True)
        )

    def _values_replaced(self, event: Event) -> Event:
        rng = self._rng
        return tuple(
            rng.uniform(*ends) if rng.random() < 0.1 else value for value, ends in zip(event, self._ranges, strict=True)
        )

    def _replaced(self, event: Event) -> Event:
        return self._rng.choice(self._pool) if self._rng.random() < 0.2 else event


def holds(events: list[Event], run: list[Event]) -> bool:
    """Return whether the events of `run` occur one after another among `events`."""
    return any(events[start : start + len(run)] == run for start in range(len(events)))


def report(memory: EpisodicMemory, seed: int) -> None:
    """Print the percentage of right retrievals for each kind of noise, method and place of the cue."""
    episodes = {episode: memory.playback(episode) for episode in memory.episodes()}
    everything = [event for events in episodes.values() for event in events]
    lengths = sorted(map(len, episodes.values()))
    print(
        f"{len(episodes)} episodes, {len(everything):,} events, {len(memory.state()['events']):,} distinct; "
        f"length {lengths[0]} to {lengths[-1]}, median {lengths[len(lengths) // 2]}\n"
    )
    rows = []
    for kind, spoil in Noise(memory, everything, seed).kinds().items():
        runs = [{episode: fifth(events, place) for episode, events in episodes.items()} for place in PLACES.values()]
        cues = [{episode: list(map(spoil, run)) for episode, run in each.items()} for each in runs]
        for name, method in METHODS.items():
            cells = []
            for true, spoiled in zip(runs, cues, strict=True):
                right = alike = 0
                for episode, cue in spoiled.items():
                    if found := memory.retrieve(cue, method):
                        right += found.episode == episode
                        alike += holds(episodes[found.episode], true[episode])
                cells.append(f"{100 * right / len(true):.1f} ({100 * alike / len(true):.1f})")
            rows.append([kind, name, *cells])
    print(table(["Cue", "Retrieval", *PLACES], rows))


def by_vigilance(played: EpisodicMemory, seed: int) -> None:
    """Print the number of categories, the time to store an event and the right retrievals at each event vigilance."""
    episodes = [played.playback(episode) for episode in played.episodes()]
    everything = [event for events in episodes for event in events]
    spoil = Noise(played, everything, seed).jittered
    cues = [list(map(spoil, fifth(events, 0.5))) for events in episodes]
    rows = []
    for vigilance in VIGILANCES:
        settings = EpisodicSettings(forgetting=Forgetting(len(episodes)), event_vigilance=vigilance)
        memory, numbers, start = EpisodicMemory(played.fields, settings, absent=NONE), [], time.process_time()
        for events in episodes:
            for event in events:
                memory.store(event)
            numbers.append(memory.close())
        microseconds = 1e6 * (time.process_time() - start) / len(everything)
        cells = []
        for method in METHODS.values():
            found = [memory.retrieve(cue, method) for cue in cues]
            right = sum(bool(each and each.episode == number) for each, number in zip(found, numbers, strict=True))
            cells.append(f"{100 * right / len(cues):.1f}")
        rows.append([f"{vigilance:g}", f"{len(memory.categories().lowest):,}", f"{microseconds:.0f}", *cells])
    print(f"\n{table(['Event vigilance', 'Categories', 'Microseconds an event', *METHODS], rows)}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--episodes", type=positive, default=200)
    parser.add_argument(
        "--plain", action="store_true", help="Name the fields, but declare no scales and no value for absence."
    )
    arguments = parser.parse_args()
    memory = arena_episodes(arguments.episodes, arguments.seed)
    report(EpisodicMemory.from_state(memory.state()) if arguments.plain else memory, arguments.seed)
    by_vigilance(memory, arguments.seed)
    print(f"\nSeed {arguments.seed}.")


if __name__ == "__main__":
    main()
