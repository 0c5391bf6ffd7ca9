"""This module infers captures from the states of the flags, because the observer port sends no scores."""

from collections.abc import Iterable

from gamebots_client import messages as m


class CaptureCounter:
    """A `CaptureCounter` counts a capture whenever a flag that was held is at home in the next batch.

    A flag also goes home when its carrier falls into a pit. So nothing is counted if, between the two batches, the
    match was restarted, or a player who may have been the carrier died or left.
    """

    def __init__(self, players: Iterable[m.Player]) -> None:
        self._teams = {player.id: player.team for player in players}
        self._held: dict[int, str | None] = {}  # the carrier of each team's held flag; None if out of sight
        self._captures = [0, 0]

    def lose(self, player_id: str) -> None:
        """Note that a player has died or left, so that a flag which it may have held counts as no capture."""
        team = self._teams.get(player_id)
        self._held = {
            owner: carrier
            for owner, carrier in self._held.items()
            if (carrier != player_id if carrier else team == owner)
        }

    def restart(self) -> None:
        """Forget which flags were held, so that their return counts as no capture."""
        self._held = {}

    def scores(self, flags: Iterable[m.Flag]) -> list[m.TeamScore]:
        """Take the flags of the next batch, and return each team's captures since the count began."""
        held, self._held = self._held, {}
        for flag in flags:
            if flag.state.lower() == "held":
                self._held[flag.team] = flag.holder or None
            elif flag.state.lower() == "home" and flag.team in held and flag.team in (0, 1):
                self._captures[1 - flag.team] += 1
        return [m.TeamScore(str(team), team, count) for team, count in enumerate(self._captures)]
