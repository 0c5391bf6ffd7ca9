"""This module has the rules of a team deathmatch."""

from arena.games.deathmatch import Deathmatch
from arena.world.contestant import Contestant, Pawn
from arena.world.match import Match


class TeamDeathmatch(Deathmatch):
    """In a `TeamDeathmatch`, red plays against blue, and each player's points also count for the team."""

    name = "BotTeamGame"

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        match.team_scores = [0, 0]

    def score_death(self, victim: Contestant, killer: Contestant | None) -> None:
        scorer, points = self._score_frag(victim, killer)
        self._match.team_scores[scorer.team] += points

    def standings(self) -> list[int]:
        return self._match.team_scores

    def lose_enemy(self, pawn: Pawn) -> None:
        """Do nothing. In team games the game's own AI does not step in, so the fire goes on."""

    def reset(self) -> None:
        super().reset()
        self._match.team_scores = [0, 0]
