from membot import Behaviour


def choose(tick):
    return Behaviour.ENGAGE if tick.enemy and tick.armed else Behaviour.COLLECT_ITEMS
