import tactics

from membot import Bot


class MyBot(Bot):
    def decide(self, tick):
        return tactics.choose(tick)

    def knowledge(self):
        return {"helper": tactics.__file__}
