"""This module checks what `decide` returns, and converts its numbers, NumPy's included, to plain Python values."""

import math
from collections.abc import Callable, Sequence, Sized
from typing import Any, get_args

from bot.base import BotError
from bot.decision import Aim, AimName, AnyBehaviour, Behaviour, Decision, Why
from bot.gun import Gun, gun_of
from bot.senses.items import KnownItem
from gamebots_client import Command, Vec

Answer = AnyBehaviour | Decision | Sequence[Command]


class AnswerChecker:
    """An `AnswerChecker` validates the answers of one bot, and names that bot in its error messages."""

    def __init__(self, bot_name: str) -> None:
        self._bot_name = bot_name
        self._last = Decision(Behaviour.RUN_AROUND)

    def check(self, answer: object) -> Decision | list[Command]:
        """Return the answer as a `Decision` of plain values or as a list of commands, or raise `BotError`."""
        if isinstance(answer, Decision):
            if not _same(answer, self._last):  # most decisions repeat the previous one
                self._last = self._convert(answer)
            return self._last
        if isinstance(answer, AnyBehaviour):
            return self.check(Decision(answer))
        if isinstance(answer, list | tuple) and all(isinstance(order, Command) for order in answer):
            return list(answer)
        raise BotError(
            f"{self._bot_name}.decide must return a Behaviour, a Decision or a list of commands, not {answer!r}"
        )

    def _convert(self, given: Decision) -> Decision:
        return Decision._make(
            [
                value if value is checked else self._field(name, value)
                for name, value, checked in zip(Decision._fields, given, self._last, strict=True)
            ]
        )

    def _field(self, name: str, value: object) -> object:
        convert, expected = _FIELDS[name]
        try:
            return convert(value)
        except (TypeError, ValueError):
            raise BotError(
                f"{self._bot_name}.decide returned a Decision whose {name} is {value!r}; it must be {expected}"
            ) from None


def _same(answer: Decision, last: Decision) -> bool:
    try:
        return answer[0] is last[0] and answer == last
    except ValueError:  # a field is a NumPy array, whose comparison has no single truth value
        return False


def _aim(aim: Any) -> Aim:
    if aim is None:
        return "lock"
    if not isinstance(aim, str):
        x, y, z = map(_finite, aim)
        return x, y, z
    names: tuple[AimName, ...] = get_args(AimName)
    return names[names.index(aim)]


def _behaviour(behaviour: Any) -> AnyBehaviour:
    return behaviour if isinstance(behaviour, AnyBehaviour) else Behaviour(behaviour)


def _commands(orders: Any) -> tuple[Command, ...]:
    orders = (orders,) if isinstance(orders, Command) else tuple(orders or ())
    if orders and not all(isinstance(order, Command) for order in orders):
        raise TypeError
    return tuple(orders)


def _dodge(dodge: Any) -> Vec | bool:
    return (_location(dodge) or False) if isinstance(dodge, Sized) else bool(dodge)


def _gun(gun: Any) -> Gun | None:
    if gun is None:
        return None
    weapon, alt = Gun(gun) if isinstance(gun, str) else gun
    return gun_of(str(weapon), bool(alt))


def _why(why: Any) -> Why:
    rule, value, exploring, ranking, gun_reason, episode, expects, timers, episode_time = (
        why if isinstance(why, Why) else Why(why or "")
    )
    value = None if value is None or not math.isfinite(value) else float(value)  # JSON has no NaN or infinity
    ranking = tuple([(str(label), float(worth)) for label, worth in ranking if math.isfinite(worth)])
    episode = None if episode is None else int(episode)
    timers = tuple(
        [(str(label), (_finite(x), _finite(y), _finite(z)), _finite(due)) for label, (x, y, z), due in timers]
    )
    if episode_time is not None:
        matches_ago, game_time = episode_time
        episode_time = int(matches_ago), _finite(game_time)
    expects = _location(expects)
    return Why(str(rule), value, bool(exploring), ranking, str(gun_reason), episode, expects, timers, episode_time)


def _finite(number: Any) -> float:
    if not math.isfinite(number):
        raise ValueError
    return float(number)


def _distance(distance: Any) -> float | None:
    return None if distance is None else _finite(distance)


def _item(item: Any) -> KnownItem | None:
    if item is None or isinstance(item, KnownItem):
        return item
    raise TypeError


def _location(location: Any) -> Vec | None:
    if location is None:
        return None
    x, y, z = map(_finite, location)
    return x, y, z


_FIELDS: dict[str, tuple[Callable[[Any], object], str]] = {
    "behaviour": (_behaviour, "a Behaviour, a FlagBehaviour or an OwnBehaviour"),
    "gun": (_gun, "a Gun, such as one of tick.guns"),
    "why": (_why, 'a Why, such as Why("it has the range")'),
    "distance": (_distance, "a number"),
    "item": (_item, "one of tick.items.known.values()"),
    "goal": (_location, "a location (x, y, z)"),
    "also": (_commands, "a list of gamebots_client.commands"),
    "dodge": (_dodge, "True, False or a direction (x, y, z)"),
    "face": (_location, "a location (x, y, z)"),
    "aim": (_aim, '"lock", "lead", "hold" or a location (x, y, z)'),
}
