"""This module reads the options that say what an agent observes and how it acts.

Both environments and `as_bot` take them.
"""

from collections.abc import Callable, Sequence
from enum import EnumType
from typing import Any, Literal

from gymnasium.spaces import Space

from bot import Decision, FlagBehaviour, Tick
from bot.decision import AnyBehaviour
from mapdata.games import Game
from membot.envs.actions import Actions
from membot.envs.coding import AgentCoding, default_behaviours
from membot.envs.observations import Observations, OwnObservations, StateObservations
from membot.envs.rays import RayObservations
from membot.errors import UsageError

ObservationKind = Literal["membot", "rich", "rays"] | Callable[[Tick], Any]
ActionKind = Literal["motor"] | Sequence[AnyBehaviour | Decision] | None

_BEHAVIOUR_SECONDS = 2.0


class Spaces:
    """A `Spaces` holds an agent's `observations` and `actions`, and the `coding` that says when its steps end.

    `DuelEnv` explains the arguments. A wrong one raises `UsageError`.
    """

    def __init__(
        self,
        game: Game = "deathmatch",
        observation: ObservationKind = "membot",
        observation_space: Space[Any] | None = None,
        actions: ActionKind = None,
        choose_weapon: bool = False,
        choose_aim: bool = False,
        step_seconds: float | None = None,
    ) -> None:
        decisions = _decisions(actions, game)
        if step_seconds is None:
            step_seconds = _BEHAVIOUR_SECONDS if decisions else 0.0
        elif not decisions:
            raise UsageError("Motor control acts on every tick, so it takes no `step_seconds`.")
        elif not (isinstance(step_seconds, int | float) and step_seconds >= 0):
            raise UsageError(f"`step_seconds` is the longest that a step lasts, 0 or more, not {step_seconds!r}.")
        self.coding = AgentCoding(game, [decision.behaviour for decision in decisions], step_seconds)
        self.actions = Actions(decisions, self.coding, choose_weapon, choose_aim)
        self.observations = _observations(observation, observation_space, self.coding, game)


def _observations(kind: ObservationKind, space: Space[Any] | None, coding: AgentCoding, game: Game) -> Observations:
    if callable(kind):
        return OwnObservations(kind, space)
    if kind not in ("membot", "rich", "rays"):
        raise UsageError(f"There is no observation {kind!r}. Choose 'membot', 'rich', 'rays' or a function of a tick.")
    if space is not None:
        raise UsageError(f"The observation {kind!r} has its own space. Give `observation_space` only with a function.")
    return RayObservations(game) if kind == "rays" else StateObservations(coding, rich=kind == "rich")


def _decisions(actions: ActionKind, game: Game) -> list[Decision]:
    """Return a decision for each of a list of actions, or an empty list for motor control."""
    if actions is None:
        actions = default_behaviours(game)
    if isinstance(actions, str) and actions == "motor":
        return []
    given: list[Any] = list(actions) if isinstance(actions, list | tuple | EnumType) else []
    decisions = [each if isinstance(each, Decision) else Decision(each) for each in given]
    if not decisions or not all(isinstance(decision.behaviour, AnyBehaviour) for decision in decisions):
        raise UsageError(
            f"`actions` is 'motor' or a list of behaviours, such as [membot.Behaviour.ENGAGE], not {actions!r}."
        )
    if game != "capture-the-flag" and any(isinstance(each.behaviour, FlagBehaviour) for each in decisions):
        raise UsageError("A FlagBehaviour needs flags. Leave it out of `actions`, or give game='capture-the-flag'.")
    return decisions
