"""The trials of a run, as its players' lines tell them."""

from collections.abc import Sequence, Sized
from typing import NamedTuple, Protocol

from bot import Bot, Observer
from bot.observer import CAPTURE
from mapdata.catalogue import mode_by_damage_type
from membot.matches.plan import RunPlan, TrialDetail


class Ending(NamedTuple):
    """The end of a trial as the arena knows it, which may be before any player does."""

    victim: int | None
    """The seat of the player who died, or None for a capture."""
    scorer: int | None
    """The seat of the killer, if there is one, or of the player who captured the flag."""
    cause: str

    @property
    def outcome(self) -> int:
        """Where there are two sides: +1 if that of seat 0 won, and otherwise -1."""
        won = self.scorer is not None and self.scorer % 2 == 0 if self.victim is None else self.victim % 2 == 1
        return 1 if won else -1


class Scoring(Protocol):
    @property
    def outcomes(self) -> Sequence[int]:
        """One for each trial so far."""

    def close_trial(self, index: int) -> TrialDetail:
        """The details of a trial that has just ended. Of two that end in one step, the first has the step's damage."""

    def close_unheard(self, ending: Ending) -> tuple[int, TrialDetail]:
        """The outcome and details of the next trial, when a failure has kept the news of its end from the players."""


def scorecard_for(plan: RunPlan, players: Sequence[Observer]) -> Scoring:
    """For two sides, whose `players` are given by seat."""
    if plan.game == "deathmatch":
        return Scorecard(*players)
    return (FlagScorecard if plan.game == "capture-the-flag" else TeamScorecard)(players)


def clear_counts(player: Observer) -> None:
    """Makes a player that has played a match ready for the scorecard of the next."""
    player.outcomes, player.causes = [], []
    player.dealt = player.taken = player.deaths = 0


class _TwoSides:
    _details: "_Details"

    def close_unheard(self, ending: Ending) -> tuple[int, TrialDetail]:
        return ending.outcome, self._details.take(ending.cause)


class Scorecard(_TwoSides):
    """A duel's. A trial ends at each death that counts for `observer`."""

    def __init__(self, observer: Observer, opponent: Observer | None = None) -> None:
        self.outcomes = observer.outcomes
        self._observer, self._opponent = observer, opponent or Observer()
        self._details = _Details([observer], [self._opponent])

    def close_trial(self, index: int) -> TrialDetail:
        # KIL names no cause for a death out of sight, but the victim is always told.
        return self._details.take(self._observer.causes[index] or "".join(self._opponent.causes[index : index + 1]))


class FlagScorecard(_TwoSides):
    """A trial ends at each capture, when the first player hears of it."""

    def __init__(self, players: Sequence[Observer]) -> None:
        self.outcomes = players[0].outcomes
        self._details = _Details(players[::2], players[1::2])

    def close_trial(self, index: int) -> TrialDetail:
        return self._details.take(CAPTURE)


class TeamScorecard(_TwoSides):
    """A trial ends at each death, and the victim's side loses it."""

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
    """A trial ends at each death. It is +1 for the killer, or -1 for a victim that nobody else killed, as in the game.

    `frags` and `details` are by seat and trial. As a `Scoring`, it gives those of seat 0.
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

    def close_unheard(self, ending: Ending) -> tuple[int, TrialDetail]:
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
    """Each death is taken from its victim's lines, since the others are told less."""

    def __init__(self, players: Sequence[Observer]) -> None:
        self.causes: list[str] = []
        self._players, self._counted = players, [0] * len(players)

    def new(self) -> list[tuple[int, int | None]]:
        """The seats of the victim and the killer, for each death since the last call."""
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
    """Cuts two sides' running totals into trials. The memories are those of each side's first player."""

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
    """The key of the weapon that deals this type of damage, or else the type's own name."""
    source = mode_by_damage_type(damage_type)
    return source[0].key if source else damage_type.rpartition(".")[2].removeprefix("DamType")


def _sizes(bot: Bot) -> dict[str, int]:
    return {name: len(memory) for name, memory in bot.memories.items() if isinstance(memory, Sized)}
