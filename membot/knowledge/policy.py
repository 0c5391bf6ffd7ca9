"""Works out, from a bot's procedural memory or its rules, what it does in each state."""

import itertools
import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot import Bot
from bot.knowledge import Knowledge, Policy, Rule
from bot.learning.procedural import Procedural
from memory import Evidence, TDFalcon

ENOUGH_STEPS = 10
_MOST_STATES = 5000
_ROUNDING = 1e-9


class _Box(NamedTuple):
    """States with one behaviour: the lowest and the highest level of each feature, and the rules behind them."""

    action: int
    levels: tuple[tuple[int, int], ...]
    rules: frozenset[Evidence]


def policy_of(bot: Bot | None, knowledge: Knowledge) -> list[Policy]:
    """The bot's own account if it gives one. Only what has enough evidence, the best supported first."""
    learners = [each for each in getattr(bot, "learners", ()) if isinstance(each, Procedural)]
    if knowledge.policy:
        cases = knowledge.policy
    elif learners and all(len(_states(each)) <= _MOST_STATES for each in learners):
        cases = [case for learner in learners for case in _chosen(learner)]
    else:
        cases = _best_rules(knowledge.rules)
    return sorted((case for case in cases if case.visits >= ENOUGH_STEPS), key=lambda case: -case.visits)


def _best_rules(rules: Sequence[Rule]) -> list[Policy]:
    best = {rule.condition: rule for rule in sorted(rules, key=lambda rule: rule.value)}
    return [Policy(rule.condition, rule.then, rule.visits) for rule in best.values()]


def _states(procedural: Procedural) -> list[tuple[int, ...]]:
    """Each feature's level in each state, or in just over `_MOST_STATES` of them."""
    levels = itertools.product(*(range(len(feature.levels)) for feature in procedural.coding.features))
    return list(itertools.islice(levels, _MOST_STATES + 1))


def _chosen(procedural: Procedural) -> list[Policy]:
    """Asks the memory about every state, among the behaviours that it has tried in states of that kind."""
    memory, coding, rng = procedural.memory, procedural.coding, random.Random(0)
    tops = [len(feature.levels) - 1 for feature in coding.features]

    def scaled(levels: Sequence[int]) -> list[float]:
        return [level / top for level, top in zip(levels, tops, strict=True)]

    boxes, rules = [], memory.rules()
    kind = [k for k, feature in enumerate(coding.features) if feature in coding.coarse]  # these say what is open
    for levels in _states(procedural):
        state = scaled(levels)
        steps: Counter[int] = Counter()
        for rule in rules:
            if all(rule.low[k] - _ROUNDING <= state[k] <= rule.high[k] + _ROUNDING for k in kind):
                steps[rule.action] += rule.visits
        choice = memory.choose(state, rng, sorted(steps) or None, explore=False)
        if not choice.explored and steps[choice.action] >= ENOUGH_STEPS:
            fine = memory.grounds(state, choice).fine
            boxes.append(
                _Box(choice.action, tuple((level, level) for level in levels), frozenset([fine] if fine else []))
            )
    if isinstance(memory, TDFalcon):  # its rules cover wide and overlapping ranges already, and are shown as they are
        winners = dict.fromkeys((box.action, rule) for box in boxes for rule in box.rules)
        names = coding.behaviour_names
        return [Policy(coding.describe(rule.low, rule.high), names[action], rule.visits) for action, rule in winners]
    for feature in reversed(range(len(tops))):
        boxes = _joined(boxes, feature)
    return [
        Policy(
            coding.describe(*map(scaled, zip(*box.levels, strict=True))),
            coding.behaviours[box.action].label,
            sum(rule.visits for rule in box.rules),
        )
        for box in boxes
    ]


def _joined(boxes: list[_Box], feature: int) -> list[_Box]:
    """Boxes that are neighbours in one feature, and otherwise alike, become one."""

    def others(box: _Box) -> tuple[object, ...]:
        return box.action, box.levels[:feature], box.levels[feature + 1 :]

    joined: list[_Box] = []
    for box in sorted(boxes, key=lambda box: (others(box), box.levels[feature])):
        last = joined[-1] if joined else None
        if last and others(last) == others(box) and last.levels[feature][1] + 1 == box.levels[feature][0]:
            span = last.levels[feature][0], box.levels[feature][1]
            levels = *box.levels[:feature], span, *box.levels[feature + 1 :]
            joined[-1] = _Box(box.action, levels, last.rules | box.rules)
        else:
            joined.append(box)
    return joined
