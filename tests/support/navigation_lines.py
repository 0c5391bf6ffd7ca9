"""A navigator fed with lines in the forms that the server's source writes. The arena has no part."""

from bot.navigation import Navigator
from gamebots_client import Batch, Export, Session, commands

ME = "DM-X.ObservedRemoteBot3"


def nav(name, location, keys="", *links):
    lines = [f"NAV {{Id DM-X.{name}}} {{Location {location}}} {{Visible false}} {keys}".strip(), "SNGP"]
    for target, flags, *more in links:
        lines.append(
            " ".join([f"INGP {{Id DM-X.{target}}} {{Flags {flags}}} {{CollisionR 72}} {{CollisionH 100}}", *more])
        )
    return [*lines, "ENGP"]


class Wire:
    def __init__(self, points, *movers):
        self.session, self.time = Session(commands.Init()), 10.0
        export = self.feed("HELLO_BOT", "SHS", "SNAV", *points, "ENAV", "SMOV", *movers, "EMOV", "EHS")
        assert isinstance(export, Export)
        self.navigator = Navigator(export)

    def feed(self, *lines):
        return [self.session.receive(line) for line in lines][-1]

    def event(self, *lines):
        for line in lines:
            self.navigator.notice(self.feed(line))

    def look(self, at, *seen, velocity="0.00,0.00,0.00", health=100, yaw=0):
        self.time += 0.25
        me = f"SLF {{BotId {ME}}} {{Location {at}}} {{Rotation 0,{yaw},0}} {{Velocity {velocity}}} {{Health {health}}}"
        batch = self.feed(f"BEG {{Time {self.time}}}", me, *seen, f"END {{Time {self.time}}}")
        assert isinstance(batch, Batch)
        self.navigator.observe(batch, batch.me)
        self.navigator.release()

    def tick(self, at, goal, *seen, **me):
        self.look(at, *seen, **me)
        return self.navigator.go_to(goal)


def heading(orders):
    """Where along X a lone MOVE would leave the bot."""
    (move,) = orders
    return (move.second_location or move.first_location)[0]
