"""Time recall on a full memory: python -m scripts.studies.recall_speed

The events are those of membot's episodes in the arena. The longest case has every episode at the cap of 512 events,
which play does not reach; its events are repeated, and moved a little so that they differ.
"""

import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

from bot.learning.episodes import NONE, Trace
from memory import Between, EpisodicMemory, EpisodicSettings, Near
from scripts.studies.episodic import arena_episodes

CUES = 100


def longest(played: EpisodicMemory) -> EpisodicMemory:
    memory = EpisodicMemory(played.fields, absent=NONE)
    events = cycle([Trace._make(event) for episode in played.episodes() for event in played.playback(episode)])
    for episode in range(len(played)):
        for event in islice(events, memory.settings.max_length):
            memory.store(event._replace(x=event.x + episode / 10))
        memory.close()
    return memory


def microseconds(memory: EpisodicMemory) -> dict[str, float]:
    """The mean processor time of each call, at places where the bot has been."""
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
    times = {}
    for name, call in calls.items():
        start = time.process_time()
        for cue in cues:
            call(cue)
        times[name] = 1e6 * (time.process_time() - start) / len(cues)
    return times


def main() -> None:
    played = arena_episodes(EpisodicSettings().forgetting.capacity)
    for memory in played, longest(played):
        print(f"{len(memory)} episodes, {sum(len(memory.playback(each)) for each in memory.episodes()):,} events")
        for name, taken in microseconds(memory).items():
            print(f"  {name}: {taken:.0f} microseconds")


if __name__ == "__main__":
    main()
