"""This module serves the control port that a program is given as `{control_port}`."""

from arena import BotConnection
from arena.ports import export
from arena.ports.guest_port import GuestConnection
from arena.server import MAX_CONTROL_CONNECTIONS
from gamebots_client import Message
from membot.matches.programs.channel import Channel, ChannelError, Listener


class ControlPort:
    """A `ControlPort` is one program's own control port. It answers once `attach` has been called."""

    def __init__(self) -> None:
        self.listener = Listener()
        self._owner: BotConnection | None = None
        self._description: list[Message] = []
        self._guests: dict[Channel, GuestConnection] = {}

    def attach(self, owner: BotConnection) -> None:
        """Link the port to the program's connection. Call this before play, since it notes the map as it is now."""
        self._owner, self._description = owner, list(export.handshake(owner.match, for_control=False))

    def serve(self) -> None:
        """Obey the commands that have arrived, and send what is due. A connection that fails is just closed."""
        if self._owner and len(self._guests) < MAX_CONTROL_CONNECTIONS and (accepted := self.listener.accept()):
            self._guests[accepted] = GuestConnection(self._owner, self._description)
        for channel, guest in list(self._guests.items()):
            try:
                for command in channel.read():
                    guest.receive(command)
                guest.report()
                channel.send(guest.take())
            except ChannelError:
                guest.close()
            if guest.closed or not channel.open:
                self._drop(channel)

    def close(self) -> None:
        """Stop listening, and close every connection."""
        self.listener.close()
        for channel in list(self._guests):
            self._drop(channel)

    def _drop(self, channel: Channel) -> None:
        self._guests.pop(channel).close()
        channel.close()
