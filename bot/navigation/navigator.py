"""This module defines `Navigator`, which makes the commands for travelling, circling an enemy and dodging."""

import math
from collections.abc import Mapping, Sequence

from bot.navigation.blame import Blame, by_the_map, is_fall
from bot.navigation.dodging import DODGE_INTERVAL, dodge_length, dodge_to, is_turning_fast, landings
from bot.navigation.exported_graph import exported_graph
from bot.navigation.gravity import GravitySense
from bot.navigation.jumps import RUN_SPEED
from bot.navigation.lanes import ON_LANE, Place
from bot.navigation.leg_runner import LegRunner, Trouble
from bot.navigation.legs import Leg, level_distance
from bot.navigation.lifts import Lifts
from bot.navigation.planner import Planner
from gamebots_client import Batch, Command, Export, Message, Vec, commands
from gamebots_client import messages as m
from gamebots_client.wire import ORIGIN

Face = str | Vec | None
"""A face says what to look at while moving: a player's id, a location, or None for the way ahead."""

_REPEAT_MOVE = 1.0  # seconds; a MOVE is repeated because the server may abandon it silently
_TOO_FAR = 500.0  # this far beyond the wanted distance, the body stops circling and closes in
_OTHER_FLOOR = 150.0
_MELEE = 150.0
_CORNERED = 50.0  # a strafe that gains less than this distance sideways changes direction
# If a strafe lasts only this many ticks, it has put a wall between the two players. Backing off again would repeat that
# for ever, so for this many seconds the body closes in.
_GLIMPSE, _PRESS_SECONDS = 2, 1.0
_SIDESTEP = 300.0
_DODGE_DETOUR = 2.0  # a landing whose path is this many times the dodge may be behind a wall
_FULL_HEALTH = 100
_MOST_SIDESTEPS = 4  # after this many, the sidesteps start short again


