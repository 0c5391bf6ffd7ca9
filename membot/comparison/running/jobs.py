"""A job is one run, with all that another process or machine needs to play it."""

import hashlib
import inspect
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import cloudpickle

from bot import BUILT_IN, Bot, Settings
from mapdata import load_map
from membot.bots.naming import BotFactory, BotFile, find_bot, label
from membot.errors import UsageError
from membot.imports import PACKAGES, ROOT
from membot.matches.plan import RunPlan, ServerKind

if TYPE_CHECKING:
    from membot.matches.on_server import ServerAddress

# What a worker leaves in its scratch folder.
RECORDING_FILE = "run.rec.gz"
PAGE_FILE = "run.html"


@dataclass(frozen=True)
class Entrant:
    label: str
    factory: bytes = field(repr=False)
    """Pickled, to be opened only in the worker. It is never stored."""
    digest: str
    """Changes when the bot's code does."""


@dataclass(frozen=True)
class MapSource:
    """A map's name as results give it, and for a user's map its file as it stood when the comparison began."""

    name: str
    filename: str = ""
    content: bytes = field(default=b"", repr=False)

    @property
    def digest(self) -> str:
        return f"{self.name} (file {digest_of(self.content)})" if self.filename else self.name


@dataclass(frozen=True)
class Job:
    name: str
    """The stem of the run's files."""
    bot: Entrant
    opponent: Entrant
    plan: RunPlan
    map: MapSource
    settings: Settings
    hang_seconds: float
    record: bool
    make_page: bool
    server: "ServerAddress | None" = field(repr=False)
    server_kind: ServerKind


def enter(bot: str | BotFactory, name: str | None = None) -> Entrant:
    """Make a bot ready to travel. A mistake in its file shows now, not once in every run."""
    if isinstance(bot, Bot):
        raise UsageError("Every run starts a new bot, so give compare a class or a function that makes one.")
    factory = find_bot(bot) if isinstance(bot, str) else bot
    pickled = cloudpickle.dumps(factory)
    if isinstance(factory, BotFile):
        factory.load()
        digest = f"file {digest_of(factory.source)}, class {factory.class_name}"
    elif factory in BUILT_IN.values():
        digest = label(factory)
    else:
        # What can be imported is pickled by name alone, so its file counts too.
        file = Path(getattr(inspect.getmodule(factory), "__file__", None) or "")
        digest = f"object {digest_of(pickled + (file.read_bytes() if file.is_file() else b''))}"
    return Entrant(name or label(bot), pickled, digest)


def read_map(name_or_path: str) -> MapSource:
    """Check a map and make it ready to travel."""
    name, path = load_map(name_or_path).name, Path(name_or_path).expanduser()
    return MapSource(name, path.name, path.read_bytes()) if path.suffix else MapSource(name)


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]


@cache
def code_digest() -> str:
    """Covers the code that decides outcomes, since a checkout can change without a new version number."""
    folders = [ROOT / package for package in PACKAGES if package != "membot"]
    files = [file for folder in folders for pattern in ("*.py", "*.yaml") for file in folder.rglob(pattern)]
    files += [ROOT / "membot" / "matches" / "duel.py", ROOT / "membot" / "matches" / "plan.py"]
    return digest_of(b"".join(file.read_bytes() for file in sorted(files, key=Path.as_posix)))
