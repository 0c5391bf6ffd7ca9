import sys

from membot import Behaviour, Bot


class MyBot(Bot):
    def decide(self, tick):
        return Behaviour.ENGAGE


sys.exit()
