"""`membot play` under network faults and under kills, on loopback. Raises StressError if it does not hold up."""

import random
import select
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import membot
from arena.server import Server
from gamebots_client import ControlClient, ProtocolError, control
from gamebots_client.framing import MAX_LINE_BYTES
from membot.live.playing import run_play
from membot.live.retrying import Backoff
from memory import MemoryFile, states_of, to_bytes

HOST = "127.0.0.1"
LINK_FAULTS = ("drop", "stall", "black hole", "split", "garble", "endless line", "handshake drop", "handshake garble")
SERVER_FAULTS = ("map change", "kick", "pause")
HANG_SECONDS = 20.0


class StressError(Exception):
    """The service did not hold up."""


class Faults(NamedTuple):
    recoveries: dict[str, list[float]]  # by kind, the seconds from the start of each fault to play
    ticks: int


class Kills(NamedTuple):
    kills: int
    in_a_save: int
    most_lost: float  # seconds of play


def running_arena(speed: float, *opponents: str) -> Server:
    """For use in `with`."""
    return membot.host_arena(host=HOST, port=0, control_port=0, speed=speed, opponent=opponents)


class Proxy:
    """Carries one connection at a time to the arena, and spoils it on request."""

    def __init__(self, target: int, silence: float, rng: random.Random) -> None:
        self.fault = ""  # the one to inject next; cleared when that is done
        self.closed = False
        self._target, self._silence, self._rng = target, silence, rng
        self._listener = socket.create_server((HOST, 0))
        self.port: int = self._listener.getsockname()[1]

    def serve(self) -> None:
        with self._listener:
            while not self.closed:
                if select.select([self._listener], [], [], 0.1)[0]:
                    client, _ = self._listener.accept()
                    with suppress(OSError), client, socket.create_connection((HOST, self._target)) as server:
                        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                        self._relay(client, server)

    def _relay(self, client: socket.socket, server: socket.socket) -> None:
        in_play = False
        while True:
            for source in select.select([client, server], [], [])[0]:
                if not (data := source.recv(1 << 20)):
                    return
                if source is client:
                    server.sendall(data)
                    continue
                if self.fault.startswith("handshake") and in_play:
                    return  # to get a handshake
                if self.fault and (b"SHS" in data if self.fault.startswith("handshake") else in_play):
                    try:
                        if not self._spoil(self.fault.removeprefix("handshake "), data, client):
                            return
                    finally:
                        self.fault = ""
                else:
                    client.sendall(data)
                in_play |= b"EHS" in data

    def _spoil(self, fault: str, data: bytes, client: socket.socket) -> bool:
        """Delivers `data` badly. Returns whether the connection lives on."""
        rng = self._rng
        cut = rng.randrange(len(data))
        if fault == "garble":
            noisy = bytearray(data)
            for _ in range(1 + len(data) // 60):
                noisy[rng.randrange(len(data))] = rng.choice([rng.randrange(256), *b"{} ,\n09-"])
            client.sendall(noisy)
        elif fault == "split":
            cuts = sorted(rng.randrange(len(data)) for _ in range(40))
            for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True):
                client.sendall(data[start:end])
                time.sleep(0.002)
        else:
            client.sendall(data[:cut])
        if fault == "stall":
            time.sleep(rng.uniform(0.2, 0.7) * self._silence)
            client.sendall(data[cut:])
        if fault == "endless line":
            client.sendall(b"x" * 2 * MAX_LINE_BYTES)
        while fault in ("black hole", "endless line") and client.recv(1 << 16):
            pass  # until the bot gives up
        return fault in ("garble", "split", "stall")


def upset_server(fault: str, server: Server, silence: float, rng: random.Random) -> None:
    with ControlClient(HOST, server.control_port) as remote:
        if fault == "map change":
            remote.change_map(rng.choice(remote.maps()))
            with suppress(ProtocolError):
                while True:
                    remote.poll(0.1)
        elif fault == "kick":
            remote.kick(next(player.id for player in remote.players.values() if player.name == "membot"))
        else:
            remote.send(control.Pause(pause_all=True))
            time.sleep(1.5 * silence)
            remote.send(control.Pause(pause_all=False))
            remote.maps()  # its answer shows that the command has been read


