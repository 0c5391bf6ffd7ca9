"""This module makes a bot of a policy that was trained in an environment."""

import copyreg
import inspect
import sys
from typing import Any, ClassVar, cast

import cloudpickle
import numpy as np

from bot import Bot, Decision, Settings, Tick
from gamebots_client import Command
from membot.envs.agent import ActionBot
from membot.envs.spaces import Spaces
from membot.errors import UsageError
from membot.matches.plan import team_size_for
from membot.text import join_words

_SPACE_OPTIONS = tuple(inspect.signature(Spaces).parameters)
_MATCH_OPTIONS = ("opponent", "map", "world", "team_size", "reward", "server", "password", "render_mode")


def as_bot(policy: Any, *, name: str = "PolicyBot", deterministic: bool = True, **options: Any) -> type[Bot]:
    """Return a `Bot` class that plays by a policy, for use in any command or call that takes a bot.

    The bot asks for an action whenever the Gymnasium environment would end a step, and shows the policy the same
    observation. The policy is not copied, so in this process the bot plays with whatever it has learned since.

    Args:
        policy: A function from an observation to an action, or a model with Stable-Baselines3's `predict`. If it has a
            parameter named `action_masks`, it is given the mask of `DuelEnv.action_masks`.
        name: The bot's name, which is also its label in a comparison.
        deterministic: Whether a model takes its best action. If not, it samples one, as it did in training.
        **options: The options that the environment was made with. Those that describe the match, such as `map` and
            `reward`, are ignored.

    Returns:
        A subclass of `Bot`.

    Raises:
        UsageError: An option is unknown, wrong or `settings`; or the policy cannot be called, or has other spaces than
            the options give.
    """
    if "settings" in options:
        raise UsageError("Both sides of a match share `settings`. Give them to the command or call that plays the bot.")
    if unknown := [option for option in options if option not in (*_SPACE_OPTIONS, *_MATCH_OPTIONS)]:
        raise UsageError(f"as_bot has no option `{unknown[0]}`. It takes {join_words(_SPACE_OPTIONS)}.")
    team_size_for(options.get("game", "deathmatch"), None)  # which refuses an unknown game
    own = {option: value for option, value in options.items() if option in _SPACE_OPTIONS}
    namespace = {
        "policy": Policy(policy, deterministic, Spaces(**own)),
        "options": own,
        "__module__": sys._getframe(1).f_globals.get("__name__"),  # so that it counts as a bot of the caller's file
        "__qualname__": f"as_bot.<locals>.{name}",  # so that it is pickled with its policy, and not by name
    }
    return cast(type[Bot], _PolicyClass(name, (PolicyBot,), namespace))


class Policy:
    """A `Policy` wraps a user's function or model, so that both are called in the same way."""

    def __init__(self, given: Any, deterministic: bool, spaces: Spaces) -> None:
        if inspect.ismethod(given) and given.__name__ == "predict":
            given = given.__self__
        if hasattr(getattr(given, "policy", None), "predict"):
            given = given.policy  # the rest of a model is its training environments, which cannot be pickled
        self._is_model = hasattr(given, "predict")
        self._function = given.predict if self._is_model else given
        if not callable(self._function):
            raise UsageError(f"A policy is a function of an observation, or a model with `predict`, not {given!r}.")
        for kind, ours in ("observation", spaces.observations.space), ("action", spaces.actions.space):
            if (theirs := getattr(given, f"{kind}_space", ours)) != ours:
                raise UsageError(
                    f"The policy's {kind} space is {theirs}, but these options give {ours}. "
                    "Give as_bot the options that the environment was made with."
                )
        self._parameters = tuple(inspect.signature(self._function).parameters)
        self._deterministic = deterministic

    def act(self, spaces: Spaces, tick: Tick, state: Any, episode_start: bool) -> tuple[Any, Any]:
        """Return the action for a tick, and the state that a recurrent model must be given with the next one."""
        keywords: dict[str, Any] = {}
        if "action_masks" in self._parameters:
            keywords["action_masks"] = spaces.actions.flat_mask(tick)
        if self._is_model:
            offered = {"state": state, "episode_start": np.array([episode_start]), "deterministic": self._deterministic}
            keywords |= {name: value for name, value in offered.items() if name in self._parameters[1:]}
        answer = self._function(spaces.observations.observe(tick), **keywords)
        return answer if self._is_model and isinstance(answer, tuple) else (answer, None)


class PolicyBot(ActionBot):
    """A `PolicyBot` asks its class's `policy` for each action. It is the base of the classes that `as_bot` makes."""

    policy: ClassVar[Policy]
    options: ClassVar[dict[str, Any]]

    def __init__(self, seed: int = 0, settings: Settings | None = None) -> None:
        super().__init__(seed, settings, Spaces(**self.options))
        self._state: Any = None
        self._trial = -1  # in which the policy was last asked

    @classmethod
    def loaded_data(cls) -> object:
        """Return the policy, so that `compare` notices a change of its weights as it does a change of code."""
        return cls.policy

    def decide(self, tick: Tick) -> Decision | list[Command]:
        """Ask the policy for an action if a step has ended, and return the decision for the latest action."""
        if self.needs_action(tick):
            action, self._state = self.policy.act(self.spaces, tick, self._state, self.trials_ended != self._trial)
            self._trial = self.trials_ended
            self.begin_step(tick, self.spaces.actions.read(action))
        return super().decide(tick)


class _PolicyClass(type):
    """This is the metaclass of the classes that `as_bot` makes, which lets `pickle` send them to another process.

    Vector environments do that with the options of `reset`.
    """


def _reduce(bot_class: type) -> str | tuple[Any, ...]:
    if "<" not in bot_class.__qualname__:  # a user's subclass, which can be imported
        return bot_class.__qualname__
    return cloudpickle.loads, (cloudpickle.dumps(bot_class),)


copyreg.pickle(_PolicyClass, _reduce)
