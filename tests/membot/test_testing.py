"""Every built-in bot passes the battery, and each of its checks catches the fault that it is for."""

import random

import pytest

from bot import BUILT_IN, AdvanceBot, Behaviour, Bot
from membot import RunPlan, UsageError
from membot.testing import check_bot, check_memory

ONE_TRIAL = RunPlan("DM-Courtyard", trials=1)


@pytest.mark.parametrize("bot", [*BUILT_IN, "membot,preset=paper"])
def test_every_built_in_bot_passes(bot):
    check_bot(bot, ONE_TRIAL)


class Unseeded(Bot):
    def decide(self, tick):
        return random.choice([Behaviour.ENGAGE, Behaviour.COLLECT_ITEMS])


class Forgetful(AdvanceBot):
    events = 0

    def learn(self, event):
        self.events += 1

    def knowledge(self):
        return {"facts": [f"{self.events} events"]}


class NeverLate(AdvanceBot):
    def decide(self, tick):
        self.decided_on = tick
        return super().decide(tick)

    def learn(self, event):
        assert event.before is self.decided_on


class Odd(AdvanceBot):
    def knowledge(self):
        return {"rules": ["duck"]}


@pytest.mark.parametrize(
    ("bot", "fault"),
    [
        (Bot, "crashed"),
        (Unseeded, "self.rng"),
        (Forgetful, "self.memories"),
        (NeverLate, "did not decide"),
        (Odd, "duck"),
    ],
)
def test_a_faulty_bot_is_caught(bot, fault):
    with pytest.raises(AssertionError, match=fault):
        check_bot(bot, ONE_TRIAL)


def test_a_bot_that_is_already_made_is_refused():
    with pytest.raises(UsageError, match="a class"):
        check_bot(AdvanceBot())


class Trusting:
    def __init__(self):
        self.seen = []

    def state(self):
        return {"seen": list(self.seen)}

    def restore(self, state):
        self.seen = list(state["seen"])


class Sharing(Trusting):
    def state(self):
        return {"seen": self.seen}


class Lossy(Trusting):
    def restore(self, state):
        self.seen = state["seen"][1:]


def see(memory, rng):
    memory.seen.append(rng.random())
    return sum(memory.seen)


@pytest.mark.parametrize(
    ("kind", "fault"), [(Trusting, "ValueError"), (Sharing, "copy"), (Lossy, "answers differently")]
)
def test_a_faulty_memory_is_caught(kind, fault):
    with pytest.raises(AssertionError, match=fault):
        check_memory(kind, see)


def test_damage_need_not_be_checked():
    assert check_memory(Trusting, see, damage=False) is None
