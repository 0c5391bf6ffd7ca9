"""This module works out the trials of a run from the lines that its players receive."""

from collections.abc import Sequence, Sized
from typing import NamedTuple, Protocol

from bot import Bot, Observer
from bot.observer import CAPTURE
from mapdata.catalogue import mode_by_damage_type
from membot.matches.plan import RunPlan, TrialDetail


class Ending(NamedTuple):
    """An `Ending` is the end of a trial as the arena knows it, which may be before any player has been told.

    Attributes:
        victim: The seat of the player who died, or None for a capture.
        scorer: The seat of the killer, if there is one, or of the player who captured the flag.
        cause: The type of damage that killed the victim, or `CAPTURE`.
    """

    victim: int | None
    scorer: int | None
    cause: str

    @property
    def outcome(self) -> int:
        """This is +1 if the side in seat 0 won the trial, and -1 if the other of two sides did."""
        won = self.scorer is not None and self.scorer % 2 == 0 if self.victim is None else self.victim % 2 == 1
        return 1 if won else -1


class Scoring(Protocol):
    """A `Scoring` is a scorecard: it gives the outcome and the details of each trial of one match."""

    @property
    def outcomes(self) -> Sequence[int]:
        """These are the outcomes of the trials so far, for the side in seat 0."""

    def close_trial(self, index: int) -> TrialDetail:
        """Return the details of a trial that has just ended. If two end in one step, the first gets all the damage."""

    def close_unreported(self, ending: Ending) -> tuple[int, TrialDetail]:
        """Return the outcome and details of the next trial, whose end a failure has kept from the players."""


def scorecard_for(plan: RunPlan, players: Sequence[Observer]) -> Scoring:
    """Return the scorecard for the plan's game between two sides, whose `players` are given by seat."""
    if plan.game == "deathmatch":
        return Scorecard(*players)
    return (FlagScorecard if plan.game == "capture-the-flag" else TeamScorecard)(players)


def clear_counts(player: Observer) -> None:
    """Reset a player's counts after one match, so that the next match's scorecard starts from zero."""
    player.outcomes, player.causes = [], []
    player.dealt = player.taken = player.deaths = 0


class _TwoSides:
    _details: "_Details"

    def close_unreported(self, ending: Ending) -> tuple[int, TrialDetail]:
        return ending.outcome, self._details.take(ending.cause)


class Scorecard(_TwoSides):
    """A `Scorecard` scores a duel. A trial ends at each death that counts for `observer`."""

    def __init__(self, observer: Observer, opponent: Observer | None = None) -> None:
        self.outcomes = observer.outcomes
        self._observer, self._opponent = observer, opponent or Observer()
        self._details = _Details([observer], [self._opponent])

    def close_trial(self, index: int) -> TrialDetail:
        # KIL names no cause for a death out of sight, but the victim is always told.
        return self._details.take(self._observer.causes[index] or "".join(self._opponent.causes[index : index + 1]))


class FlagScorecard(_TwoSides):
    """A `FlagScorecard` scores capture the flag. A trial ends when the first player is told of a capture."""

    def __init__(self, players: Sequence[Observer]) -> None:
        self.outcomes = players[0].outcomes
        self._details = _Details(players[::2], players[1::2])

    def close_trial(self, index: int) -> TrialDetail:
        return self._details.take(CAPTURE)


class TeamScorecard(_TwoSides):
    """A `TeamScorecard` scores a team deathmatch. A trial ends at each death, and the victim's side loses it."""

    def __init__(self, players: Sequence[Observer]) -> None:
        self._deaths, self._details = _Deaths(players), _Details(players[::2], players[1::2])
        self._outcomes: list[int] = []

    @property
    def outcomes(self) -> Sequence[int]:
        self._outcomes += [1 if victim % 2 else -1 for victim, _ in self._deaths.new()]
        return self._outcomes

    def close_trial(self, index: int) -> TrialDetail:
        return self._details.take(self._deaths.causes[index])


