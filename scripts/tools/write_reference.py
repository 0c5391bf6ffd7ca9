"""Write the lists of flags and keys at the end of docs/configuration.md, from the configuration's schema."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from bot import Settings
from bot.keys import keys_of, show
from membot.cli.flags import Option, options_of
from membot.config.fields import Argument, Flag, Section
from membot.config.schema import Config

PAGE = Path(__file__).parents[2] / "docs" / "configuration.md"
MARK = "<!-- The rest is written by `python -m scripts.tools.write_reference`. -->\n"


def reference() -> str:
    """Return the lists as Markdown. A key that is the same in several commands is explained once."""
    commands = {
        name: list(options_of(field.annotation))
        for name, field in Config.model_fields.items()
        if isinstance(field.annotation, type) and issubclass(field.annotation, Section)
    }
    uses = Counter(_option(option) for options in commands.values() for option in options)
    settings = [_item(key.name, show(key.default), key.meaning) for key in keys_of(Settings()) if key.meaning]
    parts = [
        _section("Top level", map(_option, options_of(Config))),
        _section("`settings`", settings),
        _section("Keys of several commands", [item for item, count in uses.items() if count > 1]),
    ]
    for name, options in commands.items():
        items = [_option(option) for option in options if uses[_option(option)] == 1]
        shared = [f"`{option.name}`" for option in options if uses[_option(option)] > 1]
        parts.append(
            _section(f"`{name}`", items + [f"- It also takes the shared keys {', '.join(shared)}."] * bool(shared))
        )
    return MARK + "".join(parts)


def _section(title: str, items: Iterable[str]) -> str:
    return "\n".join([f"\n## {title}\n", *items, ""])


def _option(option: Option) -> str:
    note = " This is the command's argument." if isinstance(option.help, Argument) else ""
    note = note if isinstance(option.help, Flag) else " This key has no flag."
    return _item(option.name, option.shown_default, option.help.text + note)


def _item(name: str, default: str, meaning: str) -> str:
    return f"- `{name}` ({default}): {meaning}" if default else f"- `{name}`: {meaning}"


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text(encoding="utf-8").partition(MARK)[0] + reference(), encoding="utf-8")
