"""This module checks a player on a live server, which does not itself keep the match fair or stop for a failure."""

from bot import MatchSettings, Player
from membot.matches.blame import LEFT, ForfeitError
from membot.matches.fairness import is_unfair


class Referee:
    """A `Referee` checks every command of one player, by taking over its `receive_line`.

    The bot fails if it raises an exception, leaves, or gives an unfair command. Such a command is not sent, and the
    error is kept as `failure`. The player then acts no more, but it still reads its lines, so that a trial that ended
    just before is counted.
    """

    def __init__(self, player: Player, shared: MatchSettings) -> None:
        self.failure: BaseException | None = None
        self._session, self._shared, self._pass_on = player.session, shared, player.receive_line
        player.receive_line = self._receive_line  # type: ignore[method-assign]

    def _receive_line(self, line: str, late: bool = False) -> list[str]:
        try:
            commands = self._pass_on(line, late or self.failure is not None)
            for command in commands:
                self._check(command)
        except (Exception, SystemExit) as error:
            if not self._session.bot_id:  # the server has refused it
                raise
            self.failure = self.failure or error
            return []
        return commands

    def _check(self, command: str) -> None:
        if command == "QUIT":
            raise ForfeitError(LEFT)
        if is_unfair(command, self._shared):
            raise ForfeitError(f"The bot's command `{command}` is not allowed in a fair match on a live server.")
