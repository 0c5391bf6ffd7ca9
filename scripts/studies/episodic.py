"""Measure retrieval among episodes from arena matches: python -m scripts.studies.episodic [--episodes 200]

MemBot plays AdvanceBot on the bundled maps in turn. A cue is a run of a fifth of an episode's events. Noise replaces a
fifth of the cue's events with events drawn from all episodes. Only the episode that the cue came from counts as right.
The figure in brackets also accepts an episode that holds the very same run of events, which no cue can tell from it.
"""

import argparse
import random
from itertools import count, cycle

from bot.builtin.paper import MemBot
from mapdata import BUNDLED
from membot.matches.duel import play_duel
from membot.matches.plan import RunPlan
from memory import CommonSubsequence, EpisodicMemory, EpisodicSettings, Event, Forgetting, SequenceCode

TRIALS = 25
METHODS: dict[str, CommonSubsequence | SequenceCode] = {
    "Common subsequence (default)": CommonSubsequence(),
    "Paper: continuous, vigilance 0.9, tau 0.005": SequenceCode(),
    "Paper: continuous, vigilance 0.9, tau 0.05": SequenceCode(tau=0.05),
    "Sequence code, whole cue, no vigilance, tau 0.005": SequenceCode(vigilance=0, continuous=False),
}
PLACES = {"Start": 0.0, "Middle": 0.5, "End": 1.0}


def arena_episodes(wanted: int) -> EpisodicMemory:
    """One memory with the first `wanted` episodes of runs with seeds 1, 2, ..."""
    memory = None
    for seed, name in zip(count(1), cycle(BUNDLED)):
        bot = MemBot(seed)
        run = play_duel(bot, "advancebot", RunPlan(name, seed, side=seed % 2, opponent_seed=1000 + seed, trials=TRIALS))
        if run.status == "crashed":
            raise RuntimeError(run.detail)
        own = bot.episodes.memory
        if memory is None:
            memory = EpisodicMemory(own.events.fields, EpisodicSettings(forgetting=Forgetting(wanted)))
        for episode in own.episodes():
            for event in own.playback(episode):
                memory.store(event)
            memory.close()
            if len(memory) == wanted:
                return memory
    raise AssertionError("the seeds never run out")


def fifth(events: list[Event], place: float) -> list[Event]:
    length = max(1, round(len(events) / 5))
    start = round(place * (len(events) - length))
    return events[start : start + length]


def noisy(cue: list[Event], pool: list[Event], rng: random.Random) -> list[Event]:
    how_many = int(len(cue) / 5 + rng.random())  # rounded by chance, so that short cues get their fifth of noise too
    replaced = rng.sample(range(len(cue)), how_many)
    return [rng.choice(pool) if index in replaced else event for index, event in enumerate(cue)]


def holds(events: list[Event], run: list[Event]) -> bool:
    return any(events[start : start + len(run)] == run for start in range(len(events)))


def report(memory: EpisodicMemory) -> None:
    episodes = {episode: memory.playback(episode) for episode in memory.episodes()}
    everything = [event for events in episodes.values() for event in events]
    lengths = sorted(map(len, episodes.values()))
    print(
        f"{len(episodes)} episodes, {len(everything):,} events, {len(memory.events):,} distinct; "
        f"length {lengths[0]} to {lengths[-1]}, median {lengths[len(lengths) // 2]}\n"
    )
    rng = random.Random(0)
    columns = {}  # for each episode: the run of its events, and the cue made from that
    for name, place in PLACES.items():
        runs = {episode: fifth(events, place) for episode, events in episodes.items()}
        columns[name] = {episode: (run, run) for episode, run in runs.items()}
        columns[f"{name}, noisy"] = {episode: (run, noisy(run, everything, rng)) for episode, run in runs.items()}
    print("| Retrieval |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for name, method in METHODS.items():
        cells = []
        for cues in columns.values():
            right = alike = 0
            for episode, (run, cue) in cues.items():
                if found := memory.retrieve(cue, method):
                    right += found.episode == episode
                    alike += holds(episodes[found.episode], run)
            cells.append(f"{100 * right / len(cues):.1f} ({100 * alike / len(cues):.1f})")
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure retrieval among episodes from arena matches.")
    parser.add_argument("--episodes", type=int, default=200)
    report(arena_episodes(parser.parse_args().episodes))


if __name__ == "__main__":
    main()
