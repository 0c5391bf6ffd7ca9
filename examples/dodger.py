"""This bot adds a command of its own to those that the body sends.

    membot compare examples/dodger.py:Dodger

It dodges a projectile that will soon pass near. `Decision(..., dodge=True)` would do that too, and would also choose
the side. The bot makes the command itself here, to show how the field `also` is used.
"""

from gamebots_client import commands
from mapdata.angles import angles, heading
from membot import Behaviour, Bot, Decision, Tick, Why


class Dodger(Bot):
    def decide(self, tick: Tick) -> Decision:
        behaviour = Behaviour.ENGAGE if tick.enemy and tick.armed else Behaviour.COLLECT_ITEMS
        for threat in tick.threats:
            close = threat.seconds < 0.7 and threat.miss < 200
            if close and tick.batch.me and tick.navigator.dodge_landing(threat.away):
                turn = angles(threat.away)[1] - tick.batch.me.rotation[1]  # relative to where the bot faces
                why = Why(f"a shot will pass within {threat.miss:.0f}")
                return Decision(behaviour, why=why, also=[commands.Dodge(heading(0, turn))])
        return Decision(behaviour)
