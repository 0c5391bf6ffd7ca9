"""This module has a dictionary that cannot be changed, for the tables that bots and matches share."""

from typing import Any, NoReturn, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class ReadOnlyDict(dict[Key, Value]):
    """A `ReadOnlyDict` refuses every change. Unlike `types.MappingProxyType`, it can be pickled and copied.

    A copy is a plain dictionary, which its owner may change.
    """

    __slots__ = ()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("this table is read-only, because bots share it; change a copy, made with dict(...)")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
