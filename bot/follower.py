"""This module follows another player through the server's observer port. It does no I/O itself."""

from collections.abc import Sequence

from bot.observer import Observer
from gamebots_client import ObserverSession, Recorder, encode
from gamebots_client.observer_session import BATCH_SECONDS


class Follower(Observer):
    """A `Follower` is an `Observer` that also answers the observer port's handshake and asks to follow one player.

    Args:
        player: The name or id of the player to follow.
        password: The server's password, if it has one.
        recorder: Where to record the lines that are received and sent, if anywhere.
        interval: The seconds between the batches that the server is asked to send.
    """

    def __init__(
        self,
        player: str,
        password: str | None = None,
        recorder: Recorder | None = None,
        interval: float = BATCH_SECONDS,
    ) -> None:
        super().__init__()
        self.session = ObserverSession(player, password, interval)
        self.recorder = recorder

    def receive(self, lines: Sequence[str]) -> list[str]:
        """Process the lines that have arrived, and return the lines to send in reply."""
        replies: list[str] = []
        for line in lines:
            if self.recorder and not line.startswith("KEYEVENT "):  # a person's keys may spell a password
                self.recorder.received(line)
            self.observe(line)
            for reply in map(encode, self.session.replies):
                replies.append(reply)
                if self.recorder:
                    self.recorder.sent(reply)
        return replies
