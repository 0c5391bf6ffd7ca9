"""This module has the rule by which veteran and marksman choose their roles in capture the flag."""

import math

from bot.decision import FlagBehaviour
from bot.senses.flags import Flags
from bot.senses.team import Team
from bot.tick import Tick

_PLAYERS_A_DEFENDER = 3  # one player in this many defends
_NEAR_THEIR_FLAG = 1500.0


def scripted_role(tick: Tick, team: Team, flags: Flags) -> tuple[FlagBehaviour, str] | None:
    """Return the role that the first applicable rule gives, with the reason, or None to fetch a weapon first."""
    ours, theirs = flags.ours, flags.theirs
    if flags.carrying:
        if ours.state == "held" and not team.mates:
            return FlagBehaviour.DEFEND_FLAG, "each side has the other's flag, and it has no mate to recover ours"
        return FlagBehaviour.BRING_FLAG_HOME, "it has their flag"
    if theirs.state != "held" and theirs.location and math.dist(theirs.location, tick.location) < _NEAR_THEIR_FLAG:
        return FlagBehaviour.TAKE_FLAG, "their flag is near"
    if ours.state != "home":
        return FlagBehaviour.DEFEND_FLAG, "our flag is away"
    if not tick.armed:
        return None
    # Every team-mate sorts the same ids, so they agree on the roles without talking.
    me = tick.batch.me.bot_id if tick.batch.me else ""
    if sum(mate.id < me for mate in team.mates) < (len(team.mates) + 1) // _PLAYERS_A_DEFENDER:
        return FlagBehaviour.DEFEND_FLAG, "it is a defender"
    return FlagBehaviour.TAKE_FLAG, "it is an attacker"
