"""This module turns a recording into one frame for each tick. A frame holds only what the server told the bot."""

import math
from collections import deque
from dataclasses import dataclass, field

from bot import Gun, Tick
from bot.drawing import Marks
from bot.senses import reports
from gamebots_client import CommandDecoder, Export, Message, Rot, Vec, commands
from gamebots_client import messages as m
from gamebots_client.recordings import notes
from gamebots_client.recordings.reader import SENT, Entry
from gamebots_client.wire import FULL_TURN
from mapdata import Level
from mapdata.catalogue import mode_by_damage_type, pickup_by_class, weapon_by_class
from membot.replay.playback import Playback
from membot.viewer.scene import Item, Place, Scene, is_same_map, item_of, place, scene_of
from membot.viewer.teams import Flag, TeamState, team_name

_TRACE_SECONDS = 10.0  # how long an enemy's last known place is shown
_MOST_NAMES = 1024
_MOST_NEWS = 32  # lines of `Frame.news`
_MOST_CLOCK_CHANGES = 4096
BEFORE_THE_RECORDING = -1.0  # the value of `Frame.episode_time` for a moment that has no frame

OtherPlayer = tuple[Place, int, str]  # where another player truly is, with its yaw and name


@dataclass(slots=True)
class Frame:
    """A `Frame` is what the page shows of one tick: the bot's state, its decision, and what followed until the next.

    Attributes:
        time: The game seconds since the recording's first tick. This is the page's clock.
        name: The bot's name on the scoreboard.
        place: The bot's location.
        yaw: The direction in which it faces, in degrees.
        health: Its health.
        armour: Its armour.
        amplified: Whether it has the damage amplifier.
        firing: Whether it is firing.
        late: Whether the tick came too late for the bot to act on it.
        players: The players in sight, each as its place, yaw, name, weapon, whether it fires, whether it is the bot's
            target, and its team.
        trace: Where an enemy out of sight was last seen or heard.
        projectiles: The projectiles in sight, each as its place and the x and y of its velocity.
        gone: The indices of the scene's items that the bot believes to be taken.
        loose: The items that the scene lacks, such as dropped weapons.
        team: The bot's team, or "" outside a team game.
        team_scores: Each team's score, once the server has sent it.
        flags: The flags, in capture the flag.
        weapon: The label of the gun in hand, with the fire mode in use.
        ammo: The ammunition for that mode.
        goal: The destination of the bot's latest MOVE command.
        aimed_at: Where the bot itself aimed on this tick, or None if the server aimed for it.
        behaviour: The label of the behaviour that it chose.
        gun: The label of the gun that it chose.
        gun_reason: What chose that gun. This field and the six after it come from the decision's `Why`.
        rule: The reason for the behaviour, in one or more lines.
        value: The value of the chosen behaviour.
        exploring: Whether the choice was made to explore.
        ranking: The guns with their scores, best first.
        expects: Where the bot expects a hidden enemy to appear.
        episode: The recalled episode on which that expectation rests.
        episode_time: The `time` at which the recalled event happened, `BEFORE_THE_RECORDING`, or None if unknown.
        timers: The items that are gone, each as its place and the `time` at which it is due back.
        marks: What the bot drew with `tick.draw`.
        others: Where the other players really are. Only a live viewer that follows them too knows this.
        dealt: The damage that the bot dealt until the next tick.
        taken: The damage that it took until then.
        kills: Its kills so far.
        deaths: Its deaths so far.
        news: The lines for the page's list of events, each as a kind and a text.
    """

    time: float
    name: str
    place: Place
    yaw: int
    health: int
    armour: int
    amplified: bool
    firing: bool
    late: bool
    players: list[tuple[Place, int, str, str, bool, bool, str]]
    trace: Place | None
    projectiles: list[tuple[Place, int, int]]
    gone: list[int]
    loose: list[Item]
    team: str
    team_scores: dict[str, int]
    flags: list[Flag]
    weapon: str = ""
    ammo: int = 0
    goal: Place | None = None
    aimed_at: Place | None = None
    behaviour: str = ""
    gun: str | None = None
    gun_reason: str = ""
    rule: str = ""
    value: float | None = None
    exploring: bool = False
    ranking: tuple[tuple[str, float], ...] = ()
    expects: Place | None = None
    episode: int | None = None
    episode_time: float | None = None
    timers: list[tuple[Place, float]] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    others: list[OtherPlayer] = field(default_factory=list)
    dealt: int = 0
    taken: int = 0
    kills: int = 0
    deaths: int = 0
    news: list[tuple[str, str]] = field(default_factory=list)


