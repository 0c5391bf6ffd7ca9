"""This bot uses a bare socket and nothing of MemBot's, so it can serve as a pattern for one in any language.

    membot compare "exec:python examples/socket_bot.py {host} {port}" --speed 10

It runs from point to point, and fires at whoever it sees.
"""

import random
import re
import socket
import sys


def play(host: str, port: int) -> None:
    with socket.create_connection((host, port)) as link:
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        def send(*commands: str) -> None:
            link.sendall("".join(f"{command}\r\n" for command in commands).encode())

        places: list[str] = []
        enemy, standing = None, True
        for line in link.makefile(encoding="latin-1"):
            kind = line.split(" ", 1)[0].strip()
            fields = dict(re.findall(r"\{(\w+) ([^}]*)\}", line))
            if kind == "HELLO_BOT":
                send("READY")
            elif kind == "EHS":  # the map has been described
                # A comparison imposes its own aim. Any other server gives its best unless it is asked for less.
                send("INIT {Name Sockets} {DesiredSkill 5} {DesiredAccuracy 1} {ShouldLeadTarget True}")
            elif kind == "NAV" and "Location" in fields and fields["Location"] not in places:
                places.append(fields["Location"])
            elif kind == "BEG":
                enemy = None
            elif kind == "SLF":
                standing = all(abs(float(part)) < 50 for part in fields["Velocity"].split(","))
            elif kind == "PLR":
                enemy = fields
            elif kind == "END" and enemy:
                aim = enemy["Id"]
                send(f"MOVE {{FirstLocation {enemy['Location']}}} {{FocusTarget {aim}}}", f"SHOOT {{Target {aim}}}")
            elif kind == "END":
                send("STOPSHOOT", *([f"MOVE {{FirstLocation {random.choice(places)}}}"] if standing else []))
            elif kind in ("KIL", "DIE"):
                print("I died" if kind == "DIE" else "My opponent died")


if __name__ == "__main__":
    play(sys.argv[1], int(sys.argv[2]))
