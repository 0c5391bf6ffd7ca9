"""This bot decides by recalling an episode.

    membot compare examples/recalling_bot.py:RecallingBot

As a fight begins, it recalls the last fight near here. It repeats what it did then if it won, and changes if it lost.
"""

from membot import Behaviour, Bot, Decision, Episodes, Event, Settings, Tick, Why
from memory import Between


class RecallingBot(Bot):
    def __init__(self, seed: int, settings: Settings) -> None:
        super().__init__(seed, settings)
        self.episodes = Episodes()
        self.memories = self.episodes.memories  # what --memory keeps
        self.plan: Decision | None = None

    def decide(self, tick: Tick) -> Behaviour | Decision:
        if not tick.threatened:
            self.plan = None
            return Behaviour.COLLECT_ITEMS
        self.plan = self.plan or self.recall_a_fight(tick)
        return self.plan

    def recall_a_fight(self, tick: Tick) -> Decision:
        found = self.episodes.last_time_here(tick, distance=Between())  # any distance: the enemy was in sight
        if found is None:
            return Decision(Behaviour.ENGAGE, why=Why("no fight recalled near here", exploring=True))
        did, won = found.event["behaviour"], found.ending["outcome"] == 1
        engage = (did == "engage") == won
        why = Why(f"episode {found.episode}: {did} near here ended in a {'kill' if won else 'death'}", found.match)
        return Decision(Behaviour.ENGAGE if engage else Behaviour.ESCAPE, why=why)

    def learn(self, event: Event) -> None:
        self.episodes.learn(event)
