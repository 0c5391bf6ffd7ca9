"""This module plays a recording back to an `Observer`, which then sees what the recorded bot saw."""

from bot import Bot, Observer, Reasons, Tick
from bot.observer import Observation
from gamebots_client import Export, ObserverSession, ProtocolError, RefusedError, ServerKind
from gamebots_client.recordings import notes
from gamebots_client.recordings.reader import RECEIVED, Entry

ANY_PASSWORD = "hidden"  # a recording never holds the real one
# A bot is dead for fewer game seconds than this, so a longer gap between batches was spent away from the match. Such a
# gap is counted as a usual one.
_LONGEST_GAP = 10.0
_USUAL_GAP = 0.25


class Playback:
    """A `Playback` feeds a recording's lines and noted behaviours to an observer, which makes the same events again.

    Give `take` every entry in turn, and call `observer.flush` at the end. A `learner` learns from those events.

    Attributes:
        observer: The observer, which turns the lines into ticks and events.
        reasons: The latest reasons that the recorded bot noted for its decision.
        late: Whether the bot did not act on the latest tick.
        seconds: The game time since the first tick, which runs on over reconnections and changes of map.
        server: The kind of server, or None for a capture that began after the handshake.
        observed: Whether the lines come from the observer port.
    """

    def __init__(self, learner: Bot | None = None) -> None:
        self.observer = Observer(learner, ANY_PASSWORD)
        self.reasons = Reasons()
        self.late = False
        self.seconds = 0.0
        self.server: ServerKind | None = None
        self.observed = False
        self._next_is_late = False
        self._tick_time: float | None = None

    def take(self, entry: Entry) -> Observation:
        """Take the next entry, and return what it completes: an export, a tick, a single message or None."""
        if entry.kind == RECEIVED:
            late, self._next_is_late = self._next_is_late, False
            try:
                return self.receive(entry.value, late)
            except (ProtocolError, RefusedError):  # that ended one connection, but the recording may hold more
                return None
        if entry.kind == notes.LATE:
            self._next_is_late = True
        elif entry.kind == notes.CLOSED:
            self.observer.flush()
        else:
            self.note(entry.kind, entry.value)
        return None

    def receive(self, line: str, late: bool) -> Observation:
        """Take one of the server's lines, and return what it completes."""
        if line.startswith("UPD "):  # a quarter of all lines, and good only for steering
            return None
        if line.startswith("HELLO_OBSERVER") and not self.observed:
            self.observed, self.observer.session = True, ObserverSession(None, ANY_PASSWORD)
        seen = self.observer.observe(line, late)
        if type(seen) is Tick:
            self.late = late
            self._take_tick(seen)
        elif type(seen) is Export:
            self._take_export(seen)
        return seen

    def note(self, kind: str, value: object) -> None:
        """Take a note, or a command that the recorded bot sent."""
        if kind == notes.WHY:
            self.reasons = Reasons.from_note(value)
            self._apply_reasons()

    def _apply_reasons(self) -> None:
        self.observer.set_behaviour(self.reasons.behaviour or None)
        self.observer.working_memory.aim = self.reasons.aim

    def _take_tick(self, tick: Tick) -> None:
        if self._tick_time is not None:
            gap = tick.time - self._tick_time
            self.seconds += gap if 0 < gap <= _LONGEST_GAP else _USUAL_GAP
        self._tick_time = tick.time
        if not self.late and not self.observer.finished:  # there is a new note only if the reasons have changed
            self._apply_reasons()

    def _take_export(self, export: Export) -> None:
        if export != Export():
            self.server = export.server
