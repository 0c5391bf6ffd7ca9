"""Commands that only the control port takes. READY, PASSWORD, PING and QUIT are as on the bot port."""

from msgspec import field

from gamebots_client.wire import Command, Ref, Rot, Vec


class AddBot(Command, tag="ADDBOT", frozen=True):
    """Adds one of the game's own bots; JOIN gives its id."""

    name: str | None = None
    start_location: Vec | None = None
    start_rotation: Rot | None = None
    skill: float | None = None
    team: int | None = None


class Kick(Command, tag="KICK", frozen=True):
    id: Ref


class Kill(Command, tag="KILL", frozen=True):
    id: Ref


class RespawnPlayer(Command, tag="RESPAWN", frozen=True):
    id: Ref
    start_location: Vec | None = None
    start_rotation: Rot | None = None


class GetMaps(Command, tag="GETMAPS", frozen=True):
    pass


class ChangeMap(Command, tag="CHANGEMAP", frozen=True):
    """The name must be exactly as GETMAPS gives it."""

    map_name: str


class ConfigureGame(Command, tag="CONFGAME", frozen=True):
    """`restart` is applied before the other keys, which the server saves to its ini file."""

    restart: bool | None = None
    weapon_stay: bool | None = None
    weapon_throwing: bool | None = None
    goal_score: int | None = None
    time_limit: int | None = None
    max_lives: int | None = None
    game_message: str | None = None
    game_message_time: float | None = None


class SetGameSpeed(Command, tag="SETGAMESPEED", frozen=True):
    speed: float


class StartPlayers(Command, tag="STARTPLRS", frozen=True):
    humans: bool | None = None
    gb_bots: bool | None = field(default=None, name="GBBots")
    unreal_bots: bool | None = None


class EndPlayers(Command, tag="ENDPLRS", frozen=True):
    pass


class GetPlayers(Command, tag="GETPLRS", frozen=True):
    pass


class Pause(Command, tag="PAUSE", frozen=True):
    pause_bots: bool | None = None
    pause_all: bool | None = None
