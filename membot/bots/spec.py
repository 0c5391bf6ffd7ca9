"""This module defines `BotSpec`, the recipe for a bot, and reads one from text of the form `SOURCE[,KEY=VALUE...]`."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import membot
from bot import BUILT_IN, Bot, MatchSettings, Settings
from bot.keys import Key, SettingError, keys_of, show
from bot.settings import PART_NAMES, NamedPart
from membot.bots import keys as k
from membot.bots.guests import GuestSource
from membot.bots.sources import (
    BotFactory,
    BuiltIn,
    ClassFile,
    MadeBot,
    Source,
    UserCode,
    exit_as_error,
    source_named,
    source_of,
)
from membot.bots.splitting import BEFORE_A_KEY, split_keys
from membot.errors import UsageError
from membot.files import expand_home
from memory import from_bytes, read_memory_bytes, restore_all

SettingsLike = MatchSettings | Mapping[str, Any] | None
"""A `settings` argument takes a `Settings`, a dictionary of its fields, or None for the defaults."""
_SHARED = asdict(MatchSettings())


@dataclass(frozen=True)
class BotSpec:
    """A `BotSpec` is the recipe for a bot: its code, its label, its keys and the memory that it starts from.

    Get one from `bot_spec`, and call `make` for each new bot. It is immutable. When it is pickled for another process,
    the user's code and the starting memory go with it.

    Attributes:
        source: Where the code comes from: a built-in name, a file, a Python object or a program.
        label: The bot's name in results.
        text: The text that names the same bot on a command line, or None if only Python can give this bot.
        settings: The `Settings` that each new bot gets.
        keywords: The arguments for a user's class or function, besides `seed` and `settings`.
        memory: The file or folder that the key `memory` names, if it was given.
        trained: Whether the bot starts from the trained memory that comes with MemBot, if it has no `memory` file.
        start: The bytes of the memory file that the bot starts from, or None if it starts with empty memories.
        memory_found: Whether the file `memory` exists. Only a command that saves to that file may go on without it.
        parts: The user's classes that replace parts of membot++, by the name of the part.
    """

    source: Source
    label: str
    text: str | None
    settings: Settings
    keywords: Mapping[str, Any] = field(default_factory=dict)
    memory: Path | None = None
    trained: bool = False
    start: bytes | None = field(default=None, repr=False)
    memory_found: bool = False
    parts: Mapping[str, ClassFile] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """Return the bot's name on a scoreboard, which its memory files also carry as their kind."""
        return re.sub(r"[^A-Za-z0-9+_-]", "_", self.source.title.rpartition(":")[2])

    @property
    def guest(self) -> GuestSource | None:
        """Return the source if the player is a program or a person and not a `Bot`, and otherwise None."""
        return self.source if isinstance(self.source, GuestSource) else None

    @property
    def user_code(self) -> list[UserCode]:
        """Return the sources of the user's code in this bot: its own class, and any parts that it replaces."""
        return [*([self.source] if isinstance(self.source, UserCode) else []), *self.parts.values()]

    @property
    def is_built_in(self) -> bool:
        """Return whether all of the bot's code comes with MemBot."""
        return isinstance(self.source, BuiltIn) and not self.parts

    @property
    def kinds(self) -> list[str]:
        """Return the kinds of memory file that the bot can start from: its own, and those of its base classes."""
        maker = None if self.guest else k.class_of(self.source.factory())
        bases = [bot_spec(base).name for base in maker.__mro__[1:] if issubclass(base, Bot)] if maker else []
        return [self.name, *bases]

    @property
    def shipped(self) -> Path | None:
        """Return the trained memory file that comes with MemBot for this bot or a base class, or None."""
        return next((path for kind in self.kinds if (path := k.TRAINED / f"{kind}.memory").is_file()), None)

    @property
    def digest(self) -> str:
        """Return a fingerprint that changes whenever the bot's code, keys or starting memory do.

        Reading it runs the bot's file, so that a mistake in the file shows before any match is played.
        """
        from membot.bots.digest import digest_of, object_digest

        code = self.source.digest
        if not self.guest:
            self._arguments(self.source.factory())
        self._require_memory()
        own = {name: value for name, value in _non_default(self.settings).items() if name not in _SHARED}
        parts = [code, *(f"{name}={show(value)}" for name, value in sorted(own.items()))]
        parts += [f"{name} {part.digest}" for name, part in sorted(self.parts.items())]
        parts += [f"keywords {object_digest(sorted(self.keywords.items()))[0]}"] if self.keywords else []
        return ", ".join(parts + ([f"memory {digest_of(self.start)}"] if self.start else []))

    def accepted_keys(self) -> list[Key]:
        """Return the keys that this bot takes. Keys that it has been given, such as `preset`, can change the list."""
        if self.guest:
            return []
        if isinstance(self.source, MadeBot):
            return [k.LABEL]
        factory = self.source.factory()
        built_in = isinstance(self.source, BuiltIn)
        learns = not built_in or factory(seed=0, settings=Settings()).memories
        common = [key for key in k.COMMON if key is k.LABEL or (learns and (key is not k.TRAINED_KEY or self.shipped))]
        return [*common, *k.setting_keys(factory, self.settings), *([] if built_in else k.keyword_keys(factory))]

    def with_keys(self, given: Mapping[str, Any]) -> "BotSpec":
        """Return a spec of this bot with more keys, which are also added to its label.

        Args:
            given: The value of each key, in its own type or as text that a user would type.

        Raises:
            UsageError: The bot does not take a key, or a value is wrong.
        """
        added = "".join(f",{name}={show(value)}" for name, value in given.items())
        return replace(self, label=self.label + added, text=self.text and self.text + added)._apply_keys(given)

    def make(self, seed: int = 0, *, empty: bool = False) -> Bot:
        """Make a new bot, and load its starting memory.

        Args:
            seed: The seed of the bot's random number generator.
            empty: If True, the starting memory is not loaded.

        Raises:
            UsageError: The source does not make a `Bot`, a key is missing or wrong, or the memory file does not exist.
        """
        factory = self.source.factory()
        try:
            with exit_as_error():
                parts: dict[str, Any] = {name: NamedPart(part.title, part.load()) for name, part in self.parts.items()}
                settings = replace(self.settings, **parts) if parts else self.settings
                bot = factory(seed=seed, settings=settings, **self._arguments(factory))
        except SettingError as error:
            raise UsageError(f"{self.label}: {error}.") from None
        if not isinstance(bot, Bot):
            raise UsageError(f"{self.source.title} must return a Bot, not {bot!r}.")
        if not hasattr(bot, "settings"):
            raise UsageError(f"The __init__ of {self.source.title} must call super().__init__(seed, settings).")
        if not empty:
            self._require_memory()
            if self.start is not None:
                self._restore(bot, self.start)
        return bot

    def header(self, bot: Bot, name: str) -> dict[str, object]:
        """Return the header of a recording, with all that `spec_of_header` needs to make the same bot again.

        Args:
            bot: The bot that is to be recorded, which this spec has made.
            name: Its name on the scoreboard.
        """
        plain = {key: each for key, each in self.keywords.items() if isinstance(each, str | int | float | None)}
        header = {"version": membot.__version__, "bot": self.source.title, "seed": bot.seed, "name": name}
        return header | {"settings": asdict(bot.settings)} | ({"keywords": plain} if plain else {})

    def starting_from(self, memory: Path) -> "BotSpec":
        """Return a spec of this bot that has the same label, but starts from another memory file.

        Args:
            memory: The file, which is read now if it exists.
        """
        return replace(self, memory=memory)._with_start()

    def _require_memory(self) -> None:
        if self.memory and self.memory.is_dir():
            raise UsageError(f"{self.memory} is a folder, which only `compare` takes as `memory`. Name a file in it.")
        if self.memory and not self.memory_found:
            raise UsageError(f"There is no memory file {self.memory} for {self.label} to start from. Check the path.")

    def _restore(self, bot: Bot, content: bytes) -> None:
        source = str(self.memory or "the shipped memory")
        saved = from_bytes(content, source=source)
        if saved.kind != self.name and saved.kind not in self.kinds:
            from_bytes(content, self.name, source=source)  # this raises the error for a file of another kind
        restore_all(bot.memories, saved.states, source=source)

    def _arguments(self, factory: BotFactory) -> Mapping[str, Any]:
        """Return the keywords to call `factory` with, after checking that it takes them and needs no others."""
        missing = [key.name for key in k.keyword_keys(factory) if key.default is k.REQUIRED]
        try:
            inspect.signature(factory).bind(seed=0, settings=None, **dict.fromkeys([*missing, *self.keywords]))
        except TypeError:
            raise UsageError(
                f"{self.source.title} must take `seed` and `settings`; a class passes both to super().__init__."
            ) from None
        if missing := [name for name in missing if name not in self.keywords]:
            raise UsageError(f"{self.source.title} needs the key `{missing[0]}`. Add ,{missing[0]}=VALUE after it.")
        return self.keywords

    def _apply_keys(self, given: Mapping[str, Any]) -> "BotSpec":
        """Return this spec with the keys applied, but not added to its label."""
        if given and self.guest:
            raise UsageError(f"{self.guest.noun} takes no keys, so it cannot have `{next(iter(given))}`.")
        # Paths are resolved before the bot's file is run, because that may change the working folder.
        given = {name: _with_path_resolved(name.lower(), value) for name, value in given.items()}
        # One key can add others or make them pointless. So unknown keys are left until last, and at the end every key
        # is checked again.
        spec, waiting = self, sorted(given, key=lambda name: name.lower() not in ("preset", "without"))
        try:
            while waiting:
                name = next((name for name in waiting if spec._key(name)), waiting[0])
                spec = spec._apply_key(spec._known_key(name), given[name])
                waiting.remove(name)
            for name in given:
                spec._known_key(name)
        except SettingError as error:
            raise UsageError(f"{self.label}: {error}.") from None
        if isinstance(spec.source, BuiltIn) and given:
            spec.make(empty=not spec.memory_found)  # a wrong value or memory file shows now
        return spec

    def _key(self, name: str) -> Key | None:
        """Return the key that has this name, or None if the bot does not take it."""
        if name.lower() == "label":
            return k.LABEL
        if key := k.find_key(name, self.accepted_keys()):
            return key
        free = "." not in name and not k.find_key(name, k.COMMON) and name not in _SHARED
        return Key(name, None, None) if free and k.takes_any_keyword(self.source.factory()) else None

    def _known_key(self, name: str) -> Key:
        if key := self._key(name):
            return key
        raise k.unknown_key(self.source.title, name, self.accepted_keys(), _SHARED)

    def _apply_key(self, key: Key, value: Any) -> "BotSpec":
        if key in (k.LABEL, k.MEMORY) and not str(value).strip():
            raise SettingError(f"{key.name}: give it a value")
        if key is k.LABEL:
            return replace(self, label=str(value))
        if key is k.MEMORY:
            return self.starting_from(Path(value))
        if key is k.TRAINED_KEY:
            return replace(self, trained=key.read(value))._with_start()
        if isinstance(value, ClassFile):
            if key not in k.setting_keys(self.source.factory(), self.settings):
                return replace(self, keywords={**self.keywords, key.name: f"{value.path}:{value.class_name}"})
            settings = replace(self.settings, **{key.name: value.title})  # type: ignore[arg-type]
            return replace(self, settings=settings, parts={**self.parts, key.name: value})
        if "." in key.name:
            tuning = {**self.settings.tuning, key.name: key.read(value)}
            return replace(self, settings=replace(self.settings, tuning=tuning))
        if key is k.LEARNING or key in k.setting_keys(self.source.factory(), self.settings):
            return replace(self, settings=replace(self.settings, **{key.name: key.read(value)}))
        return replace(self, keywords={**self.keywords, key.name: k.read_keyword(key, value)})

    def _with_start(self) -> "BotSpec":
        """Return this spec with its starting memory read from `memory`, or else from the shipped file if `trained`."""
        found = bool(self.memory and self.memory.is_file())
        path = self.memory if found else self.shipped if self.trained else None
        return replace(self, start=read_memory_bytes(path) if path else None, memory_found=found)


