"""A job is one run, with all that another process or machine needs to play it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from gamebots_client import ServerKind
from mapdata import Level, load_map
from membot.bots.digest import digest_of
from membot.bots.program import Program
from membot.bots.spec import BotSpec
from membot.comparison.running.inputs import Inputs
from membot.maps.opening import map_file, open_map
from membot.matches.plan import Role, Run, RunPlan
from memory.files import writing

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress

FileKind = Literal["recording", "viewer", "bot memory", "opponent memory"]
MEMORY_FILES: dict[Role, FileKind] = {"bot": "bot memory", "opponent": "opponent memory"}


@dataclass(frozen=True)
class Unloadable:
    """Stands for a file in a folder of bots that could not be loaded, and so forfeits every run."""

    cause: str
    runs: bool = False
    """Whether the file runs, and only lacks a bot."""


@dataclass(frozen=True)
class MapSource:
    """A map's name as results give it, and for a user's map its file as it stood when the comparison began."""

    name: str
    filename: str = ""
    content: bytes = field(default=b"", repr=False)
    notes: tuple[str, ...] = ()

    @classmethod
    def read(cls, name_or_path: str, *, flags: bool = False) -> "MapSource":
        """Checks the map too, and with `flags` that it has their bases."""
        level = open_map(name_or_path)
        if flags:
            level.flag_bases()
        filename, content = map_file(name_or_path) or ("", b"")
        return cls(level.name, filename, content, level.notes)

    @property
    def digest(self) -> str:
        lines = self.content.replace(b"\r\n", b"\n")
        return f"{self.name} (file {digest_of(lines)})" if self.filename else self.name

    def load(self, seed: int, scratch: Path) -> Level:
        if not self.filename:
            return load_map(self.name, seed)
        with writing(scratch / self.filename):
            (scratch / self.filename).write_bytes(self.content)
        return load_map(scratch / self.filename, seed)


@dataclass(frozen=True)
class Job:
    name: str
    """The stem of the run's files."""
    sides: dict[Role, BotSpec | Unloadable]
    plan: RunPlan
    map: MapSource
    files: frozenset[FileKind]
    """Those that are wanted of it."""
    hang_seconds: float
    speed: float
    server: "ServerAddress | None" = field(repr=False)
    server_kind: ServerKind
    libraries: tuple[str, ...] = ()
    """The modules that its users' code is known to import."""
    later_opponents: dict[str, BotSpec] = field(default_factory=dict)
    """By label, those that the plan's schedule names."""
    later_maps: tuple[MapSource, ...] = ()
    snapshots_every: int | None = None
    """The trials between two copies of the memories that `files` asks for."""
    rivals: tuple["Job", ...] = ()
    """In a free-for-all, the other bots' jobs for the same run. Each job there has the one side "bot"."""

    @property
    def players(self) -> list[BotSpec | Unloadable]:
        """Both sides, and the later opponents."""
        return [*self.sides.values(), *self.later_opponents.values()]

    @property
    def recorded_seats(self) -> range:
        """The seats whose views are kept: every one in a team game, and otherwise the bot's."""
        seats = 1 if self.plan.game == "deathmatch" else 2 * self.plan.team_size
        return range(seats if "recording" in self.files else 0)

    @property
    def has_program(self) -> bool:
        return any(is_program(side) for job in (self, *self.rivals) for side in job.players)

    @property
    def has_user_code(self) -> bool:
        return any(isinstance(side, BotSpec) and side.user_code for side in self.players)

    def levels(self, scratch: Path) -> dict[str, Level]:
        """Loads the maps that the plan names, the first under the key "". A live server has its own."""
        sources = {} if self.server else {"": self.map} | {source.name: source for source in self.later_maps}
        return {name: source.load(self.plan.seed, scratch) for name, source in sources.items()}

    def empty_run(self) -> Run:
        return Run(self.plan.seed, self.plan.map, self.plan.side, self.server_kind, free_for_all=len(self.sides) == 1)


@dataclass(frozen=True)
class JobResult:
    """Files travel as bytes, since the job may have run on another machine."""

    name: str
    run: Run
    files: dict[FileKind, bytes] = field(default_factory=dict, repr=False)
    views: dict[int, bytes] = field(default_factory=dict, repr=False)
    """By seat, the recordings of the other players of a team game."""
    rivals: tuple["JobResult", ...] = ()
    inputs: Inputs = field(default_factory=Inputs)
    """The files that users' code read and wrote."""
    libraries: tuple[str, ...] = ()
    """The modules that users' code imported, beyond those of the job."""
    snapshots: dict[tuple[FileKind, str], bytes] = field(default_factory=dict, repr=False)
    """The memories along the way, by their kind and their file's name."""


def is_program(side: BotSpec | Unloadable) -> bool:
    return isinstance(side, BotSpec) and isinstance(side.source, Program)


def run_name(match: str, index: int) -> str:
    return f"{match}-{index + 1:03}"
