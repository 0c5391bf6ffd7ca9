"""Writes the tables of flags and keys at the end of docs/configuration.md, from the configuration's schema."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from bot import Settings
from bot.keys import keys_of, show
from membot.cli.flags import Option, options_of
from membot.config.fields import Argument, Flag, Section
from membot.config.schema import Config

PAGE = Path(__file__).parents[2] / "docs" / "configuration.md"
MARK = "<!-- The rest is written by `python -m scripts.tools.write_reference`. -->\n"


def reference() -> str:
    settings = [f"| `{key.name}` | {show(key.default)} | {key.meaning} |" for key in keys_of(Settings()) if key.meaning]
    parts = [_table("Top level", _rows(options_of(Config))), _table("`settings`", settings)]
    for name, field in Config.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
            parts.append(_table(f"`{name}`", _rows(options_of(field.annotation))))
    return MARK + "".join(parts)


def _table(title: str, rows: Iterable[str]) -> str:
    return "\n".join([f"\n## {title}\n", "| Key | Default | Meaning |", "|---|---|---|", *rows, ""])


def _rows(options: Iterable[Option]) -> Iterator[str]:
    for option in options:
        note = " The command's argument." if isinstance(option.help, Argument) else ""
        note = note if isinstance(option.help, Flag) else " No flag."
        yield f"| `{option.name}` | {option.shown_default} | {option.help.text}{note} |"


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text(encoding="utf-8").partition(MARK)[0] + reference(), encoding="utf-8")
