"""A bot in any language, named as `exec:COMMAND`."""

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
    """The system cannot run a program's command. That is the user's mistake, and no forfeit."""


@dataclass(frozen=True)
class Program(GuestSource):
    """A command that starts a bot in any language, which joins at `{host}` and `{port}`.

    It may also be given `{control_port}`, and `{team}`: 0 for red, 1 for blue, or 255 in a deathmatch.
    """

    noun = "A program"

    command: str
    folder: Path = field(default_factory=Path.cwd, compare=False)
    """The working folder in which it was named. It starts there, even if another bot has changed ours since."""

    @property
    def working_folder(self) -> Path:
        """`folder`, or the present one on a cluster's machine that lacks it."""
        return self.folder if self.folder.is_dir() else Path.cwd()

    @property
    def executable(self) -> str | None:
        """The file that the command's first word names, if it can be run. Windows would not find mvn.cmd as `mvn`."""
        name = self.words("", 0)[0]
        return shutil.which(name if Path(name).name == name else str(self.working_folder / name))

    def words(self, host: str, port: int, control_port: int = 0, team: int | None = None) -> list[str]:
        """The program and its arguments. Quotes group words; a backslash is plain, as in Windows' paths."""
        command = self.command
        values = {"host": host, "port": port, "control_port": control_port, "team": _NO_TEAM if team is None else team}
        for name, value in values.items():
            command = command.replace(f"{{{name}}}", str(value))
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
        try:
            words = list(lexer)
        except ValueError:
            raise UsageError(f"A quotation mark is not closed in exec:{self.command}") from None
        if not words:
            raise UsageError("Give the command after `exec:`, as in 'exec:java -jar bot.jar {host} {port}'.")
        return words

    def check(self) -> None:
        """Raises UsageError if the command is malformed, is not told the port, or names nothing that can be run."""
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
        return "program"

    @cached_property
    def digest(self) -> str:
        """Covers the command, and the files that it names."""
        from membot.bots.digest import digest_of

        files = [
            file for word in self.words("", 0) if len(word) < 255 and (file := self.working_folder / word).is_file()
        ]
        return f"program {digest_of(b''.join([self.command.encode(), *map(Path.read_bytes, files)]))}"

    def player(self, name: str, team: int | None, hang_seconds: float) -> "Guest":
        from membot.matches.programs.player import ProgramPlayer

        return ProgramPlayer(self, team, hang_seconds)

    def factory(self) -> NoReturn:
        raise UsageError(
            "A program joins a server by itself. It can play in `compare` or `duel`, or as `arena --opponent`."
        )
