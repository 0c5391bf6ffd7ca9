"""This module saves the options that a built-in bot's memories were made with, and checks them on loading."""

from collections.abc import Callable, Mapping, Sequence

import msgspec

from bot.keys import Key, show
from bot.learning.saving.migrations import from_version_1, from_version_2
from bot.settings import Part, Preset, Settings
from memory import State

NAME = "bot options"
# A part that has never been in use leaves an empty state under each of its names.
_MAY_BE_EMPTY = ["procedural", "dodging", "roles", "episodic", "weapons"]
_MAY_BE_EMPTY += ["item gains", "amplifier", "item returns", "item contexts"]
_SHAPING = (".value_range", ".population", ".hidden")  # the keys that change the shape or scale of saved arrays


class Options(msgspec.Struct, frozen=True):
    """`Options` holds the settings that a memory file was saved with.

    Attributes:
        preset: The bot's preset.
        without: The memories that were left out in every run that has contributed to the file.
        tuning: The keys of the memories that were given, with their values as a user types them.
    """

    preset: Preset = "default"
    without: tuple[Part, ...] = ()
    tuning: dict[str, str] = {}

    @classmethod
    def read(cls, state: object) -> "Options":
        """Return the options in a saved `state`, or raise ValueError if it is damaged."""
        try:
            return msgspec.convert(state, cls)
        except msgspec.ValidationError as error:
            raise ValueError(f"its bot's options cannot be read: {error}") from None

    def settings(self) -> Settings:
        """Return the settings of a bot that has these options."""
        return Settings(preset=self.preset, without=self.without, tuning=self.tuning)


def up_to_date(states: Mapping[str, State]) -> tuple[Mapping[str, State], Options]:
    """Return a built-in bot's states in the present format, and the options that they were saved with.

    The empty states of unused parts are dropped. A file of version 1 does not say which memories were left out.
    """
    if NAME not in states:
        migrated, preset = from_version_1(states)
        states = {**migrated, NAME: msgspec.to_builtins(Options(preset))}
    held = {
        name: state
        for name, state in states.items()
        if not isinstance(state, dict) or state or name not in _MAY_BE_EMPTY
    }
    return from_version_2(held), Options.read(states[NAME])


class SavedOptions:
    """A `SavedOptions` is the entry of a memory file that holds the bot's options.

    Before anything is loaded, it converts older states, and refuses a file that this bot would misread.

    Args:
        settings: The bot's settings.
        keys: The keys that the bot takes. Only their values are saved.
        restored: A function to call when the options have been restored.
    """

    def __init__(self, settings: Settings, keys: Sequence[Key], restored: Callable[[], None]) -> None:
        self._keys = {key.name: key for key in keys}
        self._restored = restored
        self._own = self._saved = Options(
            settings.preset if "preset" in self._keys else "default",
            settings.without if "without" in self._keys else (),
            {
                name: show(key.read(settings.tuning[name]))
                for name, key in self._keys.items()
                if name in settings.tuning
            },
        )

    def prepare(self, states: Mapping[str, State]) -> Mapping[str, State]:
        """Return the states in the present format, or raise ValueError if their options conflict with the bot's."""
        own = self._own
        states, saved = up_to_date(states)
        if conflicts := [pair for pair in zip(self._shape(saved), self._shape(own), strict=True) if pair[0] != pair[1]]:
            was, now = (",".join(keys) for keys in zip(*conflicts, strict=True))
            raise ValueError(f"it was saved with {was}, but this bot has {now}; give it {was}, or name another file")
        return states

    def _shape(self, options: Options) -> list[str]:
        """Return each key on which a bot and its file must agree, as `key=value`."""
        shaping = [key for name, key in self._keys.items() if name.endswith(_SHAPING)]
        values = [f"{key.name}={show(key.read(options.tuning.get(key.name, key.default)))}" for key in shaping]
        return [f"preset={options.preset}", *values]

    def state(self) -> State:
        """Return the bot's options, together with any loaded keys that this bot does not take."""
        own, saved = self._own, self._saved
        carried = {name: value for name, value in saved.tuning.items() if name not in self._keys}
        without = [part for part in own.without if part in saved.without]
        return {"preset": own.preset, "without": without, "tuning": carried | own.tuning}

    def restore(self, state: State) -> None:
        """Remember the options of a loaded file, for the next save."""
        self._saved = Options.read(state)
        self._restored()
