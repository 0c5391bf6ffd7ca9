"""Measure retrieval among episodes from arena matches: python scripts/measure_episodic.py [--episodes 200]

MemBot plays AdvanceBot on the bundled maps in turn. A cue is a run of a fifth of an episode's events. Noise replaces a
fifth of the cue's events with events drawn from all episodes. Only the episode that the cue came from counts as right.
"""

import argparse
import random
import time
from collections.abc import Callable
from itertools import count, cycle

from bot.learners import MemBot
from mapdata import BUNDLED
from membot.duel import play_duel
from membot.runs import RunPlan
from memory import CommonSubsequence, EpisodicMemory, EpisodicSettings, Event, Forgetting, SequenceCode

TRIALS = 25
METHODS: dict[str, CommonSubsequence | SequenceCode] = {
    "Common subsequence (default)": CommonSubsequence(),
    "Paper: continuous, vigilance 0.9, tau 0.005": SequenceCode(),
    "Paper: continuous, vigilance 0.9, tau 0.05": SequenceCode(tau=0.05),
    "Sequence code, whole cue, no vigilance, tau 0.005": SequenceCode(vigilance=0, continuous=False),
}
PLACES = {"start": 0.0, "middle": 0.5, "end": 1.0}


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


def cue_from(events: list[Event], place: float, noise: Callable[[], Event] | None, rng: random.Random) -> list[Event]:
    length = max(1, round(len(events) / 5))
    start = round(place * (len(events) - length))
    cue = events[start : start + length]
    if noise:
        share = length / 5  # rounded up or down by chance, so that short cues get their fifth of noise too
        for index in rng.sample(range(length), int(share + rng.random())):
            cue[index] = noise()
    return cue


def report(memory: EpisodicMemory) -> None:
    episodes = {episode: memory.playback(episode) for episode in memory.episodes()}
    everything = [event for events in episodes.values() for event in events]
    lengths = sorted(map(len, episodes.values()))
    print(
        f"{len(episodes)} episodes, {len(everything):,} events, {len(memory.events):,} distinct; "
        f"length {lengths[0]} to {lengths[-1]}, median {lengths[len(lengths) // 2]}\n"
    )
    rng = random.Random(0)
    columns = {
        f"{name}{label}": {each: cue_from(events, place, noise, rng) for each, events in episodes.items()}
        for label, noise in (("", None), (", noisy", lambda: rng.choice(everything)))
        for name, place in PLACES.items()
    }
    print("| Retrieval |", " | ".join(name.capitalize() for name in columns), "| ms a query |")
    print("|---" * (len(columns) + 2) + "|")
    for name, method in METHODS.items():
        started, cells = time.process_time(), []
        for cues in columns.values():
            answers = {episode: memory.retrieve(cue, method) for episode, cue in cues.items()}
            right = sum(found is not None and found.episode == episode for episode, found in answers.items())
            cells.append(f"{100 * right / len(cues):.1f}")
        milliseconds = 1000 * (time.process_time() - started) / (len(columns) * len(episodes))
        print(f"| {name} |", " | ".join(cells), f"| {milliseconds:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure retrieval among episodes from arena matches.")
    parser.add_argument("--episodes", type=int, default=200)
    report(arena_episodes(parser.parse_args().episodes))


if __name__ == "__main__":
    main()
