"""This module works out a bot's policy, which is what it does in each state."""

from bot.knowledge import Knowledge, Policy

ENOUGH_STEPS = 10


def policy_of(knowledge: Knowledge) -> list[Policy]:
    """Return the entries of the bot's policy that have enough evidence, with the best supported first.

    If the bot states no policy, it is taken to follow its most valuable rule for each condition.
    """
    best = {rule.condition: rule for rule in sorted(knowledge.rules, key=lambda rule: rule.value)}
    cases = knowledge.policy or [Policy(rule.condition, rule.then, rule.visits) for rule in best.values()]
    return sorted((case for case in cases if case.visits >= ENOUGH_STEPS), key=lambda case: -case.visits)
