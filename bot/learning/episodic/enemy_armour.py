"""This module estimates how much of the bot's damage the enemy's armour has stopped."""

from bot.body.ballistics import BALLISTICS
from bot.gun import Gun
from bot.tick import Event
from gamebots_client import messages as m
from mapdata.catalogue import mode_by_damage_type

AMPLIFIED = 2  # the factor of the enemy's amplifier, which cannot be seen
_SHARES_THROUGH = (0.0, 0.25, 0.5)  # of a hit, by the kind and the amount of armour


class EnemyArmour:
    """An `EnemyArmour` compares each of the bot's hits with the size that such a hit has on a bare body.

    The server reports only the damage that got through armour, which may be all, half, a quarter or none. A losing bot
    meets more armour than a winning one, so without this it would blame whichever gun it held while it was losing.
    The full size comes from hits alone: it is at least that of any hit of the bot's, about that of a killing blow, and
    from half to all of one that the bot has taken. A hit that is no such share of it is left as reported, since the gun
    may have become weaker. So is a splash, which has no fixed size.
    """

    def __init__(self) -> None:
        self._full: dict[tuple[str, bool], float] = {}  # by damage type, and by whether the bot was amplified

    def stopped(self, event: Event) -> float:
        """Return the damage of `event.gun` that armour stopped in an event. It must be given each event in turn."""
        if event.after is None or not event.after.messages:
            return 0.0
        me, amplified, stopped, last = event.after.batch.me, event.before.amplified, 0.0, None
        for message in event.after.messages:
            if type(message) is m.Hit and not (me and message.id == me.bot_id):
                if (weapon := _weapon_with_fixed_hits(message.damage_type)) is not None:
                    key, last = (message.damage_type, amplified), message
                    self._full[key] = full = max(self._full.get(key, 0), message.damage)
                    if event.gun and event.gun.weapon == weapon and _met_armour(message.damage, full):
                        stopped += full - message.damage
            elif type(message) is m.Damaged and event.taken and _weapon_with_fixed_hits(message.damage_type):
                size, key = message.damage * (1 + event.absorbed / event.taken), (message.damage_type, False)
                if size:
                    self._full[key] = min(max(self._full.get(key, size), size / AMPLIFIED), size)
        if event.kills and last and last.damage:
            self._full[last.damage_type, amplified] = last.damage
        return stopped


def _met_armour(size: int, full: float) -> bool:
    """Return whether a hit is a share of the `full` size that armour lets through. The server rounds it down."""
    return any(share * full - 1.5 < size <= share * full + 0.5 for share in _SHARES_THROUGH)


def _weapon_with_fixed_hits(damage_type: str) -> str | None:
    """Return the weapon that deals a type of damage, if all such hits are of about one size."""
    source = mode_by_damage_type(damage_type)
    ballistics = source and BALLISTICS.get(Gun(source[0].key, source[1]))
    return source[0].key if source and ballistics and not (ballistics.splash or ballistics.arc_speed) else None
