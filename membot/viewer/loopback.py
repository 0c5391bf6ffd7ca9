"""This module keeps other sites' pages away from the servers that MemBot opens on loopback."""

import re

HOST = "127.0.0.1"


def is_own_request(host: str, origin: str, *, changes_state: bool) -> bool:
    """Return whether a request with these Host and Origin headers may be served.

    Any web page can point a name of its own at loopback, but it cannot choose the Host header. It can also post to
    loopback or open a WebSocket there, but its browser then names it in Origin, so a request that `changes_state` must
    have that header. Any port is accepted, so that the page works through an SSH tunnel.
    """
    if not re.fullmatch(r"(?i)(127\.0\.0\.1|localhost)(:[0-9]+)?", host):
        return False
    return origin.lower() == f"http://{host.lower()}" if origin or changes_state else True
