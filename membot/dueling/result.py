"""This module reports how a duel ended, and what a bot learned about the person whom it played."""

from dataclasses import dataclass

from bot.knowledge import Knowledge, WeaponRule, read_knowledge
from membot.bots.sources import HUMAN
from membot.matches.plan import Run
from membot.text import columns, counted, printable

_MOST_LINES = 5  # in each section


@dataclass(frozen=True)
class DuelResult:
    """A `DuelResult` is one run, seen from the side of `bot`. As text, it is what `membot duel` prints.

    Attributes:
        run: The run, with the outcome of each trial.
        bot: The label of the first side, or "human" for a person.
        against: The label of its opponent.
        stopped: Whether Ctrl-C, or leaving the debugger, ended the run early.
    """

    run: Run
    bot: str
    against: str
    stopped: bool = False

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [f"{self.score}. {self.circumstances}", self.learned]))

    @property
    def score(self) -> str:
        """Return the number of trials that each side won, as text."""
        bot, against = ("You" if label == HUMAN else printable(label) for label in (self.bot, self.against))
        return f"{bot} {self.run.outcomes.count(1)}, {against} {self.run.outcomes.count(-1)}"

    @property
    def circumstances(self) -> str:
        """Return a sentence on where and for how long the run was played, and why it ended early if it did."""
        run = self.run
        played = f"{counted(len(run.outcomes), 'trial')} in {run.game_seconds:,.0f} game seconds"
        place = f"on {printable(run.map)}, in the arena."
        if run.status != "finished":
            culprit = printable(run.culprit(self.bot, self.against)) if run.forfeited_by else "The run"
            return f"{culprit} {run.status} after {played} {place}\n{run.detail}"
        return f"{'Stopped after ' * self.stopped}{played} {place}"

    @property
    def learned(self) -> str:
        """Return an account of what the bot has learned about a person, or an empty text if no person played."""
        if HUMAN not in (self.bot, self.against) or self.run.forfeited_by:
            return ""
        knowledge = self.run.opponent_knowledge if self.bot == HUMAN else self.run.knowledge
        if not knowledge:
            return "This bot keeps no account of what it learns."
        known = read_knowledge(knowledge)
        sections = [
            *_findings(known),
            *_guns("How much your guns hurt it", known.enemy_weapons),
            *_guns("How much its guns hurt you", known.weapons),
            *_policy(known),
        ]
        if not sections:
            return "It has learned nothing about you yet. Play more trials, or give it memory=FILE to keep."
        return "\n".join(["What it has learned about you, with any opponents that its memory held before:", *sections])


def _findings(known: Knowledge) -> list[str]:
    """Return lines for what the bot has found out about its enemy, the best supported first."""
    findings = sorted((*known.findings, *known.recalled), key=lambda each: -each.evidence)
    rows = [(each.text, counted(round(each.evidence), "observation")) for each in findings if each.about == "enemy"]
    return _section("You, as its enemy", rows)


def _guns(title: str, rules: list[WeaponRule]) -> list[str]:
    """Return lines for the weapon rules that rest on the most seconds of fire."""
    rows = []
    for rule in sorted(rules, key=lambda rule: -rule.seconds):
        distances = " to ".join(dict.fromkeys(f"{end:,.0f}" for end in (rule.low, rule.high)))
        if rule.seconds >= 1:
            rows.append((f"{rule.weapon} at {distances} units: {rule.value:.0f} a second", f"{rule.seconds:,.0f} s"))
    return _section(title, rows)


def _policy(known: Knowledge) -> list[str]:
    """Return lines for what the bot chooses in the kinds of state that it has met most."""
    policy = sorted(known.policy, key=lambda case: -case.visits)
    rows = [(f"{case.then}: {case.condition}", counted(round(case.visits), "step")) for case in policy]
    return _section("What it will do", rows)


def _section(title: str, rows: list[tuple[str, str]]) -> list[str]:
    """Return a title and the first few statements, each after the amount of evidence for it."""
    shown = [(evidence, printable(statement)) for statement, evidence in rows[:_MOST_LINES]]
    return ["", title, *columns(shown, "><")] if rows else []
