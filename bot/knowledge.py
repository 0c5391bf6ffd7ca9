"""This module has typed records for what a bot has learned.

`Bot.knowledge` returns them as JSON data. `as_data` writes that form, and `read_knowledge` reads it.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec


class Rule(msgspec.Struct, frozen=True):
    """A `Rule` is a learned estimate of the reward for one behaviour in some states.

    Attributes:
        condition: The states to which the rule applies, in words. Its JSON key is `if`.
        then: The label of the behaviour.
        value: The expected reward.
        visits: The number of steps that the rule was learned from.
    """

    condition: str = msgspec.field(name="if")
    then: str
    value: float = 0.0
    visits: int | float = 1


class WeaponRule(msgspec.Struct, frozen=True):
    """A `WeaponRule` says how much damage a gun does over a range of distances.

    Attributes:
        weapon: The label of the gun.
        low: The shortest distance of the range, in Unreal units.
        high: The longest distance of the range, in Unreal units.
        value: The damage per second.
        seconds: The seconds of fire that the figure was measured over.
    """

    weapon: str
    low: int | float
    high: int | float
    value: float
    seconds: float = 1.0


class EpisodeSummary(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    """An `EpisodeSummary` describes one stored episode.

    Attributes:
        episode: The number under which the episode can be played back.
        events: The number of events in it.
        seconds: Its length in game seconds.
        outcome: +1 if it ended in a kill, and -1 if it ended in the bot's death.
        summary: What happened, in words.
    """

    episode: int | None = None
    events: int
    seconds: float | None = None
    outcome: int | None = None
    summary: str = ""


class Change(msgspec.Struct, frozen=True):
    """A `Change` records that the bot found its world to have changed.

    Attributes:
        trial: The number of trials that had ended when the change was detected.
        what: What changed, in words.
    """

    trial: int
    what: str = ""


class Policy(msgspec.Struct, frozen=True):
    """A `Policy` entry says what the bot does in some states when it is not exploring.

    Attributes:
        condition: The states, in words. Its JSON key is `if`.
        then: The label of the behaviour that the bot chooses there.
        visits: The number of steps that the bot has spent in those states, whatever it did in them.
    """

    condition: str = msgspec.field(name="if")
    then: str
    visits: int | float = 1


class Finding(msgspec.Struct, frozen=True):
    """A `Finding` is one thing that the bot has found out, as a sentence.

    Attributes:
        about: The topic, such as `"items"` or `"enemy"`.
        text: The sentence.
        evidence: The number of observations behind it.
    """

    about: str
    text: str
    evidence: int | float = 1


class ItemFact(msgspec.Struct, frozen=True):
    """An `ItemFact` holds what the bot has measured about one kind of pickup.

    Attributes:
        item: The key of the pickup, such as `health_pack`.
        amount: The points that it adds, or None if that is not known.
        return_seconds: The seconds after which it comes back once taken, or None if that is not known.
    """

    item: str
    amount: float | None = None
    return_seconds: float | None = None


Entries = Mapping[str, Sequence[ItemFact | Policy | Finding | Rule | WeaponRule | EpisodeSummary | Change | str]]
"""Entries are the records of some sections of `Knowledge`, by the section's name."""


class Knowledge(msgspec.Struct):
    """A `Knowledge` record holds what a bot's `knowledge()` returned, with one list of records for each section.

    `Bot.knowledge` explains the sections. `unread` holds the entries that did not have the expected form, by section
    and as the bot gave them.
    """

    rules: list[Rule] = []
    weapons: list[WeaponRule] = []
    episodes: list[EpisodeSummary] = []
    changes: list[Change] = []
    facts: list[str] = []
    policy: list[Policy] = []
    findings: list[Finding] = []
    recalled: list[Finding] = []
    items: list[ItemFact] = []
    enemy_weapons: list[WeaponRule] = []
    unread: dict[str, list[object]] = {}


_SECTIONS = {"rules": Rule, "weapons": WeaponRule, "episodes": EpisodeSummary, "changes": Change, "facts": str}
_SECTIONS |= {"policy": Policy, "findings": Finding, "recalled": Finding, "items": ItemFact}
_SECTIONS |= {"enemy_weapons": WeaponRule}


def as_data(entries: Entries) -> dict[str, Any]:
    """Convert records to the JSON data that `Bot.knowledge` returns."""
    return {section: msgspec.to_builtins(list(records)) for section, records in entries.items()}


def read_knowledge(given: object) -> Knowledge:
    """Convert what a bot's `knowledge()` returned to records. Malformed entries go to `unread`, and never raise."""
    knowledge = Knowledge()
    for section, kind in _SECTIONS.items():
        entries = given.get(section) if isinstance(given, Mapping) else None
        if entries is None:
            continue
        for entry in entries if isinstance(entries, list | tuple) else [entries]:
            if (record := _record(entry, kind)) is None:
                knowledge.unread.setdefault(section, []).append(entry)
            else:
                getattr(knowledge, section).append(record)
    return knowledge


def _record(entry: object, kind: type) -> object:
    try:
        record: object = msgspec.convert(msgspec.to_builtins(entry, enc_hook=plain), kind, strict=False)
        values = msgspec.structs.astuple(record) if isinstance(record, msgspec.Struct) else ()
        return record if all(math.isfinite(each) for each in values if isinstance(each, int | float)) else None
    except (msgspec.ValidationError, TypeError, ValueError, OverflowError, RecursionError):
        return None


def plain(value: Any) -> object:
    """Convert a value that JSON cannot hold: NumPy's values become Python's, and anything else becomes text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
