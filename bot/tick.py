"""This module defines `Tick`, which a bot decides on, and `Event`, which it learns from."""

import math
from collections.abc import Sequence

from msgspec import Struct

from bot.decision import AnyBehaviour
from bot.drawing import NO_DRAWING, Drawing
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
    """A `Tick` is what the bot knows at one moment, and is the argument of `Bot.decide`.

    There is one for each batch of messages from the server, which by default is four a second. Times are in game
    seconds. Distances are in Unreal units, of which a running player covers 440 a second. A location is `(x, y, z)`,
    with z upwards.

    A tick keeps its values, so you may store it. The exceptions are `navigator`, `sight`, `items` and the `KnownItem`
    in `item`, which are shared between ticks and always up to date.

    Attributes:
        time: The game time.
        map: The name of the map.
        location: The location of the centre of the bot's body.
        health: The bot's health points. A life starts with 100, and pickups can raise it to 199.
        armour: The bot's armour points, from 0 to 150.
        amplified: Whether a damage amplifier is doubling the bot's damage.
        hurt: Whether the bot has taken damage in the last second.
        weapon: The key of the weapon in hand, such as `"minigun"`, or None if it is not known.
        guns: Every weapon and fire mode that the bot carries and has ammunition for. The shield gun is listed only when
            there is nothing else, so this is never empty.
        armed: Whether the bot has ammunition for a weapon that it picked up, as opposed to a starting weapon.
        enemy: The enemy in sight that the body aims at, or None. Of several, it is the nearest, with a preference for
            the present target.
        last_enemy: The living enemy that was most recently seen, heard or reported by a team-mate, as it was then, or
            None. While an enemy is in sight, this is `enemy`.
        distance: The distance to `enemy`, or None if no enemy is in sight.
        unseen_for: The seconds since an enemy that is still alive was last in sight. It is 0 while one is in sight, and
            infinite if no living enemy has been seen in the bot's present life.
        item: The useful item with the shortest path that may be there now, or None. Useful items are weapons that the
            bot lacks, ammunition that it is short of, armour, and health when it has under 100.
        behaviour: The behaviour that was in force until this tick. It is None at the start of a life, and if the bot
            drove the body with its own commands.
        batch: The server's own messages about this moment, such as SLF and PLR.
        items: All the items on the map, and what the bot has observed of each.
        navigator: The navigator, which measures paths and makes movement commands.
        inventory: The weapons and ammunition that the bot carries at this tick.
        messages: The other messages that have come since the last decision, such as hits, pickups and chat, up to
            20,000. Of the messages in `batch`, only those about flags are repeated here. UPD lines are left out.
        enemies: All the enemies in sight.
        sight: The tester of lines of sight, which says whether two locations can see each other.
        since_contact: The seconds since an enemy was last in sight or died, or infinity if neither has happened. Unlike
            `unseen_for`, it is not reset by the bot's own death.
        enemy_died: Whether the moment from which `since_contact` counts was an enemy's death.
        team: The bot's team and the scores, or None outside a team game.
        flags: The two flags, or None outside capture the flag.
        draw: The drawing with which `decide` can put lines, points and text on the viewer's map.
    """

    time: float
    map: str
    location: Vec
    health: int
    armour: int
    amplified: bool
    hurt: bool
    weapon: str | None
    guns: tuple[Gun, ...]
    armed: bool
    enemy: Enemy | None
    last_enemy: Enemy | None
    distance: float | None
    unseen_for: float
    item: KnownItem | None
    behaviour: AnyBehaviour | None
    batch: Batch
    items: Items
    navigator: Navigator
    inventory: Inventory
    messages: Sequence[Message]
    enemies: Sequence[Enemy]
    sight: Sight
    since_contact: float = math.inf
    enemy_died: bool = False
    team: Team | None = None
    flags: Flags | None = None
    draw: Drawing = NO_DRAWING

    @property
    def players(self) -> list[m.Player]:
        """Return the server's message about each player in sight, team-mates included."""
        return [player for player in self.batch.players if player.location and not player.spectator]

    @property
    def threats(self) -> list[Threat]:
        """Return the other players' projectiles that will pass within 500 units within 3 seconds, soonest first."""
        batch = self.batch
        return threats_to(batch.me, batch.projectiles, self.navigator.gravity) if batch.projectiles and batch.me else []

    @property
    def sounds(self) -> list[Sound]:
        """Return the sounds that the bot hears at this tick, apart from those of its own body and gun."""
        return sounds_in(self.batch, self.batch.me) if self.batch.me else []

    @property
    def threatened(self) -> bool:
        """Return whether an enemy is in sight or the bot has been hurt in the last second."""
        return self.enemy is not None or self.hurt

    @property
    def loaded(self) -> bool:
        """Return whether the bot has ammunition for any weapon other than the shield gun."""
        return self.guns != (SHIELD_GUN,)


