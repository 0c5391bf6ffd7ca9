import random

from bot.learning.items import returns
from membot.testing import check_memory
from memory import Forgetting


def test_the_looks_at_items_are_those_of_the_categories_even_once_some_are_forgotten(monkeypatch):
    monkeypatch.setattr(returns, "DEFAULT_FORGETTING", Forgetting(capacity=6))

    def step(waits: returns.Waits, rng: random.Random):
        waits.note(rng.randrange(2), rng.choice([20.2, 27.5, 55.0]), rng.random() < 0.5)
        assert waits.looks(None).sum() == waits.looks(0).sum() + waits.looks(1).sum() == sum(waits.evidence)
        return waits.looks(0), waits.looks(None)

    check_memory(returns.Waits, step)
