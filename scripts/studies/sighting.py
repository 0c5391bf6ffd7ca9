"""Follow one sighting of the enemy through membot++'s memories, as the example of docs/learning.md.

    python -m scripts.studies.sighting [--seed N]

membot++ plays a short run against AdvanceBot from empty memories. The example is the first sighting that shows every
step: the bot hit the enemy at once, it later chose that gun within the range of the rule that it had learned, and it
later recalled that very sighting. If a run has no such sighting, the next seed is tried.
"""

import math
import tempfile
import textwrap
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path
from typing import Any, NamedTuple

import membot
from bot import Decision, Event, MemBotPlusPlus, Tick
from gamebots_client import Recording
from scripts.studies.common import finished, parser_for, table

MAP, TRIALS, SEEDS_TRIED = "DM-Courtyard", 6, 20
STORED_FIELDS = ("x", "y", "health", "distance", "gun", "gun_damage", "taken", "outcome")

Rule = dict[str, Any]
Choice = tuple[Tick, Decision]


class LoggingBot(MemBotPlusPlus):
    """This bot plays as membot++ does, and keeps its decisions, its events, and its gun rules after each episode."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.choices: list[Choice] = []
        self.events: list[list[Event]] = [[]]
        self.rules: list[list[Rule]] = []

    def decide(self, tick: Tick) -> Decision:
        decision = super().decide(tick)
        self.choices.append((tick, decision))
        return decision

    def learn(self, event: Event) -> None:
        super().learn(event)
        self.events[-1].append(event)
        if event.ends_episode:
            self.events.append([])
            self.rules.append(self.knowledge()["weapons"])


class Example(NamedTuple):
    """An `Example` is one sighting, with what the bot stored and learned of it, and two decisions that used it."""

    event: Event
    episode: int
    position: int
    stored: list[dict[str, Any]]
    rules_before: list[Rule]
    rules_after: list[Rule]
    gun_choice: Choice
    recall: Choice


def examples(bot: LoggingBot) -> Iterator[Example]:
    """Yield each sighting of a run that shows every step."""
    memory = bot.episodes.memory
    for index, episode in enumerate(memory.episodes()):
        events = bot.events[index]
        later = [(tick, decision) for tick, decision in bot.choices if tick.time > events[-1].before.time]
        for position, event in enumerate(events):
            came_into_view = position and event.before.enemy and not events[position - 1].before.enemy
            if not (came_into_view and event.gun and event.gun_damage):
                continue
            label = event.gun.label + ", led" * (event.aim == "lead")
            before = [rule for rule in bot.rules[index - 1] if rule["weapon"] == label] if index else []
            after = [rule for rule in bot.rules[index] if rule["weapon"] == label]
            changed = [rule for rule in after if rule not in before and _covers(rule, event.gun_distance)]
            gun_choices = [each for each in later if changed and _repeats(each, event, changed[0])]
            recalls = [each for each in later if each[1].why.episode_time == (0, event.before.time)]
            if gun_choices and recalls:
                stored = [memory.named(each) for each in memory.playback(episode)]
                yield Example(event, episode, position, stored, before, after, gun_choices[0], recalls[0])


def _covers(rule: Rule, distance: float | None) -> bool:
    return distance is not None and bool(rule["low"] <= distance <= rule["high"])


def _repeats(choice: Choice, event: Event, rule: Rule) -> bool:
    """Say whether memory chose the event's gun and aim again, at a distance that the rule covers."""
    tick, decision = choice
    same = (decision.gun, decision.aim, decision.why.gun_reason) == (event.gun, event.aim, "memory")
    return same and _covers(rule, tick.distance)


def sighting_line(recording: Path, time: float) -> str:
    """Return the line in which the server reported the enemy, in the batch of that game time."""
    lines = (entry.value for entry in Recording(recording) if entry.kind == "<")

    def is_earlier(line: str) -> bool:
        return not (line.startswith("BEG {Time ") and math.isclose(float(line[len("BEG {Time ") : -1]), time))

    return str(next(line for line in dropwhile(is_earlier, lines) if line.startswith("PLR ")))