BotLike = str | BotFactory | Bot | BotSpec
"""A bot is given as text, as a class or function that makes one, as a `Bot` or as a `BotSpec`. See `bot_spec`."""


def bot_spec(bot: BotLike, settings: SettingsLike = None, label: str | None = None) -> BotSpec:
    """Return the `BotSpec` of a bot that is given in any form.

    Args:
        bot: Text such as `"membot,learning=false"`, `"mybot.py:MyBot"` or `"exec:COMMAND"`; a subclass of `Bot`; a
            function or `functools.partial` that takes `seed` and `settings` and returns a bot; a `Bot`; or a `BotSpec`.
        settings: A `Settings` or a dictionary of its fields. The bot's own keys override it, and a `Bot` or a `BotSpec`
            keeps the settings that it has.
        label: The bot's name in results. By default it is the text as given, or the name of the class or function.

    Raises:
        UsageError: There is no such bot, or one of its keys is wrong.
    """
    if isinstance(bot, BotSpec):
        spec = bot
    elif isinstance(bot, str):
        spec = _from_text(bot.strip(), as_settings(settings))
    elif isinstance(bot, partial):
        spec = _from_partial(bot, as_settings(settings))
    else:
        source = source_of(bot)
        text = source.title if isinstance(source, BuiltIn) else None
        spec = BotSpec(source, source.title, text, bot.settings if isinstance(bot, Bot) else as_settings(settings))
    if label is None or label == spec.label:
        return spec
    typable = spec.text and not spec.guest and not BEFORE_A_KEY.search(label)
    return replace(spec, label=label, text=f"{spec.text},label={label}" if typable else None)


