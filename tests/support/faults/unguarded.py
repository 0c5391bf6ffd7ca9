import membot
from membot import Behaviour, Bot


class MyBot(Bot):
    def decide(self, tick):
        return Behaviour.ENGAGE if tick.enemy and tick.armed else Behaviour.COLLECT_ITEMS


print(membot.compare(MyBot, runs=1, trials=1, jobs=1))