def describe(example: Example, line: str) -> list[str]:
    """Return the example as paragraphs of Markdown."""
    event, position, stored = example.event, example.position, example.stored
    (gun_tick, gun_choice), (recall_tick, recall) = example.gun_choice, example.recall
    assert event.gun
    gun = f'{event.gun.label} with the aim `"{event.aim}"`'
    shown = sorted({position - 1, position, min(position + 1, len(stored) - 1), len(stored) - 1})
    rows = [[f"**{n + 1}**" if n == position else n + 1, *(_cell(stored[n][f]) for f in STORED_FIELDS)] for n in shown]
    rules = [
        [when, f"{rule['low']:.0f} to {rule['high']:.0f}", rule["value"], rule["seconds"]]
        for when, rules in (("Before the episode", example.rules_before), ("After the episode", example.rules_after))
        for rule in sorted(rules, key=lambda rule: rule["low"])
    ]
    return [
        f"**The sighting.** At {event.before.time:.2f} s the enemy came into view. The server said so in one line:",
        "\n".join(["```text", *textwrap.wrap(line, 80), "```"]),
        f"In the tick that was made from that batch, `distance` was {event.before.distance:.0f} and `health` was "
        f"{event.before.health}.",
        f"**The event.** In the next {event.seconds:.2f} s the bot fired the {gun}. The event said that it had dealt "
        f"{event.dealt} damage, and lost {event.taken} health.",
        f"**The episode.** That was event {position + 1} of the {len(stored)} in episode {example.episode}. Here are "
        "some of its stored fields, with those of its neighbours and of the episode's last event:",
        table(["Event", *(f"`{field}`" for field in STORED_FIELDS)], rows),
        f"**The rule.** The episode was played back to semantic memory. These were its rules for the {gun}"
        f"{'' if example.rules_before else ', for which it had none before'}:",
        table(["When", "IF the distance is", "THEN the damage a second is", "Seconds of fire seen"], rules),
        f"**A decision by the rule.** At {gun_tick.time:.2f} s, in a later episode, the enemy was in sight at a "
        f"distance of {gun_tick.distance:.0f}. Semantic memory scored the loaded guns as below, with their exploration "
        f"bonuses, and the bot chose the {gun}.",
        table(["Gun", "Score"], gun_choice.why.ranking),
        "Procedural memory and the item planner chose the behaviour, and the viewer showed this reason for it:",
        _quote(gun_choice.why.rule),
        f"**A decision by recall.** At {recall_tick.time:.2f} s the enemy was hidden. The sighting above was the best "
        "match in episodic memory, and the bot gave this reason:",
        _quote(recall.why.rule),
    ]


def _cell(value: object) -> str:
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _quote(reason: str) -> str:
    return "\n>\n".join(f"> {line}" for line in reason.splitlines())


def report(first_seed: int) -> str:
    """Return the first example in the runs with seeds from `first_seed` on."""
    for seed in range(first_seed, first_seed + SEEDS_TRIED):
        with tempfile.TemporaryDirectory() as folder:
            bot, recording = LoggingBot(seed), Path(folder) / "run.rec"
            finished(membot.play_duel(bot, "advancebot", membot.RunPlan(MAP, seed, trials=TRIALS), record=recording))
            if example := next(examples(bot), None):
                paragraphs = describe(example, sighting_line(recording, example.event.before.time))
                return "\n\n".join([*paragraphs, f"The opponent was AdvanceBot, on {MAP}, with seed {seed}."])
    raise SystemExit(f"None of {SEEDS_TRIED} runs had a sighting that shows every step. Try another --seed.")


if __name__ == "__main__":
    print(report(parser_for(__doc__).parse_args().seed))
