"""This module lets a person work the weapons, with the two fire buttons and the weapon keys."""

from arena.equipment.loadout import Loadout
from arena.equipment.weapons import WEAPONS, Delivery, Weapon
from arena.rules import INSTANT
from arena.world.contestant import Pawn
from gamebots_client import messages as m


class WeaponControls:
    """`WeaponControls` turns a person's buttons into pulls of the trigger and changes of weapon.

    Unlike a bot, a person cannot fire while a weapon is being put away or raised.
    """

    def __init__(self) -> None:
        self.chosen: Weapon | None = None  # the weapon that is in hand, or is about to be
        self._gun: Loadout | None = None
        self._in_hand: Weapon | None = None
        self._raised_at = 0.0
        self._carried = 0
        self._firing: bool | None = None  # the state of the trigger that observers were last told of

    def choose(self, key: str) -> None:
        """Change to the weapon with this key, if it is carried and has ammunition."""
        if self._gun and key in usable(self._gun):
            self.chosen = WEAPONS[key]

    def cycle(self, direction: int) -> None:
        """Change to the next usable weapon in the catalogue's order, or to the previous one if `direction` is -1."""
        if self._gun and self.chosen:
            ready, present = usable(self._gun), self.chosen.facts.key
            keys = [key for key in WEAPONS if key in ready or key == present]
            self.choose(keys[(keys.index(present) + direction) % len(keys)])

    def is_ready(self, now: float) -> bool:
        """Return whether the chosen weapon is in hand and raised."""
        return self.chosen is self._in_hand and now >= self._raised_at - INSTANT

    def act(self, pawn: Pawn, fire: bool, alt: bool, now: float) -> None:
        """Apply the two fire buttons, and any change of weapon, for the next step."""
        gun = pawn.gun
        if gun is not self._gun:
            self._gun, self._carried, self._raised_at = gun, len(gun.carried), now
            self.chosen = self._in_hand = gun.weapon
        self._change_weapon(gun, now)
        alt = alt and gun.weapon.modes[1].delivery is not Delivery.ZOOM  # the display does the zooming
        if gun.trigger is True:
            pawn.bundles_rockets = gun.engaged and (fire or pawn.bundles_rockets)
        if not (self.is_ready(now) and (fire or alt)):
            gun.release(now)
        elif gun.trigger is None or not (fire, alt)[gun.trigger]:  # the button that was pressed first has priority
            gun.pull(not fire, now)
        self._announce(pawn)

    def _change_weapon(self, gun: Loadout, now: float) -> None:
        """Change to a better weapon that has just been found, or away from an empty one, as the game does."""
        assert self.chosen
        if gun.trigger is None:
            found = [WEAPONS[key] for key in gun.carried[self._carried :]]
            loaded = [WEAPONS[key] for key in usable(gun)]
            candidates = [self.chosen, *found] if self.chosen in loaded else loaded
            self.chosen = max(candidates, key=lambda weapon: weapon.ai_rating)
        self._carried = len(gun.carried)
        if self.chosen is not gun.next_weapon:
            gun.change(gun.id_of(self.chosen), now)
        if gun.weapon is not self._in_hand:
            self._in_hand, self._raised_at = gun.weapon, now + gun.weapon.bring_up

    def _announce(self, pawn: Pawn) -> None:
        before, self._firing = self._firing, pawn.gun.trigger
        if before is not self._firing:
            if before is not None:
                pawn.player.announce(m.StoppedShooting(before))
            if self._firing is not None:
                pawn.player.announce(m.StartedShooting(self._firing))


def usable(gun: Loadout) -> list[str]:
    """Return the keys of the carried weapons that can fire."""
    return [key for key in gun.carried if WEAPONS[key].facts.melee or any(map(gun.ammo.get, WEAPONS[key].pools))]
