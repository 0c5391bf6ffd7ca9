"""A bot in any language, named as `exec:COMMAND`."""

import shlex
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NoReturn

from membot.errors import UsageError


class CannotStartError(UsageError):
    """The system cannot run a program's command. That is the user's mistake, and no forfeit."""


@dataclass(frozen=True)
class Program:
    """A command that starts a bot in any language, which joins at `{host}` and `{port}`."""

    command: str

    def words(self, host: str, port: int) -> list[str]:
        """The program and its arguments. Quotes group words; a backslash is plain, as in Windows' paths."""
        lexer = shlex.shlex(self.command, posix=True)
        lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
        try:
            words = [word.replace("{host}", host).replace("{port}", str(port)) for word in lexer]
        except ValueError:
            raise UsageError(f"A quotation mark is not closed in exec:{self.command}") from None
        if not words:
            raise UsageError("Give the command after `exec:`, as in 'exec:java -jar bot.jar {host} {port}'.")
        return words

    def check(self) -> None:
        """Raises UsageError if the command is malformed, is not told the port, or names nothing that can be run."""
        name = self.words("", 0)[0]
        if shutil.which(name) is None:
            if not Path(name).is_file():
                cause = "was not found. Check its spelling, and that it is installed and on the PATH"
            elif shutil.which(str(Path(name).absolute())):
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

        files = [Path(word) for word in self.words("", 0) if len(word) < 255 and Path(word).is_file()]
        return f"program {digest_of(b''.join([self.command.encode(), *map(Path.read_bytes, files)]))}"

    def factory(self) -> NoReturn:
        raise UsageError("A program joins a server by itself. It can play in `compare`, or as `arena --opponent`.")
