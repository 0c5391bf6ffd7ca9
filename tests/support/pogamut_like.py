"""A program with one of the habits of Pogamut's bots: pogamut_like.py HABIT HOST PORT [CONTROL_PORT TEAM].

Like Java, it leaves TCP_NODELAY off, and writes each command by itself.
"""

import os
import socket
import sys

habit, host, port, *rest = sys.argv[1:]
print("password", os.environ.get("MEMBOT_PASSWORD"), "arguments", *rest)


def connect(to_port, *commands):
    link = socket.create_connection((host, int(to_port)))
    send(link, *commands)
    return link, link.makefile(encoding="latin-1")


def send(link, *commands):
    for command in commands:
        link.sendall(f"{command}\r\n".encode())


bot, lines = connect(port, "READY", "INIT")
if habit == "pair":
    second = connect(port, "READY", "INIT")
if habit == "team":
    control, control_lines = connect(rest[0], "READY", "DRAWLINES {Vectors 0,0,0;1,1,1}", "PAUSE {PauseAll True}")
    print(next(line for line in control_lines if line.startswith("BEG ")).strip())
    send(control, f"SENDCTRLMSG {{SendAll True}} {{Type team{rest[1]}}} {{PI1 {os.getpid()}}}")
for line in lines:
    if line.startswith("CTRLMSG"):
        print(line.strip())
    elif line.startswith("END ") and habit == "shoot":
        send(bot, "MOVE {FirstLocation 0,0,0}", "SHOOT")
