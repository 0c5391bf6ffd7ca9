"""Working memory holds what the bot knows now. It turns each batch from the server into one tick and one event."""

import math

from msgspec import Struct

from bot.decision import AnyBehaviour
from bot.gun import SHIELD_GUN, Gun, gun_of
from bot.navigation import Navigator
from bot.senses.arsenal import Arsenal
from bot.senses.enemies import Enemies
from bot.senses.inventory import Inventory, InventoryTracker
from bot.senses.items import Items, KnownItem, is_useful
from bot.senses.sight import RAY_ID, Line, Sight
from bot.senses.team import TEAM_NUMBERS, TeamTracker
from bot.tick import FULL_HEALTH, Event, Tick
from gamebots_client import Batch, Export, Message
from gamebots_client import messages as m
from mapdata.catalogue import mode_by_damage_type

HURT_SECONDS = 1.0
_BETWEEN_SHOTS = 1.0  # SLF says Shooting False while a released weapon reloads; it is still in use
_BETWEEN_LED_SHOTS = 1.5  # the body releases a slow gun after each led shot, so the pause can be this long
_LONGEST_EVENT = 2.0  # seconds; a longer gap is a pause of the game, or time spent dead
_LAST_EVENT = 0.125  # seconds; DIE has no time, and on average it comes half way to the next batch
_FLAK_SHELL = Gun("flak_cannon", alt=True)  # it bursts into chunks that have the primary mode's damage type
_MOST_MESSAGES = 20_000  # between two batches
_ITEM_REVIEW_SECONDS = 1.0
# the path to the present item is multiplied by this, so that the choice does not flip back and forth
_KEEP_ITEM_AT = 0.7


class _Tally(Struct):
    """A `_Tally` collects what has happened since the last tick."""

    hits: list[m.Hit] = []
    picked_up: list[KnownItem] = []
    wounds: list[tuple[str, int]] = []  # damage type and amount; self-damage cancels out
    unreported_damage: int = 0
    taken: int = 0
    kills: int = 0
    died: bool = False


