"""This module cuts a recording into the trials that a comparison counts, and counts what the player did in each."""

from dataclasses import dataclass

from bot import Tick
from gamebots_client import Export, Message
from gamebots_client import messages as m
from gamebots_client.recordings.reader import Recording
from membot.replay.observed import InferringPlayback


@dataclass
class Tally:
    """A `Tally` counts what the recorded player did during a part of one trial.

    Attributes:
        dealt: The damage that it did to enemies.
        taken: The damage that it took.
        kills: Its kills.
        died: Its deaths.
        captures: +1 if its team captured a flag, -1 if the other team did, and otherwise 0.
        outcome: The trial's outcome, if the trial ended in this part and the lines show who won.
    """

    dealt: int = 0
    taken: int = 0
    kills: int = 0
    died: int = 0
    captures: int = 0
    outcome: int | None = None


class TrialPlayback(InferringPlayback):
    """A `TrialPlayback` keeps `tallies` by the number of the trial. The caller clears them as it reads them."""

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        self.trial = 1  # the one under way
        self.tallies: dict[int, Tally] = {}
        self._totals = (0, 0, 0, 0)
        self._players = 0  # on the latest scoreboard
        self._step: tuple[str, int] | None = None  # the timestamp of the latest death, and the first trial to end then

    def receive(self, line: str, late: bool) -> Export | Tick | Message | None:
        """Take one of the server's lines, count its damage, and end the trial at a death or a capture."""
        observer, outcomes = self.observer, len(self.observer.outcomes)
        seen = super().receive(line, late)
        if type(seen) is Tick:
            self._step = None
            self._players = len(seen.batch.scores) or self._players
            for capture in observer.working_memory.side.captures if seen.flags else ():
                self._tally(self.trial).captures = capture
                self._end_trial(capture)
        elif isinstance(seen, m.Hit | m.Damaged | m.Killed | m.Died):
            self._count()
            if isinstance(seen, m.Killed | m.Died) and not (self.restarting or observer.working_memory.side.for_flags):
                self._end_trial(self._outcome_of(seen, sum(observer.outcomes[outcomes:])))
                if self._step is None or self._step[0] != self._stamp():
                    self._step = self._stamp(), self.trial - 1
        return seen

    def _count(self) -> None:
        """Add what is new in the observer's totals. As in a comparison, a trial gets all its last step's damage."""
        observer, before = self.observer, self._totals
        self._totals = observer.dealt, observer.taken, observer.kills, observer.deaths
        dealt, taken, kills, died = (now - then for now, then in zip(self._totals, before, strict=True))
        if dealt or taken:
            tally = self._tally(self._step[1] if self._step and self._step[0] == self._stamp() else self.trial)
            tally.dealt, tally.taken = tally.dealt + dealt, tally.taken + taken
        if kills or died:
            tally = self._tally(self.trial)
            tally.kills, tally.died = tally.kills + kills, tally.died + died

    def _outcome_of(self, death: m.Killed | m.Died, observed: int) -> int | None:
        """Return the outcome of the trial that a death ends. `observed` is the observer's, or 0 if it has none."""
        if not self._is_free_for_all():
            return observed or None
        me = self.observer.working_memory.enemies.me
        if isinstance(death, m.Killed):
            return int(death.killer == me)
        return -1 if death.killer in ("", me) else 0

    def _is_free_for_all(self) -> bool:
        memory = self.observer.working_memory
        if memory.side.playing:
            return False
        crowded = self.server == "arena" and self._players > 2  # the game's scoreboard may list spectators
        return crowded or memory.enemies.count > 1 or self.recording.header.get("free_for_all") is True

    def _end_trial(self, outcome: int | None) -> None:
        self._tally(self.trial).outcome = outcome
        self.trial += 1

    def _stamp(self) -> str:
        return self.recording.line.partition(" ")[0]

    def _tally(self, trial: int) -> Tally:
        return self.tallies.setdefault(trial, Tally())
