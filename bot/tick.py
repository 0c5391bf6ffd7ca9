"""The typed view of one moment that a bot decides on, and the event that it learns from."""

import math
from collections.abc import Sequence

from msgspec import Struct

from bot.decision import AnyBehaviour
from bot.drawing import UNSEEN, Drawing
from bot.gun import SHIELD_GUN, Gun
from bot.navigation import Navigator
from bot.senses.enemies import Enemy
from bot.senses.flags import Flags
from bot.senses.inventory import Inventory
from bot.senses.items import Items, KnownItem
from bot.senses.sight import Sight
from bot.senses.sounds import Sound, sounds_in
from bot.senses.team import Team
from bot.senses.threats import Threat, threats_to
from gamebots_client import Batch, Message, Vec
from gamebots_client import messages as m

FULL_HEALTH = 100
NEW_WEAPON_REWARD = 0.3


class Tick(Struct):
    """What working memory holds after one batch. Times are in game seconds, distances in Unreal units.

    A tick stays as it was, but for `navigator`, `sight` and `items`, which are always up to date.
    """

    time: float
    map: str
    location: Vec
    health: int
    armour: int
    amplified: bool
    hurt: bool  # in the last second
    weapon: str | None  # the key of the one in hand
    guns: tuple[Gun, ...]  # every loaded weapon and fire mode; the shield gun only if there is nothing else
    armed: bool  # a picked-up weapon is loaded
    enemy: Enemy | None  # the one in sight that the body aims at
    last_enemy: Enemy | None  # the living one most lately seen, heard or reported by a mate, as it was then
    distance: float | None  # to `enemy`
    unseen_for: float  # since a living enemy was last in sight
    item: KnownItem | None  # the nearest useful one that may be there
    behaviour: AnyBehaviour | None  # the one in force until now
    batch: Batch
    items: Items
    navigator: Navigator
    inventory: Inventory  # as it was at this tick
    messages: Sequence[Message]  # all since the last tick, with `batch`'s flags, but not its rest or UPD
    enemies: Sequence[Enemy]  # all in sight
    sight: Sight
    since_contact: float = math.inf  # since an enemy was last in sight or died; our own death does not reset it
    enemy_died: bool = False  # that moment was its death
    team: Team | None = None  # in a team game
    flags: Flags | None = None  # in capture the flag
    draw: Drawing = UNSEEN  # puts lines, points and text on the viewer's map, from `decide`

    @property
    def players(self) -> list[m.Player]:
        """Every player in sight, team-mates too."""
        return [player for player in self.batch.players if player.location and not player.spectator]

    @property
    def threats(self) -> list[Threat]:
        """The projectiles that will pass near, the soonest first."""
        batch = self.batch
        return threats_to(batch.me, batch.projectiles, self.navigator.gravity) if batch.projectiles and batch.me else []

    @property
    def sounds(self) -> list[Sound]:
        return sounds_in(self.batch, self.batch.me) if self.batch.me else []

    @property
    def threatened(self) -> bool:
        return self.enemy is not None or self.hurt

    @property
    def loaded(self) -> bool:
        return self.guns != (SHIELD_GUN,)


class Event(Struct):
    """What happened from one tick to the next: location and state (`before`), behaviour, weapon and reward."""

    before: Tick
    after: Tick | None  # None if the bot died or the connection ended
    behaviour: AnyBehaviour | None  # None if the bot drove the body itself
    seconds: float
    gun: Gun | None  # the one last fired
    gun_distance: float  # to the enemy when it was
    firing: bool  # it was in use against an enemy in sight during these seconds
    gun_damage: int  # the part of `dealt` that it did
    dealt: int
    taken: int  # health lost
    enemy_gun_damage: int  # the part of `taken` done by the weapon that `before.last_enemy` held
    absorbed: int  # armour lost
    healed: int
    picked_up: tuple[KnownItem, ...]
    kills: int
    died: bool
    captures: int = 0  # the team's less the other team's, as the scores have told since the last event
    trials: int = 0  # how many have ended since the last event, which may have been before the bot's death
    aim: str = "lock"  # with which `gun` was last fired: "lock", "lead" or "location"

    @property
    def outcome(self) -> int:
        """Of the bot's own fights. `Observer.outcomes` has those of its team."""
        return self.kills - self.died

    @property
    def ends_trial(self) -> bool:
        """Whether a trial has ended: by anyone's death, or in capture the flag by either team's capture."""
        return self.trials > 0

    @property
    def ends_episode(self) -> bool:
        """Whether the bot has killed or died. In a duel, that ends a trial too."""
        return self.died or self.kills > 0

    @property
    def new_weapon(self) -> bool:
        """Whether what it picked up gave it a gun that it lacked."""
        return bool(self.picked_up) and len((self.after or self.before).guns) > len(self.before.guns)

    @property
    def reward(self) -> float:
        """One for a kill or a capture, minus one for a death or the other team's capture, a hundredth for each point
        of damage, health or armour, and a little for a new weapon, whichever it is.
        """
        points = self.dealt - self.taken + self.healed + (self.after or self.before).armour - self.before.armour
        return self.outcome + self.captures + points / FULL_HEALTH + NEW_WEAPON_REWARD * self.new_weapon