class WorkingMemory:
    """A `WorkingMemory` holds what one connection has told the bot, and builds its ticks and events.

    Args:
        export: The description of the map and the game that the server sent in its handshake.
        sight_lines: The lines of sight that have been tested on this map so far. New answers are added to it.
    """

    def __init__(self, export: Export, sight_lines: dict[Line, bool]) -> None:
        self.map = export.game.level
        self.navigator = Navigator(export)
        self.sight = Sight(self.navigator, sight_lines)
        self.arsenal = Arsenal(export.item_classes)
        self.inventory = InventoryTracker(self.arsenal)
        self.items = Items(export, self.arsenal, self.navigator)
        self.enemies = Enemies(export, self.arsenal)
        self.side = TeamTracker(export.game, self.enemies)
        self.behaviour: AnyBehaviour | None = None  # the caller sets this when it acts on a tick
        self.aim = "lock"  # the name of the aim in force, which the caller sets too
        self.tick: Tick | None = None  # None while dead
        self._time = 0.0
        self._tally = _Tally()
        self._last_alive: tuple[Tick, AnyBehaviour | None] | None = None
        self._messages: list[Message] = []
        self._contact_at, self._enemy_died = -math.inf, False
        self._restarting = False
        self._captures = self._trials = 0  # those not yet reported in an event
        self._hurt_at = self._fired_at = self._item_review = -math.inf
        self._gun: Gun | None = None
        self._gun_aim = "lock"
        self._gun_distance = 0.0
        self._item: KnownItem | None = None

    def notice(self, message: Message) -> int:
        """Process a message that is not part of a batch.

        Return +1 if it wins the bot a fight, -1 if the bot died, or 0.
        """
        tally = self._tally
        if type(message) is m.FastTraceResult and message.id == RAY_ID:
            self.sight.notice(message)
            return 0
        if len(self._messages) < _MOST_MESSAGES:
            self._messages.append(message)
        if type(message) is m.AutoTraceRay:  # a batch may bring dozens, and only the bot reads them
            return 0
        self.navigator.notice(message)
        match message:  # the most frequent kinds come first
            case m.TeamChat():
                self.side.hear(message)
            case m.Hit() if self.enemies.is_enemy(message.id):
                tally.hits.append(message)
                self.enemies.wound(message.id, message.damage)
            case m.Hit() if message.id == self.enemies.me:  # self-damage, which the DAM before it also reported
                tally.wounds.append((message.damage_type, -message.damage))
            case m.Damaged() if message.damage or not self.side.playing:  # a team-mate's shot does no damage
                tally.taken += message.damage
                tally.wounds.append((message.damage_type, message.damage))
                self._hurt_at = math.inf  # `observe` replaces this by the time of the next batch
            case m.Killed():
                self._trials += not (self._restarting or self.side.for_flags or message.id == self.enemies.me)
                return self._notice_kill(message)
            case m.Died() if not self._restarting:
                tally.died = True
                self._trials += not self.side.for_flags
                return -1
            case m.Spawned():
                self.inventory = InventoryTracker(self.arsenal)
                self.enemies.lose_sight()
                self.side.forget_life(self.enemies.me)
                self.behaviour = self._item = None
                self._hurt_at = self._fired_at = self._item_review = -math.inf
            case m.InventoryAdded():
                self.inventory.add(message)
            case m.PickedUp():
                self.inventory.pick_up(message, self.arsenal.pickup(message.type))
                if item := self.items.take(message, self._time):
                    tally.picked_up.append(item)
                self._item_review = -math.inf
            case m.WeaponChanged():
                if message.id not in self.inventory.ids.values():  # the AIN message that announces the weapon was lost
                    self.inventory.add(m.InventoryAdded(message.id, message.type))
                self.inventory.count(message.id, message.primary_ammo, message.secondary_ammo)
            case m.WeaponPutAway():
                self.inventory.count(message.id, message.primary_ammo, message.secondary_ammo)
            case m.Initialised():
                self.enemies.me = message.bot_id
            case m.Joined():
                self.enemies.join(message.id)
            case m.Left():
                self.enemies.leave(message.id)
                self.side.forget_life(message.id)
            case m.GameInfo():
                self.items.weapon_stay = message.weapon_stay
            case m.GameRestart():
                self._restarting = bool(message.started)
        return 0

    def team_outcome(self, message: Message) -> int:
        """Return +1 if the message is a death that wins the bot's team a trial, -1 if it loses one, or else 0."""
        if self._restarting or self.side.for_flags:
            return 0
        if type(message) is m.Killed:  # a victim of unknown team is assumed to be the killer's enemy
            return -self.enemies.side_of(message.id) or self.enemies.side_of(message.killer)
        return -(type(message) is m.Died)

    def _notice_kill(self, kill: m.Killed) -> int:
        enemies, tally = self.enemies, self._tally
        enemies.mark_as_playing(kill.id)
        if kill.killer:
            enemies.mark_as_playing(kill.killer)
        ours, alone = kill.killer == enemies.me, not self.side.playing and enemies.count == 1
        won = enemies.is_enemy(kill.id) and not self._restarting and (ours or alone)
        if won and ours and all(hit.id != kill.id for hit in tally.hits):
            # The killing blow on a human or a built-in bot sends no HIT.
            tally.unreported_damage += max(FULL_HEALTH - enemies.wounds(kill.id), 0)
        if enemies.is_enemy(kill.id):
            self._contact_at, self._enemy_died = self._time, True
        enemies.forget_life(kill.id)
        self.side.forget_life(kill.id)
        tally.kills += won
        return int(won)

    def observe(self, batch: Batch, me: m.Self, late: bool = False) -> tuple[Tick, Event | None]:
        """Process a batch, and return the new tick with the event that led to it.

        The event is usually None for the first tick of a life. A `late` tick passes its messages on to the next one.
        """
        now = self._time = batch.time
        self._restarting = False
        if self._hurt_at > now:
            self._hurt_at = now
        self.navigator.observe(batch, me)
        self.items.observe(batch, self.inventory.weapons)
        self.enemies.observe(batch, me)
        if me.team in TEAM_NUMBERS:
            self._observe_team(batch, me)
        inventory, enemy = self.inventory.observe(me), self.enemies.target
        if enemy:
            self._contact_at, self._enemy_died = now, False
        if batch.flags and not late:
            self._messages += batch.flags
        tick = Tick(
            time=now,
            map=self.map,
            location=me.location,
            health=me.health,
            armour=me.armor,
            amplified=me.u_damage_time > now,
            hurt=now - self._hurt_at < HURT_SECONDS,
            weapon=inventory.held,
            guns=inventory.guns or (SHIELD_GUN,),
            armed=inventory.armed,
            enemy=enemy,
            last_enemy=self.enemies.latest,
            distance=enemy and math.dist(enemy.location, me.location),
            unseen_for=now - self.enemies.seen_at,
            item=self._useful_item(me, inventory),
            behaviour=self.behaviour,
            batch=batch,
            items=self.items,
            navigator=self.navigator,
            inventory=inventory,
            messages=() if late else self._messages,
            enemies=self.enemies.in_sight,
            sight=self.sight,
            since_contact=now - self._contact_at,
            enemy_died=self._enemy_died,
            team=self.side.team,
            flags=self.side.flags,
        )
        if not late:
            self._messages = []
        if me.shooting and inventory.held:
            self._gun, self._fired_at = gun_of(inventory.held, bool(me.alt_firing)), now
            if self.aim != "hold":  # the gun is still firing, so a "hold" has not reached the server yet
                self._gun_aim = self.aim
        return tick, self.close_event(tick)

    def _observe_team(self, batch: Batch, me: m.Self) -> None:
        self.side.observe(batch, me)
        self._captures += sum(self.side.captures)
        self._trials += len(self.side.captures)
        if self.tick and me.armor < self.tick.armour:  # armour may absorb a whole shot, and DAM then reports 0
            self._hurt_at = batch.time

    def close_event(self, after: Tick | None = None) -> Event | None:
        """End the event that is under way at the tick `after`, and return it, or None if there was none.

        After a death or a lost connection there is no such tick. A kill that comes between a death and the first tick
        of the next life gives an event that starts from the bot's last tick alive.
        """
        before, self.tick = self.tick, after
        tally, self._tally = self._tally, _Tally()
        behaviour = self.behaviour
        was_alive = before is not None
        if before:
            self._last_alive = before, behaviour
        elif tally.kills and self._last_alive:  # a shot has killed after the bot's own death
            (before, behaviour), after = self._last_alive, None
            tally = _Tally(tally.hits, unreported_damage=tally.unreported_damage, kills=tally.kills)
        else:
            return None
        gun = self._gun
        pause = _BETWEEN_LED_SHOTS if self.aim == self._gun_aim == "lead" else _BETWEEN_SHOTS
        in_use = gun is not None and gun.weapon == before.weapon and before.time - self._fired_at < pause
        if in_use and before.distance is not None:
            self._gun_distance = before.distance
        gun_damage = dealt = tally.unreported_damage
        for hit in tally.hits:
            dealt += hit.damage
            if gun and _may_deal(gun, hit.damage_type):
                gun_damage += hit.damage
        enemy_gun = before.last_enemy.gun if before.last_enemy and tally.wounds else None
        seconds, absorbed, healed = _LAST_EVENT, 0, 0
        if after:
            seconds = after.time - before.time
            absorbed, healed = before.armour - after.armour, after.health - before.health + tally.taken
        captures, trials = self._captures, self._trials
        self._captures = self._trials = 0
        return Event(
            before=before,
            after=after,
            behaviour=behaviour,
            seconds=0.0 if seconds < 0.0 else _LONGEST_EVENT if seconds > _LONGEST_EVENT else seconds,
            gun=gun,
            gun_distance=self._gun_distance,
            firing=was_alive and in_use and before.enemy is not None and self.aim != "hold",
            gun_damage=gun_damage,
            dealt=dealt,
            taken=tally.taken,
            enemy_gun_damage=_dealt_by(enemy_gun.weapon, tally.wounds) if enemy_gun else 0,
            absorbed=absorbed if absorbed > 0 else 0,
            healed=healed if healed > 0 else 0,
            picked_up=tuple(tally.picked_up),
            kills=tally.kills,
            died=tally.died,
            captures=captures,
            trials=trials,
            aim=self._gun_aim,
        )

    def _useful_item(self, me: m.Self, inventory: Inventory) -> KnownItem | None:
        items, now, kept = self.items, self._time, self._item
        if kept:
            items.visit(kept, me.location, now)
        if now >= self._item_review or (kept and not items.may_be_there(kept, now)):
            self._item_review = now + _ITEM_REVIEW_SECONDS
            items.forget_faded(now)
            self._item = items.nearest(lambda pickup: is_useful(pickup, inventory, me), now, kept, _KEEP_ITEM_AT)
        return self._item


def _may_deal(gun: Gun, damage_type: str) -> bool:
    """Return whether `gun` can have done this type of damage, as opposed to an earlier projectile of another gun.

    A mod's unknown damage type is credited to the gun in use.
    """
    source = mode_by_damage_type(damage_type)
    if source is None:
        return True
    weapon, alt = source
    if weapon.key != gun.weapon:
        return False
    one_type = weapon.modes[0].damage_type == weapon.modes[1].damage_type
    return alt == gun.alt or one_type or gun == _FLAK_SHELL


def _dealt_by(weapon: str, wounds: list[tuple[str, int]]) -> int:
    """Return the total damage among `wounds` that was done by either fire mode of `weapon`."""
    total = sum(damage for kind, damage in wounds if (source := mode_by_damage_type(kind)) and source[0].key == weapon)
    return max(total, 0)
