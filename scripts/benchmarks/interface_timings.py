"""This file holds the timings of scripts/benchmarks/interfaces.py, which runs it under each release that it times.

Each function in `INTERFACES` takes the scale of its input, which is 1 for the usual size. They use only public calls
and commands, and skip what a release lacks.
"""

import gc
import gzip
import inspect
import json
import math
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, closing, suppress
from functools import cache
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import membot
from arena import STEP, Arena, Peer, Rules
from bot import BUILT_IN, Bot, Player
from gamebots_client import Decoder
from gamebots_client.framing import LineBuffer, to_bytes
from mapdata import load_map
from memory import MemoryFile, states_of

MAP, TRIALS = "DM-Foundry", 25
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
_FRAMES_IN_TWO_SECONDS = """async () => {
  const stamps = [await new Promise(requestAnimationFrame)];
  while (stamps.at(-1) - stamps[0] < 2000) stamps.push(await new Promise(requestAnimationFrame));
  return stamps.length;
}"""


class Timing(NamedTuple):
    """A `Timing` is the processor `seconds` that an interface took for an input of `size` `unit`s."""

    name: str
    size: float
    unit: str
    seconds: float
    note: str = ""


def seconds_of(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def start(*arguments: object) -> psutil.Popen:
    command = [sys.executable, "-m", "membot", *map(str, arguments)]
    with Path("errors.txt").open("w") as errors:
        return psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)


def usage(*processes: psutil.Process) -> tuple[float, float]:
    """Return the processor seconds of some processes and their finished children, and the MiB that they now hold."""
    seconds = resident = 0.0
    for process in processes:
        with suppress(psutil.Error):  # it has just ended
            seconds += sum(process.cpu_times()[:4])
            resident += process.memory_info().rss / 2**20
    return seconds, resident


def run(*arguments: object) -> tuple[float, str]:
    """Run a command, and return the processor seconds and the peak resident memory of all its processes."""
    process, seconds, peak, samples = start(*arguments), 0.0, 0.0, 0
    children: list[psutil.Process] = []
    while process.poll() is None:
        if (samples := samples + 1) % 20 == 0:  # the search is slow
            with suppress(psutil.Error):
                children = process.children(recursive=True)
        spent, resident = usage(process, *children)
        seconds, peak = max(seconds, spent), max(peak, resident)
        time.sleep(0.01)
    if process.returncode:
        sys.exit(f"membot {arguments[0]} failed: {Path('errors.txt').read_text()}")
    return seconds, f"{peak:.0f} MiB"


@cache
def help_of(*command: str) -> str:
    """Return a command's help, which shows the commands or flags that this release has."""
    return subprocess.check_output([sys.executable, "-m", "membot", *command, "--help"], text=True)


