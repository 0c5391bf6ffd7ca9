"""The API reference shows and explains all that users meet, and the check of that can fail."""

import pytest

pytest.importorskip("griffe")

from scripts.tools import check_api

PACKAGE = '''
from typing import Annotated

LIMIT = 3

class Hidden:
    """No page shows this."""

class Base:
    """This is a base."""

    def run(self, speed):
        """Run at `speed`."""

class Shown(Base):
    """This is shown.

    Attributes:
        told: This field is explained.
        gone: This field no longer exists.
    """

    told: int
    untold: int
    annotated: Annotated[int, "This field is explained in its type."] = 0
    formatted: Annotated[int, range(3), f"This one goes up to {LIMIT}."] = 0

    def __init__(self, size):
        self.inner = size

    def run(self, speed): ...

    def silent(self): ...

    def _private(self): ...

    def give(self, first, second) -> list[Hidden]:
        """Give something.

        Args:
            first: This argument is explained.
            third: This argument no longer exists.
        """

def forgotten():
    """This is exported, and no page shows it."""
'''


def test_the_reference_shows_and_explains_everything():
    pytest.importorskip("gymnasium")
    pytest.importorskip("pettingzoo")
    assert list(check_api.gaps_in_reference()) == []


def test_each_kind_of_gap_is_found(tmp_path):
    (package := tmp_path / "toy").mkdir()
    (package / "__init__.py").write_text(PACKAGE, encoding="utf-8")
    assert check_api.gaps([package], ["toy.Shown", "toy.LIMIT"], ["toy.Shown", "toy.forgotten"]) == [
        "toy.LIMIT has no explanation.",
        "toy.Shown does not explain these arguments: size.",
        "toy.Shown explains what it does not have: gone.",
        "toy.Shown.give does not explain these arguments: second.",
        "toy.Shown.give explains what it does not have: third.",
        "toy.Shown.give gives a toy.Hidden, which no page in docs/api/ shows.",
        "toy.Shown.silent has no explanation.",
        "toy.Shown.untold has no explanation.",
        "toy.forgotten is exported, but no page in docs/api/ shows it.",
    ]
