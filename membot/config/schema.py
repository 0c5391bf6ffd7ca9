"""The one schema for every command's settings. A key has the name of its flag, and flags win over the file."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, ValidationError
from pydantic_core import ErrorDetails

from membot.config.file import Document, KeyPath, read_document
from membot.errors import UsageError
from membot.logs import LogFormat, LogLevel


def split_address(address: str) -> tuple[str, int]:
    """The host and port of HOST:PORT."""
    match = re.fullmatch(r"\[?([^\s\[\]/]+)\]?:([0-9]{1,5})", address)
    if not match or not 0 < int(match[2]) < 65536:
        raise ValueError("write it as HOST:PORT, such as 127.0.0.1:3000")
    return match[1], int(match[2])


def _address(address: str) -> str:
    split_address(address)
    return address


def _weapon(key: str) -> str:
    from mapdata.catalogue import WEAPONS

    key = re.sub(r"[ -]", "_", key.strip().lower())
    if key not in WEAPONS:
        raise ValueError(f"there is no such weapon; choose from {', '.join(WEAPONS)}")
    return key


def _part(name: str) -> str:
    from bot.settings import PARTS

    name = re.sub(r"[ -]", "_", name.strip().lower())
    if name not in PARTS:
        raise ValueError(f"membot++ has no such part; choose from {', '.join(PARTS)}")
    return name


def _factors(value: object) -> object:
    """Accept the flag's form, WEAPON=FACTOR, as well as a mapping."""
    if not isinstance(value, str | list | tuple):
        return value
    pairs = [str(item).split("=") for item in ([value] if isinstance(value, str) else value)]
    if any(len(pair) != 2 for pair in pairs):
        raise ValueError("write each as WEAPON=FACTOR, such as minigun=0.5")
    factors = {weapon.strip().lower(): factor for weapon, factor in pairs}
    if len(factors) < len(pairs):
        raise ValueError("a weapon is given twice; keep one")
    return factors


def _rising(schedule: tuple["DamageChange", ...]) -> tuple["DamageChange", ...]:
    trials = [change.trial for change in schedule]
    if trials != sorted(set(trials)):
        raise ValueError("list the changes in the order of their trials, each trial once")
    return schedule


def _listed(value: object) -> object:
    """Accept one name in place of a list of one, and paths as names."""
    items = [value] if isinstance(value, str | Path) else value
    if not isinstance(items, list | tuple):
        return value
    return [str(item) if isinstance(item, Path) else item for item in items]


AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Text = Annotated[str, Field(min_length=1)]
Names = Annotated[tuple[Text, ...], BeforeValidator(_listed)]
File = Annotated[Path, AfterValidator(Path.expanduser)]
Port = Annotated[int, Field(ge=1, le=65535)]
ListeningPort = Annotated[int, Field(ge=0, le=65535)]  # 0 takes any free port
Seed = Annotated[int, Field(ge=0, lt=2**63)]
Positive = Annotated[float, Field(gt=0)]
Factors = Annotated[
    dict[Annotated[str, AfterValidator(_weapon)], Annotated[float, Field(ge=0, le=100)]], BeforeValidator(_factors)
]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class BotSettings(Section):
    """What every bot in a match shares. `membot.bots.to_settings` turns it into a `bot.Settings`."""

    skill: float = Field(default=5, gt=0, le=7)  # the server would read 0, here and below, as the best aim
    accuracy: float = Field(default=1.0, gt=0, le=1)
    lead: bool = True
    vision_time: float = Field(default=0.25, ge=0.1, le=2)
    preset: Annotated[Literal["default", "paper"], AnyCase] = "default"
    learning: bool = True
    without: Annotated[tuple[Annotated[str, AfterValidator(_part)], ...], BeforeValidator(_listed)] = ()


class DamageChange(Section):
    """From the start of this trial on, these factors replace all earlier ones."""

    trial: int = Field(ge=1)
    scale_damage: Factors = {}


class CompareConfig(Section):
    bots: Annotated[Names, Field(min_length=1)] = ("membot",)
    against: Text = "advancebot"
    round_robin: bool = False
    runs: int = Field(default=24, ge=1, le=100_000)
    trials: int = Field(default=25, ge=1, le=100_000)
    seed: Seed = 0
    map: Names = ()  # none: every bundled map, or the one that a live server has loaded
    scale_damage: Factors = {}
    damage_schedule: Annotated[tuple[DamageChange, ...], AfterValidator(_rising)] = ()
    stall_seconds: Positive = 600.0
    hang_seconds: float = Field(default=30.0, gt=0, le=86_400)
    server: Annotated[str, AfterValidator(_address)] | None = None
    control_port: Port | None = None  # none: the port after the server's
    password: SecretStr | None = None
    jobs: int | None = Field(default=None, ge=1, le=1024)
    scheduler: Text | None = None
    out: File | None = None
    record: bool = False


