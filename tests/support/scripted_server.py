"""A server on loopback that follows a script, for the behaviour that the arena would never show."""

import socket
from contextlib import contextmanager, suppress
from threading import Thread

HOST = "127.0.0.1"


class Peer:
    def __init__(self, connection):
        self.socket = connection
        self.heard = []
        self._file = connection.makefile("r", encoding="latin-1", newline="\r\n")

    def say(self, *lines):
        self.socket.sendall("".join(f"{line}\r\n" for line in lines).encode("latin-1"))

    def expect(self, word):
        while not (line := self._file.readline()).startswith(word):
            if not line:
                raise ConnectionError
            self.heard.append(line.strip())
        self.heard.append(line.strip())
        return line.strip()

    def stay(self):
        """Until the client hangs up."""
        self.expect("no such command")

    def close(self):
        self._file.close()
        self.socket.close()


@contextmanager
def scripted(*scripts):
    """Gives a port. Each script is given one connection, in turn; later connections are never greeted."""

    def serve():
        for script in scripts:
            with suppress(OSError):
                connection, _ = listener.accept()
                connection.settimeout(20)
                peer = Peer(connection)
                try:
                    script(peer)
                finally:
                    peer.close()

    with socket.create_server((HOST, 0)) as listener:
        listener.settimeout(5)
        thread = Thread(target=serve, daemon=True)
        thread.start()
        yield listener.getsockname()[1]
        thread.join(20)


@contextmanager
def closed_port():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as holder:
        holder.bind((HOST, 0))
        yield holder.getsockname()[1]