def inject_faults(count: int, folder: Path, seed: int = 0, silence: float = 1.0) -> Faults:
    """After each fault the bot must be playing again. Every tick must be learned from, saved, and replayable."""
    rng, stop, kinds = random.Random(seed), Event(), LINK_FAULTS + SERVER_FAULTS
    recoveries: dict[str, list[float]] = {kind: [] for kind in kinds}
    bot, events = membot.make_bot("membot", seed=seed), 0
    learn = bot.learn

    def count_and_learn(event: membot.Event) -> None:
        nonlocal events
        events += 1
        learn(event)

    bot.learn = count_and_learn  # type: ignore[method-assign]
    memory, recording = folder / "stress.memory", folder / "stress.rec"
    with running_arena(8, "advancebot") as server, ThreadPoolExecutor() as threads:
        proxy = Proxy(server.port, silence, rng)
        options = {"host": HOST, "port": proxy.port, "memory": memory, "record": recording, "silence_seconds": silence}
        threads.submit(proxy.serve)
        service = threads.submit(run_play, membot.load_config(play=options), bot, stop, Backoff(rng, 0.05, 0.5))

        def await_(what: str, happened: Callable[[], bool]) -> None:
            deadline = time.monotonic() + HANG_SECONDS
            while not happened():
                if service.done() or time.monotonic() > deadline:
                    cause = service.exception() if service.done() else "a hang"
                    raise StressError(f"no {what} after {sum(map(len, recoveries.values()))} faults: {cause!r}")
                time.sleep(0.01)

        def await_play() -> None:
            enough = events + 4
            await_("play", lambda: events >= enough)

        try:
            await_play()
            for fault in rng.sample([kinds[n % len(kinds)] for n in range(count)], count):
                began = time.monotonic()
                if fault in LINK_FAULTS:
                    proxy.fault = fault
                    await_(f"end of the {fault}", lambda: not proxy.fault)
                else:
                    upset_server(fault, server, silence, rng)
                await_play()
                recoveries[fault].append(time.monotonic() - began)
        finally:
            stop.set()
            proxy.closed = True
        played = service.result()
    with MemoryFile(memory, "membot") as file:
        if to_bytes("membot", file.states) != to_bytes("membot", states_of(bot.memories)):
            raise StressError("the file does not hold all that the bot learned")
    if played.faults or events != played.ticks:
        raise StressError(f"{played.faults} exceptions; {events} events learned from {played.ticks} ticks")
    membot.assert_replays(recording)
    return Faults(recoveries, events)


def kill_bots(count: int, folder: Path, seed: int = 0, longest: float = 12.0, lanes: int = 4) -> Kills:
    """Half of the kills come at any time from launch. The rest are aimed at a save, which chance would seldom hit."""
    with running_arena(2) as server, ThreadPoolExecutor(lanes) as threads:

        def lane(number: int) -> list[tuple[bool, float]]:
            rng, path = random.Random(f"{seed} {number}"), folder / f"{number}.memory"
            turns = range(len(range(number, count, lanes)))
            return [_kill_one(server.port, path, rng.uniform(0, longest if n % 2 else 0.008), not n % 2) for n in turns]

        kills = [kill for results in threads.map(lane, range(lanes)) for kill in results]
    lost = max(seconds for _, seconds in kills)
    if lost > 10:
        raise StressError(f"a kill lost {lost:.1f} s of play")
    return Kills(len(kills), sum(saving for saving, _ in kills), lost)


def _kill_one(port: int, path: Path, delay: float, from_joining: bool) -> tuple[bool, float]:
    """Returns whether a save was under way, and the seconds of play that were lost."""
    existed, draft = path.exists(), path.with_name(f".{path.name}.saving")
    command = [sys.executable, "-m", "membot", "play", "--host", HOST, "--port", str(port), "--memory", str(path)]
    launched, joined, joined_at = time.time(), Event(), float("inf")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:

        def read_log() -> None:
            nonlocal joined_at
            for line in process.stderr or ():
                if "joined" in line and not joined.is_set():
                    joined_at = time.time()
                    joined.set()

        reader = Thread(target=read_log)
        reader.start()
        in_time = not from_joining or joined.wait(HANG_SECONDS)  # the first save follows the first tick
        time.sleep(delay)
        status, killed_at = process.poll(), time.time()
        process.kill()
        reader.join()
    if status is not None or not in_time:
        raise StressError(f"the bot did not play; exit status {status}")
    if existed and not path.exists():
        raise StressError(f"{path} is gone")
    with MemoryFile(path, "membot") as file:
        file.load_into(membot.make_bot("membot").memories)
    saved_at = path.stat().st_mtime if path.exists() else 0.0
    return draft.exists() and draft.stat().st_mtime > launched, max(killed_at - max(saved_at, joined_at), 0.0)
