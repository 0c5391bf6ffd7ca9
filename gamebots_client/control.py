"""These are the commands that only the control port takes. They manage the players, the match and the map.

The control port also takes `Ready`, `Password`, `Ping` and `Quit` from `gamebots_client.commands`. A field that is left
as None is not sent.
"""

from msgspec import field

from gamebots_client.wire import Command, Ref, Rot, Vec


class AddBot(Command, tag="ADDBOT", frozen=True):
    """`ADDBOT` adds one of the game's own bots. The `Joined` message that follows gives its id.

    Attributes:
        name: The bot's name. The server cuts it to 20 characters, turns spaces into underscores, and replaces a name
            that is in use.
        start_location: Where to spawn, in uu. By default the server chooses one of the map's starts.
        start_rotation: Which way to face, in rotation units.
        skill: The bot's skill, above 0 and up to 7. The default is the server's own difficulty.
        team: The team to join in a team game: 0 for red, which is the default, or 1 for blue.
    """

    name: str | None = None
    start_location: Vec | None = None
    start_rotation: Rot | None = None
    skill: float | None = None
    team: int | None = None


class Kick(Command, tag="KICK", frozen=True):
    """`KICK` removes a bot from the match. It has no effect on a person.

    Attributes:
        id: The bot's player id.
    """

    id: Ref


class Kill(Command, tag="KILL", frozen=True):
    """`KILL` kills a player, which costs that player a point.

    Attributes:
        id: The player's id.
    """

    id: Ref


class RespawnPlayer(Command, tag="RESPAWN", frozen=True):
    """`RESPAWN` gives a player a new body. A player who is alive is killed first, and loses a point.

    Attributes:
        id: The player's id.
        start_location: Where to spawn, in uu. By default the server chooses one of the map's starts.
        start_rotation: Which way to face, in rotation units.
    """

    id: Ref
    start_location: Vec | None = None
    start_rotation: Rot | None = None


class GetMaps(Command, tag="GETMAPS", frozen=True):
    """`GETMAPS` asks for the maps of the present game type. The server answers with a `MapName` for each."""


class ChangeMap(Command, tag="CHANGEMAP", frozen=True):
    """`CHANGEMAP` loads another map, which ends every connection to the server.

    Attributes:
        map_name: The map's name, exactly as `GetMaps` gives it. Any other spelling is ignored.
    """

    map_name: str


class ConfigureGame(Command, tag="CONFGAME", frozen=True):
    """`CONFGAME` restarts the match or changes its rules. The server saves the rules in its ini file.

    Attributes:
        restart: Whether to respawn every player and reset the scores, the items and the match clock. The server does
            this before it reads the other fields, so send new limits in an earlier command.
        weapon_stay: Whether a weapon stays on the map when a player picks it up.
        weapon_throwing: Whether players may throw their weapons away.
        goal_score: The score that wins the match. It must be at least 1.
        time_limit: The length of the match, in minutes. It must be at least 1.
        max_lives: How many lives each player has.
        game_message: A text to show on the screens of the people in the game.
        game_message_time: The seconds for which that text is shown.
    """

    restart: bool | None = None
    weapon_stay: bool | None = None
    weapon_throwing: bool | None = None
    goal_score: int | None = None
    time_limit: int | None = None
    max_lives: int | None = None
    game_message: str | None = None
    game_message_time: float | None = None


class SetGameSpeed(Command, tag="SETGAMESPEED", frozen=True):
    """`SETGAMESPEED` makes the game run faster or slower, until the next map is loaded.

    Attributes:
        speed: The multiple of the normal speed, from 0.1 to 50.
    """

    speed: float


class StartPlayers(Command, tag="STARTPLRS", frozen=True):
    """`STARTPLRS` resumes the control port's regular reports of the players, which are on at first.

    Attributes:
        humans: Whether the reports include people.
        gb_bots: Whether they include the bots that joined at the bot port.
        unreal_bots: Whether they include the game's own bots.
    """

    humans: bool | None = None
    gb_bots: bool | None = field(default=None, name="GBBots")
    unreal_bots: bool | None = None


class EndPlayers(Command, tag="ENDPLRS", frozen=True):
    """`ENDPLRS` stops the control port's regular reports of the players. One `Alive` a second still comes."""


class GetPlayers(Command, tag="GETPLRS", frozen=True):
    """`GETPLRS` asks once for a `Player` message about each player."""


class Pause(Command, tag="PAUSE", frozen=True):
    """`PAUSE` pauses or resumes the game.

    Attributes:
        pause_bots: True to pause only the bots, or False to resume them.
        pause_all: True to pause the whole game, or False to resume it.
    """

    pause_bots: bool | None = None
    pause_all: bool | None = None
