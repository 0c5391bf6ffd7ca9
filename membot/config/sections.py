"""These classes hold the keys of each command, from which its flags are made. Those of `compare` are in compare.py.

A key's description is shown by `--help` and in docs/configuration.md, so it must make sense without its neighbours.
"""

from typing import Annotated, Literal

from pydantic import Field

from mapdata.body import LEAST_GRAVITY, MOST_GRAVITY
from membot.config.fields import (
    AnyCase,
    BotPort,
    ControlPort,
    File,
    GameName,
    Help,
    Host,
    Listed,
    ListeningPort,
    Names,
    Password,
    Port,
    Positive,
    ScaleDamage,
    Section,
    Seed,
    Text,
    WorldName,
    argument,
    flag,
)

_WatchPort = Annotated[
    Port | None, flag("N", "Serve the viewer's page on this port. This implies --watch.", "any free port")
]
_Watch = Annotated[bool, flag(None, "Serve the viewer, a web page that shows the match as it is played.")]
_WatchMap = Annotated[Text | None, flag("MAP", "Draw the floors of this map file in the viewer. This implies --watch.")]
_Seconds = Annotated[Positive | None, flag("N", "Leave the server after this many real seconds.", "no limit")]
_Record = Annotated[
    File | None,
    flag(
        "FILE",
        "Record the match in this file, once connected. A name ending in .gz is gzipped.",
    ),
]


class DuelConfig(Section):
    """A `DuelConfig` holds the keys of `membot duel`."""

    bot: Annotated[Text | None, argument("BOT", "Play this bot. Give `human` to play yourself, in the browser.")] = None
    against: Annotated[Text, flag("BOT", "Play against this bot, which may also be `human`.")] = "advancebot"
    map: Annotated[Text, flag("MAP", "Play on this map, given as a bundled map's name or as a file.")] = "DM-Courtyard"
    world: WorldName = "stock"
    trials: Annotated[
        int,
        Field(ge=1, le=100_000),
        flag("N", "End the run after this many trials. A trial ends when either player dies."),
    ] = 25
    seed: Seed = 0
    record: Annotated[
        File | None, flag("FILE", "Record the side that is named first in this file. A name ending in .gz is gzipped.")
    ] = None
    watch: Annotated[
        bool,
        flag(None, "Play at the game's speed, and serve the viewer, a web page that can pause and step the match."),
    ] = False
    watch_port: _WatchPort = None
    game_port: Annotated[
        Port | None, flag("N", "Serve the browser game, in which `human` plays, on this port.", "any free port")
    ] = None


class PlayConfig(Section):
    """A `PlayConfig` holds the keys of `membot play`."""

    bot: Annotated[Text, flag("BOT", "Play this bot, given as a built-in name or as file.py:Class.")] = "membot"
    name: Annotated[Text | None, flag("TEXT", "Show this name on the scoreboard.", "the bot's name")] = None
    team: Annotated[
        Literal["red", "blue"] | None, AnyCase, flag("red|blue", "Join this team in a team game.", "the smaller team")
    ] = None
    host: Host = "127.0.0.1"
    port: BotPort = 3000
    password: Password = None
    seed: Seed = 0
    memory: Annotated[
        File | None,
        flag("FILE", "Load the bot's memories from this file if it exists, and save them to it during play."),
    ] = None
    trained: Annotated[
        bool, flag(None, "Start from the trained memory that comes with MemBot, unless the --memory file exists.")
    ] = False
    record: _Record = None
    seconds: _Seconds = None
    watch: _Watch = False
    watch_port: _WatchPort = None
    watch_map: _WatchMap = None
    silence_seconds: Annotated[
        float, Field(gt=0, le=3600), Help("Reconnect when the server has sent nothing for this many real seconds.")
    ] = 10.0


class ArenaConfig(Section):
    """An `ArenaConfig` holds the keys of `membot arena`."""

    game: GameName = "deathmatch"
    map: Annotated[
        Text | None,
        flag(
            "MAP",
            "Start on this map, given as a bundled map's name or as a file.",
            "DM-Courtyard, or CTF-Crossing for capture the flag",
        ),
    ] = None
    host: Annotated[Text, flag("ADDRESS", "Listen on this address. Any but a loopback address needs a password.")] = (
        "127.0.0.1"
    )
    port: Annotated[ListeningPort, flag("N", "Let bots join on this port. 0 takes any free port.")] = 3000
    control_port: Annotated[
        ListeningPort, flag("N", "Take commands that manage the match on this port. 0 takes any free port.")
    ] = 3001
    observer_port: Annotated[
        ListeningPort | None,
        flag("N", "Let `membot observe` connect on this port, usually 3002. 0 takes any free port.", "closed"),
    ] = None
    password: Password = None
    opponent: Annotated[
        Names, Field(max_length=16), flag("BOT", "Put this bot in the match. The arena takes up to 16.")
    ] = ()
    speed: Annotated[
        float, Field(ge=0.1, le=50), flag("X", "Run at this multiple of the game's own speed, from 0.1 to 50.")
    ] = 1.0
    cheats: Annotated[bool, flag(None, "Obey the commands that the game counts as cheats, such as ADDINV.")] = False
    seed: Seed = 0
    world: WorldName = "stock"
    scale_damage: ScaleDamage = {}


