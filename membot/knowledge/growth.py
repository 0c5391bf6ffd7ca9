"""This module reads a series of memory files from one run, which shows how the memories grew."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from membot.bots.spec import BotLike
from membot.errors import UsageError
from membot.knowledge.contents import Guns, episodes_in, guns_in
from membot.knowledge.memories import Memories, open_memory
from membot.knowledge.networks import Network, networks_in
from membot.matches.snapshots import SNAPSHOT_PATTERN
from membot.text import columns


class Stage(NamedTuple):
    """A `Stage` is what one memory file of a series holds.

    Attributes:
        trial: The number of trials after which the file was saved, or None for a file that is not part of a series.
        networks: The fusion ART networks in the file.
        guns: Each gun's damage per second in each band of distance, by the gun's label.
        episodes: The number of stored episodes.
    """

    trial: int | None
    networks: list[Network]
    guns: Guns
    episodes: int


class Series:
    """A `Series` is the memory files of one run, in the order of their trials.

    Only the last file is kept whole. The others are read when `stages` is first used.

    Args:
        files: The path of each file by its trial, in order. A single file has the key None.
        bot: The bot that interprets the files, as for `open_memory`.

    Attributes:
        files: The path of each file by its trial.
        last: The memories in the last file.
    """

    def __init__(self, files: dict[int | None, Path], bot: BotLike | None) -> None:
        self.files, self._bot = files, bot
        *_, last = files.values()
        self.last = open_memory(last, bot)

    @cached_property
    def stages(self) -> list[Stage]:
        """Return what each file holds, in the order of the trials."""
        *earlier, (last_trial, last_file) = self.files.items()
        stages = []
        for trial, file in earlier:
            memories = open_memory(file, self._bot)
            if memories.kind != self.last.kind:
                raise UsageError(f"{file} and {last_file} are of different bots. A series is of one run.")
            stages.append(_stage(trial, memories))
        return [*stages, _stage(last_trial, self.last)]

    @property
    def grows(self) -> bool:
        """Return whether the series comes from a run's folder, as opposed to a single file."""
        return None not in self.files

    def sizes(self) -> dict[str, list[int]]:
        """Return the number of categories of each network, and the number of episodes, at each stage."""
        counts = [{network.name: len(network.categories) for network in stage.networks} for stage in self.stages]
        names = dict.fromkeys(name for each in reversed(counts) for name in each)
        sizes = {name: [each.get(name, 0) for each in counts] for name in names}
        episodes = [stage.episodes for stage in self.stages]
        return sizes | ({"episodes": episodes} if any(episodes) else {})


def _stage(trial: int | None, memories: Memories) -> Stage:
    return Stage(trial, networks_in(memories), guns_in(memories), len(episodes_in(memories) or ()))


def open_series(path: str | os.PathLike[str], bot: BotLike | None = None) -> Series:
    """Open a memory file, or the folder that `compare --save-memories-every` wrote for one run."""
    path = Path(path)
    if not path.is_dir():
        return Series({None: path}, bot)
    found = {int(name[1]): file for file in path.iterdir() if (name := re.fullmatch(SNAPSHOT_PATTERN, file.name))}
    if found:
        return Series(dict(sorted(found.items())), bot)
    patterns = "*/trial-*.memory", "growth/*/trial-*.memory", "memories/growth/*/trial-*.memory"
    runs = [file.parent for pattern in patterns for file in path.glob(pattern)]
    example = min(runs or [*path.glob("*.memory"), *path.glob("memories/*.memory")], default=None)
    raise UsageError(
        f"{path} is a folder with no files like trial-0025.memory. Name a memory file, or the folder that "
        f"`compare --save-memories-every` wrote for one run{f', such as {example}' if example else ''}."
    )


def describe_growth(series: Series) -> str:
    """Return a text table of the memories' sizes by trial."""
    sizes = series.sizes()
    rows = [[str(stage.trial), *(f"{each[k]:,}" for each in sizes.values())] for k, stage in enumerate(series.stages)]
    return "\n".join(["Categories and episodes by trial", *columns([["Trial", *sizes], *rows], ">" * (1 + len(sizes)))])
