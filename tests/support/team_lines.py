"""The lines of team games, written as text from the protocol's description."""

from bot import AdvanceBot, Player
from tests.support import document_lines as wire
from tests.support.document_lines import FOE, listed, vec

MATE, LATE = wire.HUMAN, wire.NATIVE
RED, BLUE = 0, 1
BASES = (0, 0, 0), (1600, 0, 0)


def export(game="BotTeamGame", goal=0, seconds=0, bases=BASES, **description):
    nfo = (
        f"NFO {{Gametype {game}}} {{WeaponStay True}} {{GamePaused False}} {{BotsPaused False}} {{Level DM-X}} "
        f"{{GoalTeamScore {goal}}} {{MaxTeams 2}} {{MaxTeamSize 16}} {{TimeLimit {seconds}}}"
    )
    if game == "BotCTFGame" and bases:
        nfo += f" {{RedBaseLocation {vec(bases[RED])}}} {{BlueBaseLocation {vec(bases[BLUE])}}}"
    return [nfo if line.startswith("NFO ") else line for line in wire.export(**description)]


def tes(red, blue):
    return [f"TES {{Id {team}}} {{Team {team}}} {{Score {score}}}" for team, score in enumerate((red, blue))]


def flg(team, state="Home", place=None, holder="None"):
    seen = f"{{Visible True}} {{Location {vec(place)}}} {{Holder {holder}}}" if place else "{Visible False}"
    return f"FLG {{Id DM-X.x{('Red', 'Blue')[team]}Flag}} {{Team {team}}} {{State {state}}} {seen}"


def vmt(sender, text):
    return f"VMT {{Id {sender}}} {{Name Someone}} {{ControlServer False}} {{Text {text}}}"


class TeamMatch(wire.Match):
    """A blue player, with one mate and one enemy that were there before it."""

    def __init__(self, bot=None, game="BotTeamGame", team=None, **description):
        self.bot = bot or AdvanceBot()
        self.events, self.sent, self.time = [], [], 10.0
        self.player = Player(self.bot, team=team)
        self.player.listeners.append(self.events.append)
        self.description = {"game": game, "players": [listed(FOE, RED), listed(MATE, BLUE)]} | description
        self.connect()

    def connect(self):
        self.hear("HELLO_BOT", *export(**self.description), *wire.ADMISSION, *wire.SPAWN)

    def batch(self, *seen, **me):
        return super().batch(*seen, **{"team": BLUE} | me)
