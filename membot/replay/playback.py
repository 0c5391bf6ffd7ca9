"""Follows a recorded match as its bot lived it, without deciding anything."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from bot import Behaviour, Bot, Event, Player
from gamebots_client import Batch, Export, Message, ProtocolError, RefusedError, Session, commands
from gamebots_client.recordings.reader import RECEIVED, Entry

ANY_PASSWORD = "hidden"  # a recording never holds the real one
_LONGEST_GAP = 10.0  # between batches, in game seconds; a bot is dead for less, so a longer one was spent away
_USUAL_GAP = 0.25
_BEHAVIOURS = {behaviour.label: behaviour for behaviour in Behaviour}

Received = Export | Batch | Message | None


@dataclass(frozen=True)
class Reasons:
    """A `why` note. With no behaviour, the bot drove the body itself or the file has no notes."""

    behaviour: str = ""
    gun: str | None = None
    rule: str = ""
    value: float | None = None
    exploring: bool = False
    ranking: tuple[tuple[str, float], ...] = ()


def _read_reasons(note: object) -> Reasons:
    """A user's bot may put anything in its Why. Its behaviour must be credited all the same."""
    if not isinstance(note, dict):
        return Reasons()
    try:
        return msgspec.convert(note, Reasons)
    except msgspec.ValidationError:
        return Reasons(str(note.get("behaviour", "")))


def feed(player: Player, line: str, late: bool) -> list[str]:
    """Gives a player one recorded line. A refusal ended that connection, but the recording may hold later ones."""
    try:
        return player.receive_line(line, late)
    except (ProtocolError, RefusedError):
        return []


class _Pupil(Bot):
    def __init__(self, learn: Callable[[Event], None]) -> None:
        super().__init__()
        self._learn = learn

    def learn(self, event: Event) -> None:
        self._learn(event)


class _TappedSession(Session):
    latest: Received = None

    def receive(self, line: str) -> Received:
        self.latest = super().receive(line)
        return self.latest


class Playback:
    """Runs a Player that never acts, and tells its working memory which behaviour the recorded bot was in.

    So `learn` gets the very events that the recorded bot got.
    """

    def __init__(self, learn: Callable[[Event], None] = lambda event: None) -> None:
        self.player = Player(_Pupil(learn))
        self.player.session = self._session = _TappedSession(commands.Init(), ANY_PASSWORD)
        self.reasons = Reasons()
        self.late = False  # the bot did not act on the latest batch
        self.seconds = 0.0  # of game time since the first batch, running on over reconnections and changes of map
        self._next_is_late = False
        self._batch_time: float | None = None

    def take(self, entry: Entry) -> Received:
        """What this entry completes: an export, a tick's batch, or a message that stands by itself."""
        if entry.kind == RECEIVED:
            return self._receive(entry.value)
        if entry.kind == "late":
            self._next_is_late = True
        elif entry.kind == "closed":
            self.player.flush()
        elif entry.kind == "why":
            self.reasons = _read_reasons(entry.value)
            self._act_as_recorded()
        return None

    def _receive(self, line: str) -> Received:
        late, self._next_is_late, self._session.latest = self._next_is_late, False, None
        if line.startswith("UPD "):  # a quarter of all lines, and good only for steering
            return None
        feed(self.player, line, late=True)
        received: Received = self._session.latest
        if type(received) is Batch:
            if received.me is None:
                return None
            self._advance(received.time)
            self.late = late
            if not late and not self.player.finished:
                self._act_as_recorded()  # there is a new note only if the reasons have changed
        return received

    def _act_as_recorded(self) -> None:
        self.player.working_memory.behaviour = _BEHAVIOURS.get(self.reasons.behaviour)

    def _advance(self, now: float) -> None:
        if self._batch_time is not None:
            gap = now - self._batch_time
            self.seconds += gap if 0 < gap <= _LONGEST_GAP else _USUAL_GAP
        self._batch_time = now
