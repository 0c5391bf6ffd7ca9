"""This module carries lines between a connection of the arena and a program's socket."""

from collections.abc import Sequence
from typing import Literal

from arena import BotConnection
from membot.bots.program import CannotStartError, Program
from membot.matches.blame import ForfeitError
from membot.matches.programs.channel import HOST, Channel, ChannelError, Listener
from membot.matches.programs.clock import AwakeClock
from membot.matches.programs.control import ControlPort
from membot.matches.programs.excerpt import excerpt
from membot.matches.programs.process import Process
from membot.matches.programs.supervisor import CANNOT_START

JOIN_SECONDS = 60.0  # a Java program on a busy machine needs many seconds to start
_EXIT_SECONDS = 3.0  # how long a program that has left the match may take to exit


class ProgramLink:
    """A `ProgramLink` starts a program, and passes lines to and from it.

    The program has a loopback port to itself, so whoever joins there is that program, whatever name it gives. `receive`
    never waits for it, and raises `ForfeitError` once it has gone. `team` is None in a deathmatch.
    """

    def __init__(self, program: Program, team: int | None, keep_output: bool = True) -> None:
        self.clock = AwakeClock()  # it counts from the program's start
        self._command = program.command
        self._listener = Listener()
        self._control = ControlPort() if "{control_port}" in program.command else None
        self._channel: Channel | None = None
        self._greeting: list[str] = []  # the lines that are due before the program has connected
        try:
            control_port = self._control.listener.port if self._control else 0
            name, *arguments = program.words(HOST, self._listener.port, control_port, team)
            self.process = Process([program.executable or name, *arguments], keep_output, program.working_folder)
        except BaseException:
            self._close_ports()
            raise

    @property
    def reading(self) -> bool:
        """This is true while the program takes our lines. When it stops, the system's buffers hide that for a while."""
        return self._channel is None or self._channel.reading

    def attach(self, connection: BotConnection) -> None:
        """Open the program's control port, if it has one, on the match of this connection."""
        if self._control:
            self._control.attach(connection)

    def receive(self, lines: Sequence[str]) -> list[str]:
        """Return the commands that have arrived from the program, and send it the lines."""
        if self._control:
            self._control.serve()
        if self._channel is None:
            self._greeting += lines
            self._channel = self._accept()
            if self._channel is None:
                return []
            lines = self._greeting
        elif second := self._listener.accept():
            second.close()
            raise self.error(
                "tried to join with a second player. Make it start only one, since a team runs it once for each player"
            )
        try:
            commands = self._channel.read()
            self._channel.send(lines)
        except ChannelError as error:
            raise self.error(str(error), "crashed" if self.reading else "hung") from None
        if not (commands or self._channel.open):
            status = self.process.exit_status(_EXIT_SECONDS)
            raise self.error("closed its connection" if status is None else f"ended with status {status}")
        return commands

    def error(self, what: str, status: Literal["crashed", "hung"] = "crashed") -> ForfeitError:
        """Return an error that says `what` the program did, and what it last printed."""
        lines = "".join(f"\n  {line}" for line in excerpt(self.process.output))
        printed = lines and f" It last printed:{lines}"
        return ForfeitError(f"The program `{self._command}` {what}.{printed}", status)

    def hang_up(self) -> None:
        """Close the program's connections, and give it a little time to print why it is leaving."""
        self._close_ports()
        self.process.exit_status(_EXIT_SECONDS)

    def close(self) -> None:
        """End the program, and close its ports."""
        self.process.end()  # first, so that it prints no complaint about the connection
        self._close_ports()

    def _close_ports(self) -> None:
        for each in self._listener, self._control, self._channel:
            if each:
                each.close()

    def _accept(self) -> Channel | None:
        if channel := self._listener.accept():
            return channel
        if (status := self.process.exit_status()) is not None:
            self.process.end()
            if status == CANNOT_START and self.process.output.startswith("Cannot start "):
                cure = "If it is a script, check its #! line, or put its interpreter before it."
                raise CannotStartError(f"{self.process.output.strip()} {cure}")
            raise self.error(f"ended with status {status} before it connected")
        if self.clock() > JOIN_SECONDS:
            raise self.error(f"did not connect to {{host}}:{{port}} in {JOIN_SECONDS:g} s", "hung")
        return None
