"""What a bot has learned, as typed records. `Bot.knowledge` gives them as JSON data, which `read_knowledge` reads."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec


class Rule(msgspec.Struct, frozen=True):
    """IF `condition` THEN a behaviour, with the reward expected and the steps that it was learned from."""

    condition: str = msgspec.field(name="if")
    then: str
    value: float = 0.0
    visits: int | float = 1


class WeaponRule(msgspec.Struct, frozen=True):
    """A gun's damage a second from distance `low` to `high`, and the seconds of fire behind that figure."""

    weapon: str
    low: int | float
    high: int | float
    value: float
    seconds: float = 1.0


class EpisodeSummary(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    """One stored episode, with the number under which it can be played back."""

    episode: int | None = None
    events: int
    seconds: float | None = None
    outcome: int | None = None
    summary: str = ""


class Change(msgspec.Struct, frozen=True):
    """A change in the world, detected when `trial` trials had ended."""

    trial: int
    what: str = ""


class Policy(msgspec.Struct, frozen=True):
    """What the bot does in some states when it is not exploring, and the steps that this was learned from."""

    condition: str = msgspec.field(name="if")
    then: str
    visits: int | float = 1


class Finding(msgspec.Struct, frozen=True):
    """A sentence `about` something, such as "items" or "enemy", and the number of observations behind it."""

    about: str
    text: str
    evidence: int | float = 1


class ItemFact(msgspec.Struct, frozen=True):
    """The points that a kind of pickup adds, and the seconds after which it returns; None where that is not known."""

    item: str  # the pickup's key
    amount: float | None = None
    return_seconds: float | None = None


Entries = Mapping[str, Sequence[ItemFact | Policy | Finding | Rule | WeaponRule | EpisodeSummary | Change | str]]
"""Some of the sections of `Knowledge`, by name."""


class Knowledge(msgspec.Struct):
    """All that could be read. `unread` has the other entries of each section, as the bot gave them."""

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
    """Records in the form that `Bot.knowledge` returns."""
    return {section: msgspec.to_builtins(list(records)) for section, records in entries.items()}


def read_knowledge(given: object) -> Knowledge:
    """Whatever a bot's `knowledge()` returned, as records. Never raises: what does not fit is passed over."""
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
    """A value that JSON lacks, as one that it has: NumPy's numbers as Python's, and anything else as text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