def make_bot(bot: BotLike, *, seed: int = 0, settings: SettingsLike = None) -> Bot:
    """Make a new bot from its name, or from any other form that `bot_spec` takes.

    Args:
        bot: The bot, such as `"membot++,trained=true"` or a subclass of `Bot`. A `Bot` object is returned as it is,
            with its own seed, settings and memories.
        seed: The seed of the bot's random number generator.
        settings: A `Settings` or a dictionary of its fields. The bot's own keys override it.

    Returns:
        The bot, with its starting memory loaded.

    Raises:
        UsageError: There is no such bot, or one of its keys is wrong.
    """
    return bot_spec(bot, settings).make(seed)


def spec_of_header(header: Mapping[str, Any], bot: BotLike | None = None) -> BotSpec:
    """Return the spec of the bot that a recording's header describes, or of `bot` with the header's settings.

    Only a built-in name is taken from the header, because a recording is never trusted to name code to run.
    """
    if bot is None:
        if str(header.get("bot")).lower() not in BUILT_IN:
            raise UsageError(f"{header.get('bot')!r} is not built in. Name it yourself, with --bot file.py:Class.")
        bot = str(header["bot"])
    spec = bot_spec(bot, header.get("settings"))
    if isinstance(spec.source, BuiltIn | MadeBot):
        return spec
    return replace(spec, keywords={**header.get("keywords", {}), **spec.keywords})


