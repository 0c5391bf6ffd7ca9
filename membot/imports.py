"""This module keeps a user's own bot.py or memory.py from being imported in place of MemBot's packages."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

PACKAGES = ("arena", "bot", "gamebots_client", "mapdata", "membot", "memory")
ROOT = Path(__file__).parent.parent
USER_MODULE_PREFIX = "_membot_user_"


class _OurPackages:
    """This import finder looks for MemBot's packages beside this one, whatever comes earlier on `sys.path`."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(ROOT)]) if name in PACKAGES else None


def pin_packages() -> None:
    """Make the names of MemBot's packages always import those packages.

    Scripts, notebooks and `python -m` all put the user's folder first on `sys.path`, where its files would win.

    Raises:
        ImportError: A user's file has been imported under one of those names already.
    """
    for name in PACKAGES:
        module = sys.modules.get(name)
        if module is not None and not hasattr(module, "__path__"):
            raise ImportError(
                f"{module.__file__} was imported as '{name}', the name of one of MemBot's packages. "
                f"Name your bot as '{name}.py:YourClass' without importing the file, or rename the file."
            )
    sys.meta_path.insert(0, _OurPackages)
