"""Cuts a recording into the trials that a comparison counts, and says what the recorded player did in each."""

from dataclasses import dataclass

from bot import Tick
from gamebots_client import Export, Message
from gamebots_client import messages as m
from gamebots_client.recordings.reader import Recording
from membot.replay.observed import InferringPlayback


@dataclass
class Tally:
    """What the recorded player did in a stretch of one trial."""

    dealt: int = 0
    taken: int = 0
    kills: int = 0
    died: int = 0
    captures: int = 0  # +1 by its team, or -1 by the other
    outcome: int | None = None  # of the trial, if it ended in this stretch and the lines show who won


class TrialPlayback(InferringPlayback):
    """A playback that keeps `tallies`, by the number of the trial. Whoever reads them clears them."""

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        self.trial = 1  # the one under way
        self.tallies: dict[int, Tally] = {}
        self._totals = (0, 0, 0, 0)
        self._players = 0  # on the latest scoreboard
        self._step: tuple[str, int] | None = None  # the stamp of the latest death, and the first trial to end then

    def receive(self, line: str, late: bool) -> Export | Tick | Message | None:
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
        """Adds what is new in the observer's totals. As in a comparison, a trial has all of its last step's damage."""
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
        """`observed` is the outcome for the player's side, or 0 if the observer could not tell."""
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