SceneFrame = tuple[Scene, Frame]


class FrameMaker:
    """A `FrameMaker` makes frames from a recording's entries.

    A frame is complete, and is returned, when the next tick begins or the connection ends. `level` gives the floors of
    a map that is not bundled. `playback` lets a caller do other work, such as a summary, in the same pass.
    """

    def __init__(self, level: Level | None = None, playback: Playback | None = None) -> None:
        self.level_ever_fitted = False  # whether any connection so far was on `level`
        self.level_fits = True  # False while the server is on another map than `level`
        self.level = level
        self._playback = playback or Playback()
        self._commands = CommandDecoder()
        self._scene = scene_of(Export(), None, ())
        self._item_numbers: dict[str, int] = {}
        self._names: dict[str, str] = {}
        self._open: SceneFrame | None = None
        self._tick: Tick | None = None  # the tick of the open frame, or else of the last frame
        self._rejoined = False
        self._move = ""  # the latest MOVE or STOP
        self._shoot = ""  # the first SHOOT of the open frame
        self._teams = TeamState()
        self._marks = Marks()
        self._match = 0  # the number of connections that have had a tick
        self._clock_changes: deque[tuple[int, float, float]] = deque(maxlen=_MOST_CLOCK_CHANGES)

    def take(self, entry: Entry) -> SceneFrame | None:
        """Take the recording's next entry, and return the frame that it completes, if any, with its scene."""
        if entry.kind == notes.DRAWING:
            self._marks = Marks.from_note(entry.value)
        if entry.kind == SENT:
            if entry.value.startswith(("MOVE ", "STOP ")) or entry.value == "STOP":
                self._move = entry.value
            elif entry.value.startswith("SHOOT ") and not self._shoot:
                self._shoot = entry.value
            return None
        received = self._playback.take(entry)
        if received is None:
            return self.finish() if entry.kind == notes.CLOSED else None
        if type(received) is Tick and received.batch.me:
            finished = self.finish()
            self._open = self._scene, self._frame(received, received.batch.me)
            self._follow_clock(received)
            if self._rejoined:
                self._report("link", f"Connected again, on {self._scene.map or 'an unnamed map'}")
            self._tick, self._rejoined = received, False
            return finished
        if type(received) is Export:
            self._change_scene(received)
        elif isinstance(received, Message):
            self._notice(received)
        return None

    @property
    def open_frame(self) -> Frame | None:
        """Return the frame that has begun but is not complete yet."""
        return self._open and self._open[1]

    def finish(self) -> SceneFrame | None:
        """Complete the open frame with the bot's decision, and return it with its scene."""
        pair, self._open = self._open, None
        if pair and self._tick:
            frame, reasons, player = pair[1], self._playback.reasons, self._playback.observer
            frame.behaviour, frame.gun, frame.rule = reasons.behaviour, reasons.gun, reasons.why.rule
            frame.value, frame.exploring, frame.ranking = reasons.why.value, reasons.why.exploring, reasons.why.ranking
            frame.gun_reason, frame.marks = reasons.why.gun_reason, self._marks
            frame.expects, frame.episode = reasons.why.expects and place(reasons.why.expects), reasons.why.episode
            frame.episode_time = reasons.why.episode_time and self._page_time(*reasons.why.episode_time)
            offset = frame.time - self._tick.time
            frame.timers = [(place(at), round(due + offset, 1)) for _, at, due in reasons.why.timers]
            frame.weapon, frame.ammo = _held(self._tick, reasons.gun)
            frame.kills, frame.deaths, frame.team_scores = player.kills, player.deaths, self._teams.scores
            if isinstance(move := self._commands.decode(self._move), commands.Move):
                frame.goal = place(move.first_location)
            if isinstance(shoot := self._commands.decode(self._shoot), commands.Shoot):
                frame.aimed_at = _aimed_at(shoot, self._tick, reasons.aim)
        self._shoot = ""
        return pair

    def _follow_clock(self, tick: Tick) -> None:
        """Note the match, the game time and the page's lead over it, whenever the two clocks stop running together."""
        is_new_match = self._rejoined or not self._match
        self._match += is_new_match
        lead = self._playback.seconds - tick.time
        if is_new_match or abs(lead - self._clock_changes[-1][2]) > 0.001:
            self._clock_changes.append((self._match, tick.time, lead))

    def _page_time(self, matches_ago: int, game_time: float) -> float:
        """Return the time on the page's clock of a game time in this match or an earlier one."""
        for match, since, lead in reversed(self._clock_changes):
            if match == self._match - matches_ago and since <= game_time:
                return round(game_time + lead, 2)
        return BEFORE_THE_RECORDING

    def _change_scene(self, export: Export) -> None:
        """Begin a connection. The scene stays the same object if it is unchanged, so that it is sent only once."""
        items = self._playback.observer.working_memory.items.known
        self._item_numbers = {name: number for number, name in enumerate(items)}
        self._names, self._move = {player.id: player.name for player in export.players}, ""
        if (scene := scene_of(export, self._playback.server, items.values(), self.level)) != self._scene:
            self._scene = scene
        self.level_fits = self.level is None or is_same_map(self.level, export)
        self.level_ever_fitted |= self.level_fits
        self._rejoined, self._teams = self._tick is not None, TeamState(export.game.gametype)

    def _frame(self, tick: Tick, me: m.Self) -> Frame:
        batch, numbers, last = tick.batch, self._item_numbers, tick.last_enemy
        for player in batch.players:
            self._remember(player.id, player.name)
        self._remember(me.bot_id, me.name)
        news = self._teams.follow(batch, self._name)
        known = tick.items.known.values()
        target = tick.enemy.id if tick.enemy else None
        return Frame(
            time=round(self._playback.seconds, 2),
            name=me.name,
            place=place(me.location),
            yaw=yaw_of(me.rotation),
            health=me.health,
            armour=me.armor,
            amplified=tick.amplified,
            firing=me.shooting,
            late=self._playback.late,
            players=[_player(p, p.location, p.id == target) for p in batch.players if p.location and not p.spectator],
            trace=place(last.location) if last and not target and tick.time - last.time < _TRACE_SECONDS else None,
            projectiles=[(place(p.location), round(p.velocity[0]), round(p.velocity[1])) for p in batch.projectiles],
            gone=[numbers[item.id] for item in known if item.due > tick.time and item.id in numbers],
            loose=[item_of(item) for item in known if item.id not in numbers and item.due <= tick.time],
            team=team_name(me.team),
            team_scores=self._teams.scores,
            flags=self._teams.flags,
            news=news[:_MOST_NEWS],
        )

    def _notice(self, message: Message) -> None:
        """Add what a message between two ticks says to the open frame."""
        if isinstance(message, m.Joined):
            self._remember(message.id, message.name)
        if self._open is None:
            return
        frame, enemies = self._open[1], self._playback.observer.working_memory.enemies
        if isinstance(message, m.Killed | m.Died) and self._tick and self._tick.team:
            victim = message.id if isinstance(message, m.Killed) else enemies.me
            sides = enemies.side_of(victim), enemies.side_of(message.killer)
            self._teams.count_death(self._tick.team.number, *sides, by_other=message.killer not in ("", victim))
        match message:
            case m.Hit() if enemies.is_enemy(message.id):
                frame.dealt += message.damage
            case m.Damaged():
                frame.taken += message.damage
            case m.Killed() if message.killer == enemies.me:
                self._report("kill", f"Killed {self._name(message.id)}{_weapon_in_brackets(message.damage_type)}")
            case m.Killed():
                self._report("other", f"{self._name(message.id)} died{_weapon_in_brackets(message.damage_type)}")
            case m.Died():
                by_other = message.killer not in ("", enemies.me)
                cause = f"Killed by {self._name(message.killer)}" if by_other else "Died"
                self._report("death", cause + _weapon_in_brackets(message.damage_type))
            case m.PickedUp() if message.id in self._playback.observer.working_memory.items.known:
                pickup = pickup_by_class(message.type)
                self._report("item", f"Picked up {pickup.label if pickup else message.type}")
            case m.Chat() | m.TeamChat() if not message.text.startswith(reports.PREFIX):
                self._report("other", f"{message.name}: {message.text}")
            case m.Joined():
                self._report("other", f"{message.name} joined")
            case m.Left():
                self._report("other", f"{message.name} left")
            case m.Spawned():
                self._move = ""

    def _report(self, kind: str, text: str) -> None:
        if self._open and len(news := self._open[1].news) < _MOST_NEWS:
            news.append((kind, text))

    def _remember(self, player_id: str, name: str) -> None:
        if len(self._names) >= _MOST_NAMES:
            del self._names[next(iter(self._names))]
        self._names[player_id] = name

    def _name(self, player_id: str) -> str:
        return self._names.get(player_id) or player_id.rpartition(".")[2]


