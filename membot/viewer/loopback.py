"""Keeps other sites' pages away from the servers that we open on loopback."""

import re

HOST = "127.0.0.1"


def is_own_request(host: str, origin: str, *, changes_state: bool) -> bool:
    """Whether a request with these Host and Origin headers may be served.

    Any web page can point a name of its own at loopback, but it cannot choose the Host header. It can also post to
    loopback or open a WebSocket there, but its browser then names it in Origin. Any port will do, for a tunnel's sake.
    """
    if not re.fullmatch(r"(?i)(127\.0\.0\.1|localhost)(:[0-9]+)?", host):
        return False
    return origin.lower() == f"http://{host.lower()}" if origin or changes_state else True
