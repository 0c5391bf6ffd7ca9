"""What a bot does in each state, by its own account or by its rules."""

from bot.knowledge import Knowledge, Policy

ENOUGH_STEPS = 10


def policy_of(knowledge: Knowledge) -> list[Policy]:
    """Returns the cases that have enough evidence, the best supported first.

    For a bot that gives no policy, they are the best of its rules for each condition.
    """
    best = {rule.condition: rule for rule in sorted(knowledge.rules, key=lambda rule: rule.value)}
    cases = knowledge.policy or [Policy(rule.condition, rule.then, rule.visits) for rule in best.values()]
    return sorted((case for case in cases if case.visits >= ENOUGH_STEPS), key=lambda case: -case.visits)
