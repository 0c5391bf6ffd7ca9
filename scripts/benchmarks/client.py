"""Measures `membot play` from launch to its first MOVE, its resident memory, and the speed of decoding.

python -m scripts.benchmarks.client [--lines FILE]
"""

import argparse
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import psutil

from arena import Arena
from bot import AdvanceBot, Player
from gamebots_client import Decoder, codec
from gamebots_client.framing import LineBuffer, to_bytes
from mapdata import BUNDLED, load_map

STEPS = 2400  # two minutes of game time, played as fast as the bot answers


def launch(flags: Sequence[str], steps: int) -> tuple[float, float, float]:
    """Wall and CPU seconds until the first MOVE, and the most MiB resident over `steps` more steps of a duel."""
    arena = Arena(load_map(BUNDLED[0]))
    arena.attach(Player(AdvanceBot()).receive)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        command = [sys.executable, "-m", "membot", "play", "--port", str(listener.getsockname()[1]), *flags]
        began = time.perf_counter()
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as bot:
            try:
                with listener.accept()[0] as link:
                    exchange = _host(arena, link)
                    while not any(line.startswith("MOVE ") for line in exchange()):
                        pass
                    wall, cpu, resident = time.perf_counter() - began, sum(bot.cpu_times()[:2]), 0
                    for _ in range(steps):
                        exchange()
                        resident = max(resident, bot.memory_info().rss)
            finally:
                bot.kill()
    return wall, cpu, resident / 2**20


def _host(arena: Arena, link: socket.socket) -> Callable[[], list[str]]:
    """A function that steps the arena, sends the result, and returns the commands that have come."""
    connection, buffer = arena.connect(), LineBuffer()
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def exchange() -> list[str]:
        arena.step()
        link.settimeout(30)
        link.sendall(to_bytes(connection.take()))
        link.settimeout(0.002)
        commands = []
        with suppress(TimeoutError):
            commands = buffer.feed(link.recv(1 << 16))
        for command in commands:
            connection.receive(command)
        return commands

    return exchange


def duel_lines() -> list[str]:
    """All that one side of a duel is sent."""
    arena, player, lines = Arena(load_map(BUNDLED[0])), Player(AdvanceBot()), list[str]()

    def listen(arrived: list[str]) -> list[str]:
        lines.extend(arrived)
        return player.receive(arrived)

    arena.attach(listen)
    arena.attach(Player(AdvanceBot(1)).receive)
    for _ in range(5 * STEPS):
        arena.step()
    return lines


def lines_a_second(lines: list[str]) -> float:
    """Bytes to typed messages, in CPU time; the median of seven passes, each with a new decoder."""
    repeats, data, rates = max(100_000 // len(lines), 1), to_bytes(lines), []
    pieces = [data[start : start + 4096] for start in range(0, len(data), 4096)] * repeats
    for _ in range(7):
        buffer, decoder, began = LineBuffer(), Decoder(), time.process_time()
        decode = decoder.decode
        for piece in pieces:
            for line in buffer.feed(piece):
                decode(line)
        rates.append(repeats * len(lines) / (time.process_time() - began))
        if decoder.skipped_lines:
            raise SystemExit(f"{decoder.skipped_lines} lines were not decoded")
    return statistics.median(rates)


def report_decoding(name: str, lines: list[str]) -> None:
    with patch.object(codec, "_RECURRING_WORDS", set()):
        afresh = lines_a_second(lines)
    print(f"{name}: {lines_a_second(lines):,.0f} lines a second; {afresh:,.0f} without remembering NAV and INV lines")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lines", type=Path, help="a file of server lines to decode over and over")
    parser.add_argument("--launches", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        keeping = ["--memory", f"{folder}/bot.memory", "--record", f"{folder}/match.rec.gz", "--overwrite"]
        for name, flags in ("play", []), ("play --memory --record", keeping):
            runs = [launch(flags, STEPS if n == 0 else 1) for n in range(arguments.launches)]
            wall, cpu, resident = zip(*runs, strict=True)
            print(
                f"{name}: first MOVE after {statistics.median(wall):.2f} s (median; {min(wall):.2f} to "
                f"{max(wall):.2f}; CPU {statistics.median(cpu):.2f} s), at most {max(resident):.0f} MiB resident"
            )
    if arguments.lines:
        report_decoding(arguments.lines.name, arguments.lines.read_text("latin-1").splitlines())
    report_decoding("ten minutes of a synthetic duel", duel_lines())


if __name__ == "__main__":
    main()
