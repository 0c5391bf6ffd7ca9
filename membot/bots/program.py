"""This module defines the source of a bot that is a separate program, in any language, named as `exec:COMMAND`."""

import shlex
import shutil
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from membot.bots.guests import GuestSource
from membot.errors import UsageError

if TYPE_CHECKING:
    from membot.matches.guest import Guest

_NO_TEAM = 255  # as the server reports it


class CannotStartError(UsageError):
    """The system cannot run a program's command. That is the user's mistake, and not a forfeit."""


@dataclass(frozen=True)
class Program(GuestSource):
    """A `Program` is the source of a bot that a command starts, and that joins the arena over TCP.

    Attributes:
        command: The command line. In it, `{host}` and `{port}` become the address to join, `{control_port}` the control
            port, and `{team}` 0 for red, 1 for blue or 255 in a deathmatch.
        folder: The working folder at the time when it was named. It starts there, even if another bot has changed this
            process's working folder since.
    """

    noun = "A program"

    command: str
    folder: Path = field(default_factory=Path.cwd, compare=False)

    @property
    def working_folder(self) -> Path:
        """Return `folder`, or the present working folder on a cluster's machine that lacks it."""
        return self.folder if self.folder.is_dir() else Path.cwd()

    @property
    def executable(self) -> str | None:
        """Return the full path of the file that the command's first word names, or None if it cannot be run.

        The full path is needed on Windows, which would not find mvn.cmd as `mvn`.
        """
        name = self.words("", 0)[0]
        return shutil.which(name if Path(name).name == name else str(self.working_folder / name))

    def words(self, host: str, port: int, control_port: int = 0, team: int | None = None) -> list[str]:
        """Return the program and its arguments. Quotes group words, and a backslash is an ordinary character."""
        command = self.command
        values = {"host": host, "port": port, "control_port": control_port, "team": _NO_TEAM if team is None else team}
        for name, value in values.items():
            command = command.replace(f"{{{name}}}", str(value))
        lexer = shlex.shlex(command, posix=True)
        # There is no escape character, so that Windows' paths can be typed as they are.
        lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
        try:
            words = list(lexer)
        except ValueError:
            raise UsageError(
                f"A quotation mark is not closed in exec:{self.command}. Close it, or remove it."
            ) from None
        if not words:
            raise UsageError("Give the command after `exec:`, as in 'exec:java -jar bot.jar {host} {port}'.")
        return words

    def check(self) -> None:
        """Raise `UsageError` if the command is malformed, lacks `{port}`, or names nothing that can be run."""
        name = self.words("", 0)[0]
        if self.executable is None:
            if not (file := self.working_folder / name).is_file():
                cause = "was not found. Check its spelling, and that it is installed and on the PATH"
            elif shutil.which(str(file)):
                cause = f"is not on the PATH. Write ./{name}"
            else:
                cause = "is not executable. Put its interpreter before it, such as `python` or `java -jar`"
            raise CannotStartError(f"Cannot start exec:{self.command}: `{name}` {cause}.")
        if "{port}" not in self.command:
            raise UsageError(
                f"exec:{self.command} cannot know where to join, since each run has a port of its own. "
                "Give it {host} and {port} as arguments."
            )

    @property
    def title(self) -> str:
        """Return the word `program`, which stands for any program in a recording."""
        return "program"

    @cached_property
    def digest(self) -> str:
        """Return a fingerprint of the command, and of the content of the files that it names."""
        from membot.bots.digest import digest_of

        files = [
            file for word in self.words("", 0) if len(word) < 255 and (file := self.working_folder / word).is_file()
        ]
        return f"program {digest_of(b''.join([self.command.encode(), *map(Path.read_bytes, files)]))}"

    def player(self, name: str, team: int | None, hang_seconds: float) -> "Guest":
        """Start the program's player for one match."""
        from membot.matches.programs.player import ProgramPlayer

        return ProgramPlayer(self, team, hang_seconds)

    def factory(self) -> NoReturn:
        """Raise a `UsageError` that says where a program can play, since the caller needs a `Bot`."""
        raise UsageError(
            "A program joins a server by itself. It can play in `compare` or `duel`, or as `arena --opponent`."
        )
