"""Plays a recording back to an observer, which sees what the recorded bot saw."""

from bot import Bot, Observer, Reasons, Tick
from bot.observer import Observation
from gamebots_client import Export, ObserverSession, ProtocolError, RefusedError, ServerKind
from gamebots_client.recordings import notes
from gamebots_client.recordings.reader import RECEIVED, Entry

ANY_PASSWORD = "hidden"  # a recording never holds the real one
_LONGEST_GAP = 10.0  # between batches, in game seconds; a bot is dead for less, so a longer one was spent away
_USUAL_GAP = 0.25


class Playback:
    """Tells the observer which behaviour the recorded bot was in, so a `learner` gets the very events that it got.

    Give `take` every entry in turn, and call `observer.flush` at the end.
    """

    def __init__(self, learner: Bot | None = None) -> None:
        self.observer = Observer(learner, ANY_PASSWORD)
        self.reasons = Reasons()  # the latest noted
        self.late = False  # the bot did not act on the latest tick
        self.seconds = 0.0  # of game time since the first tick, running on over reconnections and changes of map
        self.server: ServerKind | None = None  # None for a capture that began after the handshake
        self.observed = False  # the lines come from the observer port
        self._next_is_late = False
        self._tick_time: float | None = None

    def take(self, entry: Entry) -> Observation:
        """What this entry completes: an export, a tick, or a message that stands by itself."""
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
        """Takes one of the server's lines."""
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
        """Takes a note or a command of the recorded bot's."""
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