class ObserveConfig(Section):
    """An `ObserveConfig` holds the keys of `membot observe`."""

    player: Annotated[Text | None, flag("NAME", "Follow the person or bot that has this name or id.")] = None
    host: Host = "127.0.0.1"
    observer_port: Annotated[Port, flag("N", "Connect to this port, the server's observer port.")] = 3002
    password: Password = None
    record: _Record = None
    seconds: _Seconds = None
    watch: _Watch = False
    watch_port: _WatchPort = None
    watch_map: _WatchMap = None
    patience_seconds: Annotated[
        float,
        Field(ge=0, le=86_400),
        Help("Give up if the server or the player has not been found within this many real seconds of the start."),
    ] = 10.0


class ReplayConfig(Section):
    """A `ReplayConfig` holds the keys of `membot replay`."""

    files: Annotated[
        tuple[File, ...], Listed, argument("FILE", "Read these recordings, or raw captures of a server's lines.")
    ] = ()
    check: Annotated[
        bool, flag(None, "Run the bot again on each recording, and exit with status 1 if it decides differently.")
    ] = False
    learn: Annotated[
        bool, flag(None, "Train a bot's memories on the recordings, and save them in the --memory file.")
    ] = False
    bot: Annotated[
        Text | None, flag("BOT", "Train or check this bot.", "membot for --learn, and the recorded bot for --check")
    ] = None
    memory: Annotated[
        File | None, flag("FILE", "Add what --learn teaches to this memory file, which is made if it does not exist.")
    ] = None
    html: Annotated[
        File | None, flag("FILE", "Write the viewer, a web page that plays the match back, to this file.")
    ] = None
    map: Annotated[Text | None, flag("MAP", "Draw the floors of this map file in the viewer that --html writes.")] = (
        None
    )
    csv: Annotated[
        File | None, flag("FILE", "Write a table to this file, with a row of state, decision and reward for each tick.")
    ] = None
    as_json: Annotated[
        bool, Field(alias="json"), flag(None, "Print one JSON object for each recording, in place of text.")
    ] = False


class MemoryConfig(Section):
    """A `MemoryConfig` holds the keys of `membot memory`."""

    file: Annotated[
        File | None,
        argument("FILE", "Read this memory file, which may be in use, or one run's folder in memories/growth."),
    ] = None
    bot: Annotated[
        Text | None,
        flag(
            "BOT", "Load the file into this bot of your own, which then describes it.", "the built-in bot that saved it"
        ),
    ] = None
    all: Annotated[bool, flag(None, "List every rule, fact and episode, in place of the summary.")] = False
    html: Annotated[File | None, flag("PAGE", "Write a web page that draws the memories to this file.")] = None
    map: Annotated[Text | None, flag("MAP", "Draw the floors of this map file on the --html page.")] = None
    csv: Annotated[File | None, flag("FOLDER", "Write the memories to this folder, as CSV tables of numbers.")] = None
    as_json: Annotated[bool, Field(alias="json"), flag(None, "Print JSON in place of text.")] = False


class DoctorConfig(Section):
    """A `DoctorConfig` holds the keys of `membot doctor`."""

    host: Host = "127.0.0.1"
    port: BotPort = 3000
    control_port: ControlPort = None
    observer_port: Annotated[
        Port | None,
        flag("N", "Check this observer port, and count it as a failure if it is closed.", "the bot port + 2"),
    ] = None
    password: Password = None
    record: Annotated[
        File | None, flag("FILE", "Save the recording of the checks in this file.", "a new file in the working folder")
    ] = None
    step_seconds: Annotated[
        float, Field(gt=0, le=3600), Help("Fail a check that takes longer than this many real seconds.")
    ] = 20.0


class BotsConfig(Section):
    """A `BotsConfig` holds the keys of `membot bots`."""

    bot: Annotated[
        Text | None, argument("BOT", "List the keys of this bot. With no bot, the built-in bots are listed.")
    ] = None


class SurveyConfig(Section):
    """A `SurveyConfig` holds the keys of `membot survey`."""

    host: Host = "127.0.0.1"
    port: BotPort = 3000
    password: Password = None
    out: Annotated[File | None, flag("FILE", "Write the copy of the map to this file.")] = None
    gravity: Annotated[
        Annotated[float, Field(ge=LEAST_GRAVITY, le=MOST_GRAVITY)] | None,
        flag(
            "G",
            "Give the copy this gravity, in units a second squared. The game's usual gravity is 950.",
            "what the server's description of the map shows",
        ),
    ] = None


class MapConfig(Section):
    """A `MapConfig` holds the keys of `membot map`."""

    map: Annotated[
        Text | None, argument("MAP", "Describe this map, given as a bundled map's name, a map file or a recording.")
    ] = None
    png: Annotated[File | None, flag("FILE", "Draw the map from above in this PNG file.")] = None
    navmesh: Annotated[
        File | None, flag("FILE", "Write the floors to this .navmesh file, on which Pogamut's bots plan paths.")
    ] = None
    seed: Annotated[Seed, flag("S", "Place the starts and items of a .navmesh map with this random seed.")] = 0
