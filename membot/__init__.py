"""MemBot's front door. Whatever a command does, one call from here does; each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from membot.imports import pin_packages

if TYPE_CHECKING:
    from membot.config import load_config as load_config
    from membot.errors import UsageError as UsageError

# A name here must differ from every module of this package: importing the module would replace it.
_EXPORTS = {
    "UsageError": "membot.errors",
    "load_config": "membot.config",
}
__all__ = list(_EXPORTS)

pin_packages()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version("membot")
        if name not in _EXPORTS:
            raise AttributeError(f"module 'membot' has no attribute {name!r}")
        return getattr(import_module(_EXPORTS[name]), name)

    def __dir__() -> list[str]:
        return __all__


__version__: str