def as_settings(settings: SettingsLike) -> Settings:
    """Return a `Settings` from any form that a `settings` argument takes: itself, a dictionary of fields, or None."""
    if isinstance(settings, Settings):
        return settings
    values = asdict(settings) if isinstance(settings, MatchSettings) else dict(settings or {})
    known = [key.name for key in keys_of(Settings())]
    if unknown := [name for name in values if name not in known]:
        raise UsageError(f"There is no setting `{unknown[0]}`. The settings are {', '.join(known)}.")
    return Settings(**{name: value for name, value in values.items() if value is not None})


def _from_text(text: str, settings: Settings) -> BotSpec:
    name, *pairs = [text] if text.lower().startswith("exec:") else split_keys(text)
    source = source_named(name.strip())
    given: dict[str, str] = {}
    for key, _, value in (pair.partition("=") for pair in pairs):
        key = key.strip().replace("-", "_")
        if key.lower() in map(str.lower, given):
            raise UsageError(f"{text}: the key `{key}` is given twice. Keep one.")
        given[key] = value.strip()
    if isinstance(source, BuiltIn):
        text = source.title + text[len(name) :]
    spec = BotSpec(source, text, text, settings)
    if isinstance(source, BuiltIn) and set(_non_default(settings)) - {*_SHARED, "learning"}:
        _warn_of_ignored_settings(spec)
    return spec._apply_keys(given)


def _from_partial(bot: "partial[Bot]", settings: Settings) -> BotSpec:
    keywords = dict(bot.keywords)
    if "seed" in keywords:
        raise UsageError("Each run gives its bot a seed. Leave `seed` out of the partial.")
    own = _non_default(as_settings(keywords.pop("settings", None)))
    if unfair := [name for name in _SHARED if own.pop(name, getattr(settings, name)) != getattr(settings, name)]:
        raise UsageError(f"Both sides of a fair match share `{unfair[0]}`. Give it as `settings=`, not in the partial.")
    if isinstance(source_of(bot.func), BuiltIn) and not bot.args:
        return bot_spec(bot.func, settings).with_keys(own | keywords)
    source = source_of(partial(bot.func, *bot.args, **keywords))
    label = source.title + (f"({', '.join(map(repr, bot.args))})" if bot.args else "")
    label += "".join(f",{name}={show(value)}" for name, value in (own | keywords).items())
    tuning = {name: own.pop(name) for name in list(own) if "." in name}
    return BotSpec(source, label, None, replace(settings, **own, tuning={**settings.tuning, **tuning}))


def _with_path_resolved(key: str, value: Any) -> Any:
    """Return a key's value with its path made absolute, if it names a memory file or a part's `file.py:Class`."""
    if key == "memory" and str(value).strip():
        return expand_home(value).absolute()
    return (key in PART_NAMES and isinstance(value, str) and ClassFile.named(value)) or value


def _non_default(settings: Settings) -> dict[str, Any]:
    """Return the settings that differ from their defaults, by key."""
    usual = asdict(Settings())
    changed = {name: value for name, value in asdict(settings).items() if value != usual[name] and name != "tuning"}
    return changed | dict(settings.tuning)


def _warn_of_ignored_settings(spec: BotSpec) -> None:
    """Log each setting that a learner ignores. It is no error, as one file may serve several commands and bots."""
    import structlog

    from membot.logs import ensure_logging

    names = [key.name for key in spec.accepted_keys()]
    for name in _non_default(spec.settings):
        if "learning" in names and name not in (*names, *_SHARED):
            ensure_logging("console", "info")
            structlog.get_logger().warning("setting has no effect", setting=name, bot=spec.label)