class Event(Struct):
    """An `Event` is what happened from one tick to the next, and is the argument of `Bot.learn`.

    In the terms of reinforcement learning it is one transition: `before` is the state, `behaviour` and `gun` are the
    action, `reward` is the reward and `after` is the next state. Damage, health and armour are in the game's points.

    If one of the bot's shots kills an enemy after the bot's own death, that kill is a second event with the same
    `before`.

    Attributes:
        before: The tick at which the event began.
        after: The tick at which it ended, or None if the bot died or the connection ended.
        behaviour: The behaviour in force. It is None if the bot drove the body with its own commands, or had not
            decided yet.
        seconds: The length of the event in game seconds, at most 2. It is taken to be 0.125 when `after` is None.
        gun: The gun that the bot fired most recently, in this event or an earlier one. It is None before the first
            shot.
        gun_distance: The distance to the enemy, in Unreal units, when `gun` was last in use with an enemy in sight.
        firing: Whether `gun` was in use against an enemy in sight during the event. The pauses between shots count as
            use.
        gun_damage: The part of `dealt` that was done by `gun`, and not by an earlier projectile of another gun.
        dealt: The damage that the bot did to enemies.
        taken: The health that the bot lost.
        enemy_gun_damage: The part of `taken` that was done by the weapon that `before.last_enemy` held.
        absorbed: The armour that the bot lost.
        healed: The health that the bot gained.
        picked_up: The items that the bot picked up.
        kills: The number of enemies that the bot killed. In a duel, any death of the enemy counts.
        died: Whether the bot died.
        captures: The flag captures of the bot's team minus those of the other team, as the scores have shown them since
            the last event.
        trials: The number of trials that have ended since the last event. It includes any that ended while the bot was
            dead.
        aim: The aim with which `gun` was last fired: `"lock"`, `"lead"` or `"location"`.
    """

    before: Tick
    after: Tick | None
    behaviour: AnyBehaviour | None
    seconds: float
    gun: Gun | None
    gun_distance: float
    firing: bool
    gun_damage: int
    dealt: int
    taken: int
    enemy_gun_damage: int
    absorbed: int
    healed: int
    picked_up: tuple[KnownItem, ...]
    kills: int
    died: bool
    captures: int = 0
    trials: int = 0
    aim: str = "lock"

    @property
    def outcome(self) -> int:
        """Return the bot's kills in this event, minus 1 if it died. `Observer.outcomes` has its team's results."""
        return self.kills - self.died

    @property
    def ends_trial(self) -> bool:
        """Return whether a trial has ended, by any player's death or, in capture the flag, by a capture."""
        return self.trials > 0

    @property
    def ends_episode(self) -> bool:
        """Return whether the bot has killed or died. In a duel, that also ends a trial."""
        return self.died or self.kills > 0

    @property
    def new_weapon(self) -> bool:
        """Return whether the bot picked up something that gave it a gun that it could not fire before."""
        return bool(self.picked_up) and len((self.after or self.before).guns) > len(self.before.guns)

    @property
    def reward(self) -> float:
        """Return the standard reward for this event, which is the sum of these terms.

        - A kill or a capture by the bot's team gives +1. The bot's death or a capture by the other team gives -1.
        - Each point of damage dealt, or of health or armour gained, gives +0.01. Each point of health or armour lost
          gives -0.01.
        - A new weapon gives +0.3, whichever weapon it is.
        """
        points = self.dealt - self.taken + self.healed + (self.after or self.before).armour - self.before.armour
        return self.outcome + self.captures + points / FULL_HEALTH + NEW_WEAPON_REWARD * self.new_weapon
