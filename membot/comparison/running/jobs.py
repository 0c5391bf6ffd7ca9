"""This module describes a job, which is one run with all that another process needs to play it, and its result."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal

from gamebots_client import ServerKind
from mapdata import STANDARD_MAPS, Level, load_map
from membot.bots.digest import digest_of
from membot.bots.spec import BotSpec
from membot.comparison.running.inputs import Inputs
from membot.maps.opening import map_file, open_map
from membot.matches.plan import Run, RunPlan
from memory.files import writing

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress

FileKind = Literal["recording", "viewer", "bot memory", "opponent memory"]


@dataclass(frozen=True)
class Unloadable:
    """An `Unloadable` stands for a file in a folder of bots that could not be loaded, and so forfeits every run.

    Attributes:
        cause: The reason why it could not be loaded.
        runs: Whether the file runs without an error, and only lacks a bot.
    """

    cause: str
    runs: bool = False

    guest: ClassVar[None] = None  # these two are as a `BotSpec` has them
    user_code: ClassVar[tuple[()]] = ()


@dataclass(frozen=True)
class MapSource:
    """A `MapSource` is a map in a form that can be sent to another machine.

    Attributes:
        name: The map's name in the results.
        filename: The name of a user's map file. This is empty for a bundled map or a live server's.
        content: That file's content as it was when the comparison began.
        notes: Sentences on how the map differs from the real one.
    """

    name: str
    filename: str = ""
    content: bytes = field(default=b"", repr=False)
    notes: tuple[str, ...] = ()

    @classmethod
    def read(cls, name_or_path: str, *, flags: bool = False) -> "MapSource":
        """Read and check a map. With `flags`, it must have the bases for capture the flag."""
        if name_or_path in STANDARD_MAPS and not flags:  # building these three takes a tenth of a short command
            return cls(name_or_path)
        level = open_map(name_or_path)
        if flags:
            level.flag_bases()
        filename, content = map_file(name_or_path) or ("", b"")
        return cls(level.name, filename, content, level.notes)

    @property
    def digest(self) -> str:
        """This text changes if the map does, but not if only its line ends do."""
        lines = self.content.replace(b"\r\n", b"\n")
        return f"{self.name} (file {digest_of(lines)})" if self.filename else self.name

    def load(self, seed: int, scratch: Path) -> Level:
        """Build the map's level. A user's file is first written to the folder `scratch`."""
        if not self.filename:
            return load_map(self.name, seed)
        with writing(scratch / self.filename):
            (scratch / self.filename).write_bytes(self.content)
        return load_map(scratch / self.filename, seed)


@dataclass(frozen=True)
class Job:
    """A `Job` is one run, with all that another process or machine needs to play it.

    Attributes:
        seats: The bot and its opponent, or all the bots of a free-for-all. In a team game, each stands for its team.
        names: The name under which the run is saved. A free-for-all is saved once for each seat, and so has several.
        plan: The seeds, the game and the number of trials.
        map: The map on which the run begins.
        files: The kinds of file that the run is to produce.
        hang_seconds: The seconds by the clock after which a run that makes no progress has hung.
        speed: How many times faster than the real game a run with a program goes.
        server: The live server to play on, or None for the arena.
        server_kind: Whether the run is played in the arena or in the real game.
        free_for_all: Whether every bot plays for itself.
        libraries: The modules that its users' code is known to import.
        later_opponents: The opponents that the plan's schedule names, by label.
        later_maps: The maps that the plan's schedule names.
        snapshots_every: The number of trials between two copies of the memories that `files` asks for.
    """

    seats: tuple[BotSpec | Unloadable, ...]
    names: tuple[str, ...]
    plan: RunPlan
    map: MapSource
    files: frozenset[FileKind]
    hang_seconds: float
    speed: float
    server: "ServerAddress | None" = field(repr=False)
    server_kind: ServerKind
    free_for_all: bool = False
    libraries: tuple[str, ...] = ()
    later_opponents: dict[str, BotSpec] = field(default_factory=dict)
    later_maps: tuple[MapSource, ...] = ()
    snapshots_every: int | None = None

    @property
    def recorded_seats(self) -> range:
        """These seats are recorded: the bot's in a duel, and every player's in any other game."""
        seats = len(self.names) if self.plan.game == "deathmatch" else 2 * self.plan.team_size
        return range(seats if "recording" in self.files else 0)

    @property
    def memory_seats(self) -> range:
        """The memories of the bots in these seats are saved."""
        sides = self.seats if "opponent memory" in self.files else self.names
        return range(len(sides) if "bot memory" in self.files else 0)

    @property
    def guests(self) -> int:
        """This is the number of programs that the run starts, which is one for each player of a program's team."""
        return self.plan.team_size * sum(bool(bot.guest) for bot in (*self.seats, *self.later_opponents.values()))

    @property
    def has_user_code(self) -> bool:
        """This is true if any of the run's bots is made of a user's code."""
        return any(bot.user_code for bot in (*self.seats, *self.later_opponents.values()))

    def levels(self, scratch: Path) -> dict[str, Level]:
        """Load the maps that the plan names, with the first under the key ""."""
        sources = {"": self.map} | {source.name: source for source in self.later_maps}
        return {name: source.load(self.plan.seed, scratch) for name, source in sources.items()}

    def empty_run(self) -> Run:
        """Return the job's run as it is before any trial."""
        return Run(self.plan.seed, self.plan.map, self.plan.side, self.server_kind, free_for_all=self.free_for_all)

    def without(self, names: Collection[str]) -> "Job":
        """Return this free-for-all without the seats that have those names."""
        kept = {name: bot for name, bot in zip(self.names, self.seats, strict=True) if name not in names}
        return replace(self, seats=tuple(kept.values()), names=tuple(kept))


@dataclass(frozen=True)
class PlayedRun:
    """A `PlayedRun` is a run with the files that it produced. They are bytes, since they may come from another machine.

    Attributes:
        name: The name under which the run is saved.
        run: The run's trials and status.
        files: The content of each file that the job asked for and got.
        views: The recordings of the other players of a team game, by seat.
        inputs: The files that users' code read and wrote.
        libraries: The modules that users' code imported, beyond those that the job listed.
        snapshots: The memories that were copied during the run, by their kind and their file's name.
    """

    name: str
    run: Run
    files: dict[FileKind, bytes] = field(default_factory=dict, repr=False)
    views: dict[int, bytes] = field(default_factory=dict, repr=False)
    inputs: Inputs = field(default_factory=Inputs)
    libraries: tuple[str, ...] = ()
    snapshots: dict[tuple[FileKind, str], bytes] = field(default_factory=dict, repr=False)


def run_name(match: str, index: int) -> str:
    """Return the name under which a match's run is saved. `index` counts from 0."""
    return f"{match}-{index + 1:03}"
