"""A program that plays badly: faulty_program.py FAULT HOST PORT. It prints its own id, and that of a child."""

import os
import signal
import socket
import subprocess
import sys
import time

fault, host, port = sys.argv[1:]
if fault == "stubborn":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(100)"])
print("processes", os.getpid(), child.pid)
if fault == "early":
    sys.exit("no class path")
if fault == "absent":
    time.sleep(100)
link = socket.create_connection((host, int(port)))
link.sendall(b"READY\nINIT\n" if fault == "no_cr" else b"READY\r\nINIT {Name advancebot}\r\n")
for line in link.makefile("rb"):
    if line.startswith(b"END "):
        if fault == "crash":
            raise ValueError("out of ideas")
        if fault in ("hang", "stubborn"):
            time.sleep(100)
        link.sendall(b"QUIT\r\n" if fault == "quit" else b"PING\r\n")
