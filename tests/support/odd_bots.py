"""Bots that take an advantage, leave, or fail at an awkward moment."""

from dataclasses import replace

from bot import AdvanceBot, Bot


class Sharp(AdvanceBot):
    """Asks for better aim and more batches than the match's."""

    def __init__(self, seed, settings):
        super().__init__(seed, replace(settings, skill=7, vision_time=0.1))


class SoreLoser(Bot):
    """Stands still, and raises as it learns of its first death."""

    def decide(self, tick):
        return []

    def learn(self, event):
        assert not event.died


def sending(*commands):
    """The class of a bot that sends these commands at every tick."""

    class Sender(Bot):
        def decide(self, tick):
            return list(commands)

    return Sender