class Navigator:
    """A `Navigator` moves one body over the map's navigation graph, and measures paths.

    A bot finds it in `tick.navigator`. Its methods `go_to`, `strafe` and `dodge` return the commands for one tick. It
    knows only what the server has sent, and uses no random numbers. Distances are in Unreal units.

    Args:
        export: The description of the map that the server sent in its handshake.

    Attributes:
        graph: The navigation points, and the links between them that the body can travel. It is shared with other bots,
            and so is read-only.
        location: The body's location at the latest batch.
        gravity: The downward acceleration at the body, in Unreal units per second squared.
        failed: Whether the last goal given to `go_to` cannot be reached, at least for now.
        steering: Whether `steer` may have commands to send before the next batch.
    """

    def __init__(self, export: Export) -> None:
        self._export, self._gravity_sense = export, GravitySense(export)
        self.gravity = self._graph_gravity = self._gravity_sense.present
        self.graph = exported_graph(export, self._graph_gravity)
        self.location = ORIGIN
        self.failed = False
        self.steering = False
        self._planner = Planner(self.graph)
        self._lifts = Lifts(self.graph, export)
        self._blame = Blame()
        self._runner = LegRunner(self._planner.failures.counts, self._lifts, self._blame)
        self._runner.gravity = self.gravity
        self._yaw = self._yaw_before = 0.0
        self._new_body = True  # whether the bot has spawned and no batch has shown it yet
        self._me = ""
        self._players: Sequence[m.Player] = ()  # of the latest batch
        self._fall_damage: int | None = None  # if a fall is what last hurt the body in this tick
        self._dodged_at = -math.inf
        self._goal: Vec | None = None  # the goal to which the runner's legs lead
        self._place: Place | None = None  # the body's place on the graph, worked out at most once a batch
        self._planned_from: Place | None = None
        self._face: Face = None
        self._move: commands.Move | None = None  # the MOVE that the server is carrying out
        self._moved_at = -math.inf
        self._batch_seconds = 0.25
        self._driving = False  # whether the navigator moved the body on the last tick
        self._clockwise = self._turned_round = False
        self._strafes = 0  # the number of ticks in a row spent strafing
        self._press_until = -math.inf
        self._sidesteps = 0
        self._sidestep_until = -math.inf

    @property
    def interruptible(self) -> bool:
        """Return whether the body may leave its route now: it is on the ground, and not at a jump, pad or lift."""
        legs = self._runner.legs
        return self._runner.grounded and (not legs or legs[0].way == "run")

    def notice(self, message: Message) -> None:
        """Process a `message` that is not part of a batch, such as damage or a death. Working memory calls this."""
        if type(message) is m.Damaged:
            self._notice_damage(message)
            self._gravity_sense.disturb()
        elif type(message) is m.VolumeChanged:
            self._gravity_sense.notice(message)
            self._follow_gravity()
        elif type(message) is m.Bumped:
            self._blame.displace()
        elif type(message) is m.Died:
            self._notice_death(message)
        elif type(message) in (m.Spawned, m.GameRestart):
            self._runner.stop()
            self._goal = self._move = None
            self._driving = self.steering = False
            self._sidestep_until, self._new_body = -math.inf, True

    def _follow_gravity(self) -> None:
        """Adopt the present gravity.

        Links are judged in the strongest gravity met so far, so passing between volumes does not change the graph.
        """
        sense = self._gravity_sense
        self.gravity = self._runner.gravity = sense.present
        if sense.strongest != self._graph_gravity:
            self._graph_gravity = sense.strongest
            self.graph = self._lifts.graph = exported_graph(self._export, sense.strongest)
            self._planner.use(self.graph)
            self._goal = self._place = None

    def _notice_damage(self, damage: m.Damaged) -> None:
        self._fall_damage = damage.damage if is_fall(damage) else None
        if not (is_fall(damage) or by_the_map(damage)):
            self._blame.displace()
        elif is_fall(damage) and (link := self._blame.link(self._runner.legs, self._runner.location)):
            self._planner.failures.note_fall(link, damage.damage)

    def _notice_death(self, death: m.Died) -> None:
        """Give up a link that has killed the bot, unless it did so by a fall that a healthy body would survive."""
        runner = self._runner
        unaided = death.killer in ("", self._me) if by_the_map(death) else not (death.killer or runner.grounded)
        survivable = self._fall_damage is not None and self._fall_damage < _FULL_HEALTH
        if unaided and not survivable and (link := self._blame.link(runner.legs, runner.location)):
            self._planner.give_up(link, runner.time)
            self.graph = self._lifts.graph = self._planner.paths.graph

    def observe(self, batch: Batch, me: m.Self) -> None:
        """Process every `batch`, whose SLF message is `me`, whether or not it is acted on.

        Working memory calls this.
        """
        self._batch_seconds = batch.time - self._runner.time
        self.location, self._me, self._players = me.location, me.bot_id, batch.players
        self._yaw_before = me.rotation[1] if self._new_body else self._yaw
        self._yaw, self._new_body = me.rotation[1], False
        self._gravity_sense.observe(batch.time, me.velocity[2])
        if self._gravity_sense.present != self.gravity:
            self._follow_gravity()
        self._place = self._fall_damage = None
        self._planner.review(batch.time, me.health)
        self._lifts.observe(batch)
        displaced = self._blame.displaced
        self._runner.observe(batch.time, me.location, me.velocity)
        if self._blame.displaced and not displaced and batch.time - self._dodged_at > DODGE_INTERVAL:
            self._dodged_at = batch.time - self._batch_seconds  # nothing hit the body, so the bot sent a DODGE itself

    def distances(self, start: Vec | None = None) -> Mapping[str, float]:
        """Return the length of the path to each navigation point that can be reached, by the point's id.

        Args:
            start: The location at which the paths start. By default it is the body's.
        """
        point = self.start_point(start)
        return {} if point is None else dict(self.graph.distances(point))  # a copy, which the caller may change

    def start_point(self, start: Vec | None = None) -> str | None:
        """Return the id of the navigation point at which paths from a location begin, or None if there is none.

        Args:
            start: The location. By default it is the body's.
        """
        place = self._here() if start is None else self._planner.paths.locate(start)
        if place is None:
            return None
        points, first, last = self.graph.points, place.ends[0], place.ends[-1]
        nearer_last = math.dist(points[last].location, place.spot) < math.dist(points[first].location, place.spot)
        return last if nearer_last else first

    def path_length(self, goal: Vec, start: Vec | None = None) -> float:
        """Return the cost of the best path to `goal`, as a distance run, or infinity if there is no path.

        Args:
            goal: The location at which the path ends.
            start: The location at which it starts. By default it is the body's.
        """
        place, goal_place = (
            self._here() if start is None else self._planner.paths.locate(start),
            self._planner.paths.locate(goal),
        )
        if place is None or goal_place is None:
            return math.dist(start or self.location, goal)
        return self._planner.paths.length(place, goal_place)

    def travel_time(self, goal: Vec, start: Vec | None = None) -> float:
        """Return the seconds that it takes to run to `goal` from `start`, or from the body's location by default."""
        return self.path_length(goal, start) / RUN_SPEED

    def dodge_landing(self, direction: Vec) -> Vec | None:
        """Return the location at which a dodge in `direction` would land, or None if the body would not dodge.

        The body does not dodge without safe ground to land on, or within 1.1 seconds of its last dodge. Nor does it
        dodge in low gravity or while it turns fast, because it could not tell where it would land.
        """
        length = dodge_length(self.gravity)
        if length is None or not self.interruptible or 0 <= self._runner.time - self._dodged_at < DODGE_INTERVAL:
            return None
        if is_turning_fast(self._yaw_before, self._yaw, self.location, self._focus()):
            return None
        spots = landings(self._planner.paths.lanes, self.location, direction, length)
        return next((spot for spot in spots if self.path_length(spot) < _DODGE_DETOUR * length), None)

    def _focus(self) -> Vec | None:
        """Return the location at which the last MOVE told the body to look, or None if that is not known."""
        face, legs = self._face, self._runner.legs
        if not legs:
            return None
        if isinstance(face, str):
            return next((player.location for player in self._players if player.id == face), None)
        return face or legs[0].end

    def dodge(self, direction: Vec, face: Face = None) -> list[Command]:
        """Return this tick's commands for a dodge, or an empty list if a dodge is not safe now.

        Call it in place of `go_to` or `strafe`. Later calls of those finish the dodge, and then plan a new route.

        Args:
            direction: The direction `(x, y, z)` in world coordinates. The dodge goes within 30 degrees of it.
            face: What to look at: a player's id, a location, or None for the way ahead.
        """
        landing = self.dodge_landing(direction)
        if landing is None:
            return []
        self._goal = self._planned_from = None
        self._dodged_at = self._runner.time
        self._runner.begin([Leg(self.location, landing, "dodge")])
        self._runner.rest()
        return [dodge_to(landing, self.location, self._yaw), *self._drive(face)]

    def go_to(self, goal: Vec, face: Face = None) -> list[Command]:
        """Return this tick's commands for travelling to a goal. Call it on every tick of the journey.

        Afterwards, `failed` says whether the goal is out of reach.

        Args:
            goal: The location to go to.
            face: What to look at: a player's id, a location, or None for the way ahead.
        """
        self.failed = False
        if 0 < self._strafes <= _GLIMPSE:
            self._press_until = self._runner.time + _PRESS_SECONDS
        self._strafes = 0
        if not self._busy() and goal != self._goal:
            gave_up = self.failed
            self.failed = not self._plan(goal) or gave_up
        return self._drive(face)

    def strafe(self, enemy: Vec, distance: float, clockwise: bool, face: Face) -> list[Command]:
        """Return this tick's commands for circling an enemy on safe ground.

        Args:
            enemy: The enemy's location.
            distance: The distance to keep from the enemy. The body closes in or backs off to reach it.
            clockwise: The direction in which to circle. The body reverses it if it is cornered.
            face: What to look at: a player's id, a location, or None for the way ahead.
        """
        self._strafes += 1
        if 0 < self._press_until - self._runner.time <= _PRESS_SECONDS:
            distance = min(distance, math.dist(self.location, enemy) / 2)
        if not self._busy():
            excess = math.dist(self.location, enemy) - distance
            other_floor = abs(enemy[2] - self.location[2]) > _OTHER_FLOOR
            far = excess > _TOO_FAR or (excess > 0 and (other_floor or distance < _MELEE))
            if not (far and self._plan(enemy, on_graph=True)):
                self._circle(enemy, distance, clockwise)
        self._goal, self.failed = None, False
        return self._drive(face)

    def steer(self, update: m.Update) -> list[Command]:
        """Return the commands that correct the course at an `update` between two batches. The player calls this."""
        runner = self._runner
        runner.expect_updates()
        if not self.steering:
            return []
        runner.observe(runner.time, update.loc, update.vel)
        return self._orders(between_batches=True)

    def release(self) -> None:
        """Stop steering, because the bot is about to decide and may not use the navigator. The player calls this."""
        if not self._driving:  # the last tick did not use the navigator, so its route is out of date
            self._runner.stop()
            self._goal = self._move = None
        self._driving = self.steering = False

    def _here(self) -> Place | None:
        if self._place is None:
            legs = self._runner.legs
            self._place = self._planner.place(self.location, legs[0].link if legs else None)
        return self._place

    def _busy(self) -> bool:
        """Handle any trouble with the present leg, and return whether the route under way must be kept."""
        runner = self._runner
        if not runner.legs:
            return False
        if 0 < self._sidestep_until - runner.time <= _MOST_SIDESTEPS * _SIDESTEP / RUN_SPEED:
            runner.rest()
            return True
        if runner.legs[0].link:
            self._sidesteps = 0
        trouble = runner.trouble()
        if trouble is None:
            return runner.committed
        leg, last = runner.legs[0], len(runner.legs) == 1
        runner.begin([])
        self._goal = self._place = None
        if trouble is Trouble.ASTRAY:
            return False
        runner.rest()
        if leg.link:
            self._planner.avoid(leg.link, self.location, runner.time)
            return False
        self.failed = last
        if self._planned_from:
            if last:
                return False
            self._planner.shun(self._planned_from, runner.time)
        self._sidestep(leg.end)
        return True

    def _sidestep(self, blocked: Vec) -> None:
        """Step along an obstacle that is off the graph, to the left and the right by turns and farther each time."""
        self._sidesteps = self._sidesteps % _MOST_SIDESTEPS + 1
        (x, y, z), length = self.location, self._sidesteps * _SIDESTEP
        angle = math.atan2(blocked[1] - y, blocked[0] - x) + (-1) ** self._sidesteps * math.pi / 2
        self._runner.begin([Leg(self.location, (x + length * math.cos(angle), y + length * math.sin(angle), z))])
        self._sidestep_until = self._runner.time + length / RUN_SPEED

    def _plan(self, goal: Vec, on_graph: bool = False) -> bool:
        """Plan a route, and return whether there is one. With `on_graph`, it stops short of an unsafe goal."""
        here, place, goal_place = self.location, self._here(), self._planner.paths.locate(goal)
        if place and goal_place:
            end = goal_place.spot if on_graph and goal_place.gap >= ON_LANE else goal
            legs = self._planner.route(here, place, end, goal_place)
        else:
            legs = [Leg(here, goal)]
        self._goal, self._planned_from = goal if legs else None, place
        self._runner.begin(legs or [Leg(here, place.spot if place else here)])
        return bool(legs)

    def _circle(self, enemy: Vec, distance: float, clockwise: bool) -> None:
        if clockwise != self._clockwise:
            self._clockwise, self._turned_round = clockwise, False
        here, side = self.location, 1.0 if clockwise != self._turned_round else -1.0
        place = self._planned_from = self._here()
        if place is None:  # no graph, so nothing is known of the ground
            x, y, z = here
            gap = level_distance(here, enemy) or 1.0
            dx, dy, closing = (
                (enemy[0] - x) / gap,
                (enemy[1] - y) / gap,
                max(-_SIDESTEP, min(_SIDESTEP, gap - distance)),
            )
            legs = [Leg(here, (x + dx * closing - dy * side * _SIDESTEP, y + dy * closing + dx * side * _SIDESTEP, z))]
        else:
            legs, sideways = self._planner.circle(here, place, enemy, distance, side)
            self._turned_round ^= sideways < _CORNERED
            legs = legs or [Leg(here, place.spot)]
        self._runner.begin(legs)

    def _drive(self, face: Face) -> list[Command]:
        legs = self._runner.legs
        self._face, self._driving = face, True
        # The server turns one corner by itself. Steering before the next batch is needed only for more than that.
        stride = 1.5 * RUN_SPEED * self._batch_seconds
        self.steering = legs[0].way != "run" or (
            len(legs) > 1
            and level_distance(self.location, legs[0].end) < stride
            and (legs[1].way != "run" or level_distance(self.location, legs[1].end) < stride)
        )
        return self._orders(between_batches=False)

    def _orders(self, between_batches: bool) -> list[Command]:
        runner, face = self._runner, self._face
        first, second = runner.aim()
        if face is None and runner.legs[0].way == "board":
            face = runner.legs[0].end  # a mover is reported only while it is in view
        move = commands.Move(first, second, face) if isinstance(face, str) else commands.Move(first, second, None, face)
        orders: list[Command] = []
        last = self._move
        if between_batches:
            due = last is None or last.first_location[:2] != first[:2]
        else:
            vx, vy, _ = runner.velocity
            slow = math.hypot(vx, vy) < RUN_SPEED / 2 or not runner.grounded
            due = slow or not 0 <= runner.time - self._moved_at < _REPEAT_MOVE or move != last
        if due:
            self._move, self._moved_at = move, runner.time
            orders.append(move)
        if jump := runner.jump():
            orders.append(jump)
        return orders