def write_halls(count: int, name: str) -> Path:
    """Write a map of halls, five to a row, each with a pillar, a start, three items and doorways to its neighbours.

    Maps are cached by their content, so each timing gives its own `name`.
    """
    rooms, pillars, corners = [], [], [(1000 * (n % 5), 1000 * (n // 5)) for n in range(count)]
    for x, y in corners:
        rooms.append({"x": [x, x + 900], "y": [y, y + 900], "z": [0, 400]})
        pillars.append({"x": [x + 350, x + 550], "y": [y + 350, y + 550], "z": [0, 400]})
        if x:
            rooms.append({"x": [x - 100, x], "y": [y + 330, y + 570], "z": [0, 200]})
        if y:
            rooms.append({"x": [x + 330, x + 570], "y": [y - 100, y], "z": [0, 200]})

    def in_each(dx: int, dy: int) -> list[list[int]]:
        return [[x + dx, y + dy] for x, y in corners]

    items = {"flak_cannon": in_each(750, 150), "health_pack": in_each(150, 750), "shield": in_each(750, 750)}
    parts = {"version": 1, "name": name, "rooms": rooms, "blocks": pillars, "starts": in_each(150, 150)}
    path = Path(f"{name}-{count}.yaml")
    path.write_text("".join(f"{key}: {value}\n" for key, value in (parts | {"items": items}).items()))
    return path


@cache
def recorded_duel(scale: int) -> tuple[Path, int, Bot]:
    """Return a recording of membot, its game seconds, and the bot with what it learned.

    The recording is cut to the same length in any release.
    """
    whole, path, bot = Path(f"whole-{scale}.rec"), Path(f"duel-{scale}.rec.gz"), membot.make_bot("membot")
    played = membot.play_duel(bot, "advancebot", membot.RunPlan(MAP, trials=TRIALS * scale), record=whole)
    seconds = int(min(150 * scale, played.game_seconds))
    with whole.open("rb") as lines:
        kept = takewhile(lambda line: line.startswith(b"#") or float(line.split()[0]) < seconds, lines)
        path.write_bytes(gzip.compress(b"".join([*kept, b"# end null\n"]), 1))
    return path, seconds, bot


def play(name: str, arena: Arena, peers: Sequence[Peer], seconds: int) -> Timing:
    """Time some game seconds of an arena, once its peers have joined. The size counts each bot's seconds."""

    def advance(by: float) -> None:
        for _ in range(round(by / STEP)):
            arena.step()

    for peer in peers:
        arena.attach(peer)
    advance(1)
    cost = seconds_of(lambda: advance(seconds))
    return Timing(name, seconds * len(peers), "bot s", cost, f"{seconds / cost:.0f}x real time")


def gymnasium_steps(scale: int) -> Iterator[Timing]:
    """Time a random agent with each kind of space."""
    import gymnasium

    from membot import envs

    spaces: dict[str, dict[str, Any]] = {"Gymnasium": {}}
    if hasattr(envs, "as_bot"):
        spaces["Gymnasium, motor control"] = {"actions": "motor"}
        spaces["Gymnasium, motor control with rays"] = {"actions": "motor", "observation": "rays"}
    for name, options in spaces.items():
        with gymnasium.make("membot/Duel-v0", map=MAP, **options) as env:
            info = env.reset(seed=0)[1]
            env.action_space.seed(0)
            began, steps = time.process_time(), 100 * scale
            for _ in range(steps):
                *_, terminated, truncated, info = env.step(env.action_space.sample(info["action_mask"]))
                if terminated or truncated:
                    info = env.reset()[1]
            yield Timing(name, steps, "steps", time.process_time() - began)


def policy(scale: int) -> Iterator[Timing]:
    """Time a duel of a bot from `as_bot`, whose policy costs next to nothing."""
    from membot import envs

    if hasattr(envs, "as_bot"):
        bot = envs.as_bot(lambda observation: 3 if observation[1] else 1, observation="rich")
        began = time.process_time()
        played = membot.play_duel(bot, "advancebot", membot.RunPlan(MAP, trials=4 * scale))
        yield Timing("A duel of `as_bot`", played.game_seconds, "game s", time.process_time() - began)


def pettingzoo_steps(scale: int) -> Iterator[Timing]:
    from membot.envs import parallel_env

    with closing(parallel_env(map=MAP)) as env:
        infos = env.reset(seed=0)[1]
        for seed, agent in enumerate(env.agents):
            env.action_space(agent).seed(seed)
        began, steps = time.process_time(), 100 * scale
        for _ in range(steps):
            actions = {agent: env.action_space(agent).sample(infos[agent]["action_mask"]) for agent in env.agents}
            infos = env.step(actions)[-1]
            if not env.agents:
                infos = env.reset()[1]
        yield Timing("PettingZoo", steps, "steps", time.process_time() - began)


def crowd(scale: int) -> Iterator[Timing]:
    """Time arenas in which one membot plays among many AdvanceBots."""
    for name, count, seconds in ("16 bots", 16, 8 * scale), ("2 bots, then 20", 2 * scale, 40):
        players = [Player(BUILT_IN["advancebot" if n else "membot"](n), f"bot{n}").receive for n in range(count)]
        yield play(name, Arena(load_map(MAP), 0, Rules(max_players=count)), players, seconds)


def team_game(scale: int) -> Iterator[Timing]:
    if "game" in inspect.signature(Rules).parameters:
        arena = Arena(load_map("CTF-Crossing"), 0, Rules(game="capture-the-flag"))
        players = [Player(BUILT_IN["advancebot"](n), f"bot{n}", team=n % 2).receive for n in range(8)]
        yield play("Capture the flag, 4 against 4", arena, players, 15 * scale)


def load(scale: int) -> Iterator[Timing]:
    Arena(load_map(MAP))  # the readers are imported on first use
    path = write_halls(5 * scale, "DM-Loaded")
    boxes = path.read_text().count("'z'")  # halls in several rows have more doorways each than those in one
    yield Timing("Loading a map into an arena", boxes, "boxes", seconds_of(lambda: Arena(load_map(str(path)))))


def survey(scale: int) -> Iterator[Timing]:
    if hasattr(membot, "survey"):
        with membot.host_arena(map=str(write_halls(2 * scale, "DM-Surveyed")), port=0, control_port=0) as server:
            cost = run("survey", "--port", server.port, "--out", f"{scale}.survey")
        yield Timing("`survey`", 2 * scale, "halls", *cost)


def replay(scale: int) -> Iterator[Timing]:
    path, seconds, _ = recorded_duel(scale)
    for flags in [], ["--html", f"{scale}.html"], ["--learn", "--memory", f"learned-{scale}.memory"], ["--check"]:
        yield Timing(f"`{' '.join(['replay', *flags[:1]])}`", seconds, "game s", *run("replay", path, *flags))
    if find_spec("playwright") and (chromium := shutil.which("chromium")):
        yield Timing("Opening replay's page", seconds, "game s", *open_page(Path(f"{scale}.html"), chromium))


def open_page(html: Path, chromium: str) -> tuple[float, str]:
    """Return the seconds, by the clock, until a replay's page first draws, and a note of its frame rate."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser, opened = playwright.chromium.launch(executable_path=chromium), math.inf
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for _ in range(3):  # the first waits for the browser itself
            page.goto(html.resolve().as_uri())
            opened = min(opened, page.evaluate("new Promise(requestAnimationFrame)") / 1000)
        page.keyboard.press("Space")
        page.select_option("#speed", "64")
        return opened, f"{page.evaluate(_FRAMES_IN_TWO_SECONDS) / 2:.0f} frames/s at 64x"


def decode(scale: int) -> Iterator[Timing]:
    text = gzip.decompress(recorded_duel(scale)[0].read_bytes()).decode()
    lines, decoder = [line.partition(" < ")[2] for line in text.splitlines() if " < " in line], Decoder()
    yield Timing("Decoding", len(lines), "lines", seconds_of(lambda: deque(map(decoder.decode, lines), 0)))


def memory(scale: int) -> Iterator[Timing]:
    bot, trials = recorded_duel(scale)[2], TRIALS * scale
    path = Path(f"saved-{scale}.memory")
    with MemoryFile(path, kind="membot") as file:
        cost = seconds_of(lambda: file.save(states_of(bot.memories)))
    yield Timing("Saving a memory", trials, "trials", cost, f"{path.stat().st_size / 1024:.0f} KiB")
    with MemoryFile(path, kind="membot") as file:
        empty = membot.make_bot("membot")
        yield Timing("Loading a memory", trials, "trials", seconds_of(lambda: file.load_into(empty.memories)))
    yield Timing("`memory`", trials, "trials", *run("memory", path))
    for flag, output in ("--html", f"memory-{scale}.html"), ("--csv", f"tables-{scale}"):
        if flag in help_of("memory"):
            yield Timing(f"`memory {flag}`", trials, "trials", *run("memory", path, flag, output))


def report(scale: int) -> Iterator[Timing]:
    """Time further calls of `compare` that find all their runs saved, and have at most the report to write."""
    command = "compare", "membot", "--runs", 12 * scale, "--trials", 2, "--jobs", 1, "--out", f"runs-{scale}"
    run(*command)
    yield Timing("`compare`'s report", 12 * scale, "runs", *run(*command))
    Path(f"runs-{scale}", "report.html").unlink()
    yield Timing("The report, drawn anew", 12 * scale, "runs", *run(*command))
    if "--metric" in help_of("compare"):
        yield Timing("The report with `--metric`", 12 * scale, "runs", *run(*command, "--metric", "damage_share"))


def compare(name: str, trials: int, *arguments: object) -> Timing:
    """Time a whole comparison of one pair of runs, with its report."""
    flags = "--map", MAP, "--runs", 2, "--trials", trials, "--jobs", 1, "--out", tempfile.mkdtemp(dir=".")
    return Timing(name, 2 * trials, "trials", *run("compare", *arguments, *flags))


def bots(scale: int) -> Iterator[Timing]:
    """Time a comparison of each kind of bot."""
    for name in "membot++", "membot", "darwinbot", "veteran":
        yield compare(f"`compare {name}`", 4 * scale, name)
    yield compare("`compare` of a user's class", 4 * scale, f"{EXAMPLES / 'first_bot.py'}:FirstBot")
    program = shlex.join([Path(sys.executable).as_posix(), (EXAMPLES / "socket_bot.py").as_posix()])
    yield compare("`compare` of a program", scale, f"exec:{program} {{host}} {{port}}", "--speed", 50)


def options(scale: int) -> Iterator[Timing]:
    """Time the options that add work to `compare membot`."""
    trials = 4 * scale
    if "--world" in help_of("compare"):
        schedule = "--schedule", f"{scale + 1}:world=B", "--schedule", f"{3 * scale + 1}:world=A"
        yield compare("`compare membot` in changing worlds", trials, "membot", "--world", "A", *schedule)
    if "--save-memories-every" in help_of("compare"):
        yield compare("`compare membot --save-memories-every 2`", trials, "membot", "--save-memories-every", 2)


def duel(scale: int) -> Iterator[Timing]:
    if hasattr(membot, "duel"):
        yield Timing("`duel`", 4 * scale, "trials", *run("duel", "membot", "--map", MAP, "--trials", 4 * scale))


def observe(scale: int) -> Iterator[Timing]:
    """Time `observe` while it records a bot. The arena keeps to the clock, so the size depends on the machine."""
    if hasattr(membot, "observe"):
        path = Path(f"observed-{scale}.rec")
        ports: dict[str, Any] = {"port": 0, "control_port": 0, "observer_port": 0}
        (quiet := Path("quiet.yaml")).write_text("log_level: warning\n")
        with membot.host_arena(quiet, map=MAP, opponent=["veteran", "advancebot"], speed=30, **ports) as server:
            flags = "--observer-port", server.observer_port, "--record", path, "--seconds", scale
            cost = run("observe", "--player", "veteran", *flags)
        yield Timing("`observe`", path.read_bytes().count(b" < END "), "batches", *cost)


def navmesh(scale: int) -> Iterator[Timing]:
    if "--navmesh" in help_of("map"):
        cost = run("map", write_halls(5 * scale, "DM-Meshed"), "--navmesh", f"{scale}.navmesh")
        yield Timing("`map --navmesh`", 5 * scale, "halls", *cost)


def launch(scale: int) -> Iterator[Timing]:
    """Time `play` from its start to its first MOVE, on a map with many navigation points."""
    arena = Arena(load_map(str(write_halls(5 * scale, "DM-Joined"))))
    connection, buffer, moved = arena.connect(), LineBuffer(), False
    with socket.create_server(("127.0.0.1", 0)) as listener, start("play", "--port", listener.getsockname()[1]) as bot:
        try:
            listener.settimeout(60)
            with listener.accept()[0] as link:
                while not moved:
                    arena.step()
                    link.settimeout(60)
                    link.sendall(to_bytes(connection.take()))
                    link.settimeout(STEP)
                    with suppress(TimeoutError):
                        for command in buffer.feed(link.recv(1 << 16)):
                            connection.receive(command)
                            moved |= command.startswith("MOVE ")
                seconds, resident = usage(bot)
        finally:
            bot.kill()
    yield Timing("`play`, to its first move", 5 * scale, "halls", seconds, f"{resident:.0f} MiB")


INTERFACES = {
    each.__name__: each
    for each in (
        gymnasium_steps, pettingzoo_steps, policy, crowd, team_game, load, navmesh, survey, replay, decode, memory,
        bots, options, report, duel, observe, launch
    )
}  # fmt: skip


if __name__ == "__main__":  # it answers each line "NAME SCALE" with a line of JSON
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for request in sys.stdin:
            name, scale = request.split()
            gc.collect()
            gc.freeze()  # so that no timing pays for searching what earlier ones left
            print(json.dumps(list(INTERFACES[name](int(scale)))), flush=True)
