import sys
import time

import numpy as np

from membot import Behaviour, Bot, Decision, Why


class Crash(Bot):
    def decide(self, tick):
        return 1 / 0


class Exit(Bot):
    def decide(self, tick):
        sys.exit()


class Hang(Bot):
    def decide(self, tick):
        time.sleep(1e6)


class NumPyReason(Bot):
    def decide(self, tick):
        return Decision(Behaviour.COLLECT_ITEMS, why=Why("a network said so", np.float32(0.5)))


class OddKnowledge(Bot):
    def decide(self, tick):
        return Behaviour.COLLECT_ITEMS

    def knowledge(self):
        return {"changes": 3}