def _player(player: m.Player, location: Vec, is_target: bool) -> tuple[Place, int, str, str, bool, bool, str]:
    looks = place(location), yaw_of(player.rotation), player.name, _weapon(player.weapon)
    return *looks, bool(player.firing), is_target, team_name(player.team)


def _aimed_at(shoot: commands.Shoot, tick: Tick, aim: str) -> Place | None:
    """Return the place at which a SHOOT command aims, or None if it leaves the aim to the server.

    A led shot may name a place far beyond the enemy, so it is shown at the enemy's distance.
    """
    if shoot.target or shoot.location is None:
        return None
    share = 1.0
    if aim == "lead" and tick.distance is not None:
        share = min(tick.distance / (math.dist(tick.location, shoot.location) or 1), 1.0)
    x, y, z = (start + (end - start) * share for start, end in zip(tick.location, shoot.location, strict=True))
    return place((x, y, z))


def _held(tick: Tick, chosen: str | None) -> tuple[str, int]:
    """Return the gun in hand and its ammunition. Its fire mode is the one that is firing, or else the one chosen."""
    me, weapon = tick.batch.me, tick.inventory.weapons.get(tick.weapon or "")
    assert me is not None
    if weapon is None:
        return (tick.weapon or me.weapon.rpartition(".")[2]).replace("_", " "), me.primary_ammo
    alt = bool(me.alt_firing) or (not me.shooting and chosen == Gun(weapon.key, True).label)
    return Gun(weapon.key, alt).label, me.secondary_ammo if alt and weapon.secondary_ammo else me.primary_ammo


def yaw_of(rotation: Rot | None) -> int:
    """Return a rotation's yaw in degrees."""
    return rotation[1] % FULL_TURN * 360 // FULL_TURN if rotation else 0


def _weapon(weapon_class: str | None) -> str:
    weapon = weapon_by_class(weapon_class or "")
    return weapon.label if weapon else weapon_class or ""


def _weapon_in_brackets(damage_type: str | None) -> str:
    source = mode_by_damage_type(damage_type or "")
    return f" ({source[0].label})" if source else ""
