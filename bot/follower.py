"""Following another player over any link to the observer port: wire lines in, wire lines out."""

from collections.abc import Sequence

from bot.observer import Observer
from gamebots_client import ObserverSession, Recorder, encode
from gamebots_client.observer_session import BATCH_SECONDS


class Follower(Observer):
    """An observer that answers the observer port's handshake, and asks to follow the `player` with that name or id."""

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
        """Takes the lines that have arrived, and returns the commands that answer them."""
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
