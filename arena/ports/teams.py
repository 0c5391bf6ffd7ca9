"""This module has the commands and the lines that only the team games have."""

from arena.ports.command import Command
from arena.ports.recurring import encode_recurring
from arena.world import perception
from arena.world.contestant import NO_TEAM, Contestant, Pawn
from arena.world.flag import Flag
from arena.world.match import Match
from gamebots_client import encode
from gamebots_client import messages as m


def team_for_joiner(match: Match, wanted: int) -> int:
    """Return the team of a new player who asked for `wanted`. One who asks for no team is red."""
    return _pick(match, 0 if wanted == NO_TEAM else wanted) if match.team_scores else NO_TEAM


def change_team(match: Match, player: Contestant, command: Command) -> m.TeamChanged | None:
    """Carry out CHANGETEAM and return its answer. A deathmatch ignores it, and a fair match refuses it.

    The body neither dies nor moves, and only its player is told.
    """
    if not (match.team_scores and command.text("team")):
        return None
    wanted, before = int(command.number("team")), player.team
    if not match.rules.fair_play:
        player.team = _pick(match, wanted)
    answer = m.TeamChanged(None, player.team != before, wanted)
    player.out.append(encode(answer))
    return answer


def score_lines(match: Match) -> list[str]:
    """Return a TES line for each team."""
    return [encode_recurring(m.TeamScore(str(team), team, score)) for team, score in enumerate(match.team_scores)]


def flag_lines(match: Match, pawn: Pawn) -> list[str]:
    """Return the FLG lines of a pawn's batch. A flag's state is always given, and its place only if it is seen."""
    return [_flag_line(match, pawn, flag) for flag in match.flags]


def placed_flags(match: Match) -> list[m.Flag]:
    """Return the FLG messages as the control port sends them, each with the flag's place."""
    return [
        m.Flag(flag.id, flag.team, flag.state, None, flag.location, flag.holder.player.id if flag.holder else None)
        for flag in match.flags
    ]


def _flag_line(match: Match, pawn: Pawn, flag: Flag) -> str:
    holder, location = flag.holder, flag.location
    seen = holder is pawn or (
        perception.in_cone(pawn, location)
        and (perception.has_line(match, pawn, holder) if holder else match.physics.clear(pawn.eye, location))
    )
    details = (location, holder.player.id if holder else "") if seen else ()
    return encode_recurring(m.Flag(flag.id, flag.team, flag.state, seen, *details))


def _pick(match: Match, wanted: int) -> int:
    """Return the team for a request. Any number but 0 and 1 asks for the smaller team."""
    return wanted if wanted in (0, 1) else min((0, 1), key=[player.team for player in match.players].count)
