"""Turns one connection's batches and events into one tick and one event each."""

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
_BETWEEN_LED_SHOTS = 1.5  # the body releases a slow gun after each led shot, and the slowest takes this much longer
_LONGEST_EVENT = 2.0  # a longer gap is a pause, or time spent dead
_LAST_EVENT = 0.125  # DIE has no time; on average it comes half way to the next batch
_FLAK_SHELL = Gun("flak_cannon", alt=True)  # it bursts into the primary mode's chunks
_MOST_MESSAGES = 20_000  # between two batches
_ITEM_REVIEW_SECONDS = 1.0
_KEEP_ITEM_AT = 0.7  # the item already made for counts as this much nearer, so that the bot does not dither


class _Tally(Struct):
    """What has happened since the last tick."""

    hits: list[m.Hit] = []
    picked_up: list[KnownItem] = []
    wounds: list[tuple[str, int]] = []  # damage type and amount; self-damage cancels out
    unreported_damage: int = 0
    taken: int = 0
    kills: int = 0
    died: bool = False


class WorkingMemory:
    """What one connection has told the bot. `sight_lines` are the rays' answers so far on this map."""

    def __init__(self, export: Export, sight_lines: dict[Line, bool]) -> None:
        self.map = export.game.level
        self.navigator = Navigator(export)
        self.sight = Sight(self.navigator, sight_lines)
        self.arsenal = Arsenal(export.item_classes)
        self.inventory = InventoryTracker(self.arsenal)
        self.items = Items(export, self.arsenal, self.navigator)
        self.enemies = Enemies(export, self.arsenal)
        self.side = TeamTracker(export.game, self.enemies)
        self.behaviour: AnyBehaviour | None = None  # set by whoever acts on a tick
        self.aim = "lock"  # the name of the one in force, which is set in the same way
        self.tick: Tick | None = None  # None while dead
        self._time = 0.0
        self._tally = _Tally()
        self._last_alive: tuple[Tick, AnyBehaviour | None] | None = None
        self._messages: list[Message] = []
        self._contact_at, self._enemy_died = -math.inf, False
        self._restarting = False
        self._captures = self._trials = 0  # that no event has had yet
        self._hurt_at = self._fired_at = self._item_review = -math.inf
        self._gun: Gun | None = None
        self._gun_aim = "lock"
        self._gun_distance = 0.0
        self._item: KnownItem | None = None

    def notice(self, message: Message) -> int:
        """Takes in an event. Returns +1 if the bot has won a fight by it, -1 if it has died, else 0."""
        tally = self._tally
        if type(message) is m.FastTraceResult and message.id == RAY_ID:
            self.sight.notice(message)
            return 0
        if len(self._messages) < _MOST_MESSAGES:
            self._messages.append(message)
        self.navigator.notice(message)
        match message:  # the commonest first
            case m.TeamChat():
                self.side.hear(message)
            case m.Hit() if self.enemies.is_enemy(message.id):
                tally.hits.append(message)
                self.enemies.wound(message.id, message.damage)
            case m.Hit() if message.id == self.enemies.me:  # it repeats the DAM before it
                tally.wounds.append((message.damage_type, -message.damage))
            case m.Damaged() if message.damage or not self.side.playing:  # a mate's shot does none
                tally.taken += message.damage
                tally.wounds.append((message.damage_type, message.damage))
                self._hurt_at = math.inf  # the time of the next batch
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
                self.side.bury(self.enemies.me)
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
                if message.id not in self.inventory.ids.values():  # its AIN was lost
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
                self.side.bury(message.id)
            case m.GameInfo():
                self.items.weapon_stay = message.weapon_stay
            case m.GameRestart():
                self._restarting = bool(message.started)
        return 0

    def team_outcome(self, message: Message) -> int:
        """In a team game: +1 for a death that wins a trial for the bot's team, -1 for one that loses it, else 0."""
        if self._restarting or self.side.for_flags:
            return 0
        if type(message) is m.Killed:  # a victim of unknown team is taken for the killer's enemy
            return -self.enemies.side_of(message.id) or self.enemies.side_of(message.killer)
        return -(type(message) is m.Died)

    def _notice_kill(self, kill: m.Killed) -> int:
        enemies, tally = self.enemies, self._tally
        enemies.enlist(kill.id)
        if kill.killer:
            enemies.enlist(kill.killer)
        ours, alone = kill.killer == enemies.me, not self.side.playing and enemies.count == 1
        won = enemies.is_enemy(kill.id) and not self._restarting and (ours or alone)
        if won and ours and all(hit.id != kill.id for hit in tally.hits):
            # The killing blow on a human or a built-in bot sends no HIT.
            tally.unreported_damage += max(FULL_HEALTH - enemies.wounds(kill.id), 0)
        if enemies.is_enemy(kill.id):
            self._contact_at, self._enemy_died = self._time, True
        enemies.bury(kill.id)
        self.side.bury(kill.id)
        tally.kills += won
        return int(won)

    def observe(self, batch: Batch, me: m.Self, late: bool = False) -> tuple[Tick, Event | None]:
        """The new tick, and the event that led to it unless it is the first of a life."""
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
        tick = Tick(  # in the fields' order, since so many keywords are slow
            now,
            self.map,
            me.location,
            me.health,
            me.armor,
            me.u_damage_time > now,  # amplified
            now - self._hurt_at < HURT_SECONDS,  # hurt
            inventory.held,
            inventory.guns or (SHIELD_GUN,),
            inventory.armed,
            enemy,
            self.enemies.latest,
            enemy and math.dist(enemy.location, me.location),
            now - self.enemies.seen_at,  # unseen_for
            self._useful_item(me, inventory),
            self.behaviour,
            batch,
            self.items,
            self.navigator,
            inventory,
            () if late else self._messages,
            self.enemies.in_sight,
            self.sight,
            now - self._contact_at,  # since_contact
            self._enemy_died,
            self.side.team,
            self.side.flags,
        )
        if not late:
            self._messages = []
        if me.shooting and inventory.held:
            self._gun, self._fired_at = gun_of(inventory.held, bool(me.alt_firing)), now
            if self.aim != "hold":  # which has not reached the server yet
                self._gun_aim = self.aim
        return tick, self.close_event(tick)

    def _observe_team(self, batch: Batch, me: m.Self) -> None:
        self.side.observe(batch, me)
        self._captures += sum(self.side.captures)
        self._trials += len(self.side.captures)
        if self.tick and me.armor < self.tick.armour:  # armour may take all of a shot, and its DAM then says 0
            self._hurt_at = batch.time

    def close_event(self, after: Tick | None = None) -> Event | None:
        """Ends the event under way. With no tick to follow, this is for a death or a lost connection.

        A kill that comes between a death and the next life's first tick is an event from the last tick alive.
        """
        before, self.tick = self.tick, after
        tally, self._tally = self._tally, _Tally()
        behaviour = self.behaviour
        was_alive = before is not None
        if before:
            self._last_alive = before, behaviour
        elif tally.kills and self._last_alive:  # by a shot that outlived the bot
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
        return Event(  # in the fields' order, as for a tick
            before,
            after,
            behaviour,
            0.0 if seconds < 0.0 else _LONGEST_EVENT if seconds > _LONGEST_EVENT else seconds,
            gun,
            self._gun_distance,
            was_alive and in_use and before.enemy is not None and self.aim != "hold",  # firing
            gun_damage,
            dealt,
            tally.taken,
            _dealt_by(enemy_gun.weapon, tally.wounds) if enemy_gun else 0,
            absorbed if absorbed > 0 else 0,
            healed if healed > 0 else 0,
            tuple(tally.picked_up),
            tally.kills,
            tally.died,
            captures,
            trials,
            self._gun_aim,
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
    """False for the late projectile of another weapon or fire mode. A mod's damage goes to the gun in use."""
    source = mode_by_damage_type(damage_type)
    if source is None:
        return True
    weapon, alt = source
    if weapon.key != gun.weapon:
        return False
    one_type = weapon.modes[0].damage_type == weapon.modes[1].damage_type
    return alt == gun.alt or one_type or gun == _FLAK_SHELL


def _dealt_by(weapon: str, wounds: list[tuple[str, int]]) -> int:
    total = sum(damage for kind, damage in wounds if (source := mode_by_damage_type(kind)) and source[0].key == weapon)
    return max(total, 0)
