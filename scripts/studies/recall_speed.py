"""Measure how long each kind of recall takes in a full episodic memory.

    python -m scripts.studies.recall_speed

The first memory holds membot's episodes from the arena. The second is the worst case, in which every episode has the
maximum of 512 events. Play does not reach that, so its events are repeats, moved a little so that they differ.
"""

import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from timeit import repeat

from bot.learning.episodic.episodes import NONE, Trace
from memory import Between, EpisodicMemory, EpisodicSettings, Near
from scripts.studies.common import parser_for, table
from scripts.studies.episodic import arena_episodes

CUES, ROUNDS = 100, 5


def longest(played: EpisodicMemory) -> EpisodicMemory:
    """Return a memory with as many episodes as `played`, each filled with its events to the maximum length."""
    memory = EpisodicMemory(played.fields, absent=NONE)
    events = cycle([Trace._make(event) for episode in played.episodes() for event in played.playback(episode)])
    for episode in range(len(played)):
        for event in islice(events, memory.settings.max_length):
            memory.store(event._replace(x=event.x + episode / 10))
        memory.close()
    return memory


def microseconds(memory: EpisodicMemory) -> dict[str, float]:
    """Return the mean processor time of each kind of recall, in the best of several rounds.

    The cues are places where the bot has been.
    """
    events = [memory.named(memory.playback(episode)[-1]) for episode in memory.episodes()[:CUES]]
    cues = [
        {"map": event["map"], **{axis: Near(float(event[axis] or 0), 200 if axis == "z" else 400) for axis in "xyz"}}
        for event in events
    ]
    calls: dict[str, Callable[..., object]] = {
        "The last time here": memory.recall_latest,
        "The best": memory.recall,
        "All episodes": memory.recall_all,
        "The 20 nearest events": partial(memory.recall_events, 20),
        "The 20 next sightings": lambda cue: memory.recall_events(20, cue, {"distance": Between()}),
    }

    def ask(call: Callable[..., object]) -> None:
        for cue in cues:
            call(cue)

    rounds = partial(repeat, timer=time.process_time, number=1, repeat=ROUNDS)
    return {name: 1e6 * min(rounds(partial(ask, call))) / len(cues) for name, call in calls.items()}


def main() -> None:
    seed = parser_for(__doc__).parse_args().seed
    played = arena_episodes(EpisodicSettings().forgetting.capacity, seed)
    memories = played, longest(played)
    sizes = (f"{sum(len(memory.playback(each)) for each in memory.episodes()):,} events" for memory in memories)
    times = list(map(microseconds, memories))
    rows = ([name, *(f"{each[name]:,.0f}" for each in times)] for name in times[0])
    print(table([f"Microseconds, in {len(played)} episodes", *sizes], rows))
    print(f"\nSeed {seed}.")


if __name__ == "__main__":
    main()
