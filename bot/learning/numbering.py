"""Memories hold numbers, and servers bring new maps and weapons."""

from collections.abc import Iterable

from memory import State


class Numbering:
    """Numbers names as they turn up. Past `size`, all further names share the last number."""

    def __init__(self, size: int, first: Iterable[str] = ()) -> None:
        self.size = size
        self.names = list(first)

    def number(self, name: str) -> int:
        if name not in self.names:
            if len(self.names) == self.size:
                return self.size - 1
            self.names.append(name)
        return self.names.index(name)

    def name(self, number: float) -> str:
        return self.names[int(number)] if 0 <= number < len(self.names) else "unknown"

    def state(self) -> State:
        return {"names": list(self.names)}

    def restore(self, state: State) -> None:
        names = state.get("names")
        if not isinstance(names, list) or len(names) > self.size or not all(isinstance(name, str) for name in names):
            raise ValueError("the saved list of names is damaged")
        self.names = list(names)