class FreeForAllScorecard:
    """A `FreeForAllScorecard` scores a free-for-all, in which a trial ends at each death.

    As in the game, the killer gets +1, and a victim that nobody else killed gets -1. `frags` and `details` are indexed
    by seat and then by trial. As a `Scoring`, it gives those of seat 0.
    """

    def __init__(self, players: Sequence[Observer]) -> None:
        self.frags: list[list[int]] = [[] for _ in players]
        self.details: list[list[TrialDetail]] = [[] for _ in players]
        self._deaths, self._details = _Deaths(players), [_Details([player], ()) for player in players]

    @property
    def outcomes(self) -> Sequence[int]:
        for victim, killer in self._deaths.new():
            self._add_frag(victim, killer)
        return self.frags[0]

    def close_trial(self, index: int) -> TrialDetail:
        return self._add_details(self._deaths.causes[index])

    def close_unreported(self, ending: Ending) -> tuple[int, TrialDetail]:
        self._add_frag(ending.victim, ending.scorer)
        return self.frags[0][-1], self._add_details(ending.cause)

    def _add_frag(self, victim: int | None, killer: int | None) -> None:
        scorer = victim if killer is None else killer
        for seat, frags in enumerate(self.frags):
            frags.append(0 if seat != scorer else -1 if seat == victim else 1)

    def _add_details(self, cause: str) -> TrialDetail:
        for taken, details in zip(self.details, self._details, strict=True):
            taken.append(details.take(cause))
        return self.details[0][-1]


class _Deaths:
    """This lists a match's deaths. Each is taken from its victim's lines, since the other players are told less."""

    def __init__(self, players: Sequence[Observer]) -> None:
        self.causes: list[str] = []
        self._players, self._counted = players, [0] * len(players)

    def new(self) -> list[tuple[int, int | None]]:
        """Return the seats of the victim and the killer, for each death since the last call."""
        found = []
        victims = [seat for seat, player in enumerate(self._players) if self._counted[seat] < player.deaths]
        for seat in sorted(victims, key=lambda seat: self._players[seat].last_death_number):
            player = self._players[seat]
            while self._counted[seat] < player.deaths and (death := player.last_death):
                self._counted[seat] += 1
                killers = (n for n, other in enumerate(self._players) if other.session.bot_id == death.killer)
                found.append((seat, next(killers, None) if death.killer else None))
                self.causes.append(death.damage_type or "")
        return found


class _Details:
    """This splits two sides' running totals into trials. The memory sizes are those of each side's first player."""

    def __init__(self, side: Sequence[Observer], opponents: Sequence[Observer]) -> None:
        self._side, self._opponents = side, opponents
        self._earlier = [0, 0, 0, 0]  # the totals as the last trial ended

    def take(self, cause: str) -> TrialDetail:
        sides = self._side, self._opponents
        totals = [sum(getattr(each, kind) for each in side) for side in sides for kind in ("dealt", "taken")]
        dealt, taken, their_dealt, their_taken = (now - then for now, then in zip(totals, self._earlier, strict=True))
        self._earlier = totals
        detail = TrialDetail(
            dealt=dealt,
            taken=taken,
            weapon=weapon_of(cause),
            memory_sizes=_sizes(self._side[0].bot),
            opponent_memory_sizes=_sizes(self._opponents[0].bot) if self._opponents else {},
        )
        if self._opponents:
            detail["opponent_dealt"], detail["opponent_taken"] = their_dealt, their_taken
        return detail


def weapon_of(damage_type: str) -> str:
    """Return the key of the weapon that deals this type of damage, or else the type's own name."""
    source = mode_by_damage_type(damage_type)
    return source[0].key if source else damage_type.rpartition(".")[2].removeprefix("DamType")


def _sizes(bot: Bot) -> dict[str, int]:
    return {name: len(memory) for name, memory in bot.memories.items() if isinstance(memory, Sized)}
