"""This module infers the behaviours that a recording of an observed player lacks, by reading it twice."""

from copy import copy
from functools import cached_property

from bot import Behaviour, Bot, Gun, Reasons, Tick, Why
from bot.observer import Observation
from gamebots_client.recordings.reader import Entry, Recording
from membot.observing.inference import BehaviourInference
from membot.replay.playback import Playback
from membot.replay.teams import TeamPlayback

_INFERRED = Why("inferred from movement", gun_reason="seen in hand")


class InferringPlayback(TeamPlayback):
    """An `InferringPlayback` gives each tick of an observed player inferred reasons, as a bot records its own.

    It plays any other recording unchanged.
    """

    def __init__(self, recording: Recording, learner: Bot | None = None) -> None:
        super().__init__(recording, learner)
        self._unexplained: Tick | None = None

    def take(self, entry: Entry) -> Observation:
        """Take the recording's next entry, after setting the inferred reasons for the tick before it."""
        if tick := self._unexplained:
            self._unexplained, behaviour = None, self._inferred[self.observer.ticks - 1]
            alt = bool(tick.batch.me and tick.batch.me.alt_firing)
            gun = Gun(tick.weapon, alt).label if tick.weapon else None
            self.reasons = Reasons() if behaviour is None else Reasons(behaviour.label, gun, _INFERRED)
            self._apply_reasons()
        seen = super().take(entry)
        if self.observed and type(seen) is Tick:
            self._unexplained = seen
        return seen

    @cached_property
    def _inferred(self) -> list[Behaviour | None]:
        """Read the whole recording, and return the inferred behaviour at each of its ticks."""
        playback, inference = Playback(), BehaviourInference()
        playback.observer.listeners.append(inference.add)
        for entry in copy(self.recording):
            playback.take(entry)
        playback.observer.flush()
        return inference.behaviours()