class PlayConfig(Section):
    bot: Text = "membot"
    name: Text | None = None
    host: Text = "127.0.0.1"
    port: Port = 3000
    password: SecretStr | None = None
    seed: Seed = 0
    memory: File | None = None
    trained: bool = False
    record: File | None = None
    seconds: Positive | None = None
    watch: bool = False
    silence_seconds: float = Field(default=10.0, gt=0, le=3600)


class ArenaConfig(Section):
    map: Text | None = None  # none: the first bundled map
    host: Text = "127.0.0.1"
    port: ListeningPort = 3000
    control_port: ListeningPort = 3001
    password: SecretStr | None = None
    opponent: Annotated[Names, Field(max_length=16)] = ()
    speed: float = Field(default=1.0, ge=0.1, le=50)
    seed: Seed = 0
    scale_damage: Factors = {}


class ReplayConfig(Section):
    files: Annotated[tuple[File, ...], BeforeValidator(_listed)] = ()
    check: bool = False
    learn: bool = False
    bot: Text | None = None
    memory: File | None = None
    html: File | None = None
    as_json: bool = Field(default=False, alias="json")


class MemoryConfig(Section):
    file: File | None = None
    bot: Text | None = None
    as_json: bool = Field(default=False, alias="json")


class DoctorConfig(Section):
    host: Text = "127.0.0.1"
    port: Port = 3000
    control_port: Port | None = None  # none: the port after the bot port
    password: SecretStr | None = None
    record: File | None = None
    step_seconds: float = Field(default=20.0, gt=0, le=3600)


class Config(Section):
    log_format: Annotated[LogFormat, AnyCase] = "console"
    log_level: Annotated[LogLevel, AnyCase] = "info"
    overwrite: bool = False
    settings: BotSettings = Field(default_factory=BotSettings)
    compare: CompareConfig = Field(default_factory=CompareConfig)
    play: PlayConfig = Field(default_factory=PlayConfig)
    arena: ArenaConfig = Field(default_factory=ArenaConfig)
    replay: ReplayConfig = Field(default_factory=ReplayConfig)
    memory: MemoryConfig = Field(default_factory=MemoryConfig)
    doctor: DoctorConfig = Field(default_factory=DoctorConfig)


def load_config(path: str | Path | None = None, **flags: Any) -> Config:
    """The file's settings under the given flags, as in `load_config(path, overwrite=True, play={"port": 3010})`.

    A flag that is None was not given. Raises a UsageError that lists every fault.
    """
    document = read_document(Path(path)) if path is not None else Document()
    values = document.values
    flagged: set[KeyPath] = set()
    for key, flag in flags.items():
        if isinstance(flag, Mapping):
            given = {name: value for name, value in flag.items() if value is not None}
            if isinstance(values.setdefault(key, {}), dict):
                values[key] |= given
                flagged |= {(key, name) for name in given}
        elif flag is not None:
            values[key] = flag
            flagged.add((key,))
    try:
        config = Config.model_validate(values)
    except ValidationError as error:
        for fault in error.errors():
            where = tuple(part for part in fault["loc"] if part != "[key]")
            if where[:1] in flagged or where[:2] in flagged:
                flag, *rest = where if where[:1] in flagged else where[1:]
                name = " ".join([f"--{flag}".replace("_", "-"), *(part for part in rest if isinstance(part, str))])
                document.faults.append((0, f"{name}: {_explain(fault)}"))
            else:
                document.add_fault(where, _explain(fault))
    if document.faults:
        texts = [text for _, text in sorted(document.faults)]
        raise UsageError(texts[0] if len(texts) == 1 else "\n  ".join([f"{len(texts)} settings are wrong:", *texts]))
    return config


def password_of(section: CompareConfig | PlayConfig | ArenaConfig | DoctorConfig) -> str | None:
    """A section's password as plain text, for the wire alone."""
    return section.password.get_secret_value() if section.password else None


def _explain(fault: ErrorDetails) -> str:
    """The cause and the cure. The value is never quoted: it could be a misplaced password."""
    if fault["type"] == "extra_forbidden":
        return f"unknown key; {_suggest(fault['loc'])}"
    if fault["type"] in ("model_type", "dict_type"):
        return "expected `key: value` lines, indented under it"
    if fault["type"] == "tuple_type":
        return "expected a list, each item on a line that starts with `- `"
    if fault["type"] == "missing":
        return "this key is needed; add it"
    return re.sub(r"^Value error, |^(Input|String|Tuple|Value) |, unable to .*| after validation.*", "", fault["msg"])


def _keys(model: type[Section]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _suggest(where: KeyPath) -> str:
    model: Any = Config
    for part in where[:-1]:
        model = get_args(model)[0] if isinstance(part, int) else _keys(model)[part]
    sections = {name: kind for name, kind in _keys(Config).items() if kind in Section.__subclasses__()}
    if homes := [f"`{name}:`" for name, section in sections.items() if where[-1] in _keys(section)]:
        return f"it belongs under {' or '.join(homes)}"
    if close := get_close_matches(str(where[-1]), _keys(model), n=1):
        return f"did you mean `{close[0]}`?"
    return f"the keys here are {', '.join(_keys(model))}"
