"""This module lists the categories of every fusion ART network in a memory file, with their features' own units."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.knowledge import WeaponRule, read_knowledge
from bot.learning.distance import FARTHEST
from bot.learning.episodic.numbering import ItemLabels
from bot.learning.items.returns import LONGEST_WAIT
from bot.learning.items.worths import FULLEST
from bot.tick import FULL_HEALTH
from membot.knowledge.memories import Memories
from membot.knowledge.raw_states import action_labels, attempt, feature_definitions, procedural_in
from memory import FusionART, ReplayFalcon, State, TDFalcon
from memory.values.rules import saved_rules

_DEEPEST = 4  # a network is looked for down to this depth of a nested state


class Feature(NamedTuple):
    """A `Feature` is one input of a network, with the units that its values from 0 to 1 stand for.

    Attributes:
        name: The name of the feature, such as `"distance"`.
        low: The value, in the feature's own units, that an input of 0 stands for.
        high: The value that an input of 1 stands for.
        levels: The names of its levels, if it takes only a few values. Level n has the value n.
    """

    name: str
    low: float = 0.0
    high: float = 1.0
    levels: tuple[str, ...] = ()

    def in_units(self, scaled: float) -> float:
        """Return the value in the feature's own units, or the level's number, for an input `scaled` from 0 to 1."""
        return round(self.low + scaled * (self.high - self.low), 9)

    def words(self, low: float, high: float) -> str:
        """Return the range of inputs from `low` to `high` as text, in the feature's own units or levels."""
        ends = [self.in_units(low), self.in_units(high)]
        if self.levels and all(abs(end - round(end)) < 1e-6 for end in ends):
            return " to ".join(dict.fromkeys(self.levels[round(end)] for end in ends))
        return " to ".join(dict.fromkeys(f"{end:.{0 if abs(self.high - self.low) >= 20 else 2}f}" for end in ends))


class Category(NamedTuple):
    """A `Category` is one rule of a network: a box of situations, an option, and the option's value there.

    Attributes:
        option: The label of the option that the rule is about, such as a behaviour or a gun.
        low: The lowest input of each feature, from 0 to 1.
        high: The highest input of each feature, from 0 to 1.
        value: The learned value, or None if the network has no values.
        evidence: The amount of experience behind the rule. `Network.evidence` names its unit.
    """

    option: str
    low: tuple[float, ...]
    high: tuple[float, ...]
    value: float | None
    evidence: float


class Network(NamedTuple):
    """A `Network` holds the categories of one fusion ART network in a memory file.

    Attributes:
        name: The name of the memory.
        features: The inputs over which the categories' boxes lie.
        categories: The categories.
        value: What a category's value is, such as `"damage a second"`. It is empty if there are no values.
        evidence: The unit of a category's evidence, such as `"steps"` or `"seconds of fire"`.
    """

    name: str
    features: Sequence[Feature]
    categories: Sequence[Category]
    value: str = "value"
    evidence: str = "samples"


class _Meaning(NamedTuple):
    """A `_Meaning` says what the numbers of a built-in semantic memory stand for."""

    features: list[Feature]
    option: Callable[[int], str]
    value: str
    evidence: str


def networks_in(memories: Memories) -> list[Network]:
    """Return the networks that have at least one category, with procedural memory first."""
    knowledge, networks = read_knowledge(memories.knowledge), []
    guns = {"weapons": knowledge.weapons, "enemy weapons": knowledge.enemy_weapons}
    for name, state in memories.states.items():
        if (rules := procedural_in(state)) is not None:
            networks.append(_procedural(name, rules))
        elif name not in guns or not any(guns.values()):  # otherwise the bot's own weapon rules are used below
            networks += _unnamed(name, state, _meanings(memories).get(name))
    if "gun model" not in memories.states:  # darwinbot's weapon rules are predictions, and not categories
        networks += [_guns(name, rules_of_guns) for name, rules_of_guns in guns.items()]
    first = "procedural", "weapons", "dodging", "roles"
    networks.sort(key=lambda network: first.index(network.name) if network.name in first else len(first))
    return [network for network in networks if network.categories]


def _procedural(name: str, memory: TDFalcon | ReplayFalcon) -> Network:
    defined, actions = feature_definitions(memory), action_labels(memory)
    categories = [Category(actions[r.action], r.low, r.high, r.value, r.visits) for r in memory.rules()]
    return Network(name, [_feature(*each) for each in defined.items()], categories, "reward expected", "steps")


def _feature(name: str, definition: object) -> Feature:
    match definition:
        case {"levels": [_, _, *_] as levels}:
            return Feature(name, 0, len(levels) - 1, tuple(map(str, levels)))
        case {"low": int() | float() as low, "high": int() | float() as high} if -1e15 < low < high < 1e15:
            return Feature(name, low, high)
    return Feature(name)


def _guns(name: str, rules: Sequence[WeaponRule]) -> Network:
    farthest = max([FARTHEST, *(rule.high for rule in rules)])
    categories = [Category(r.weapon, (r.low / farthest,), (r.high / farthest,), r.value, r.seconds) for r in rules]
    return Network(name, [Feature("distance", 0, farthest)], categories, "damage a second", "seconds of fire")


def _meanings(memories: Memories) -> Mapping[str, _Meaning]:
    if memories.names is None:
        return {}
    item, amplified = ItemLabels(memories.names.items).name, lambda option: "amplified" if option else "not amplified"
    wait, there = Feature("seconds since it was taken", 0, LONGEST_WAIT), Feature("it was", 0, 1, ("gone", "back"))
    return {
        "item gains": _Meaning([Feature("health or armour", 0, FULLEST)], item, "points added", "pickups"),
        "amplifier": _Meaning([Feature("distance", 0, FARTHEST)], amplified, "damage a second", "seconds of fire"),
        "item returns": _Meaning([wait, there], item, "", "looks"),
    }


def _unnamed(name: str, state: State, meaning: _Meaning | None, depth: int = 0) -> Iterator[Network]:
    """Yield each network that is found anywhere in a state."""
    if not isinstance(state, dict) or depth > _DEEPEST:
        return
    if rules := attempt(saved_rules, state):
        features = [Feature(f"situation[{k}]") for k in range(len(rules[0].low))]
        if meaning and len(meaning.features) == len(features):
            scale = FULL_HEALTH
        else:
            meaning, scale = _Meaning(features, "option {}".format, "value", "evidence"), 1
        held = [Category(meaning.option(r.option), r.low, r.high, scale * r.value, r.evidence) for r in rules]
        yield Network(name, meaning.features, [each for each in held if each.evidence], *meaning[2:])
    elif (art := attempt(FusionART.from_state, state)) is not None:
        yield _plain(name, art, meaning)
    else:
        for key, inner in state.items():
            yield from _unnamed(name if key in ("art", "values") else f"{name}: {key}", inner, meaning, depth + 1)


def _plain(name: str, art: FusionART, meaning: _Meaning | None) -> Network:
    """Return the categories of a plain network. Its one-hot channels give the option, and the others give the box."""
    choices, sides, features = [], [], []
    for k, channel in enumerate(art.channels):
        weights = art.weights(k)
        if not channel.complement and ((weights.max(axis=1) == 1) & (weights.sum(axis=1) == 1)).all():
            choices.append(channel.name)
        else:
            sides.append(channel.name)
            features += [Feature(channel.name + f"[{n}]" * (channel.size > 1)) for n in range(channel.size)]
    if meaning and (len(meaning.features), len(choices)) != (len(features), 1):
        meaning = None
    categories = []
    for number in range(len(art)):
        spans = art.read(number)
        chosen = {channel: spans[channel].low.index(1.0) for channel in choices}
        option = ", ".join(meaning.option(at) if meaning else f"{channel} {at}" for channel, at in chosen.items())
        low, high = (tuple(end for side in sides for end in spans[side][k]) for k in (0, 1))
        categories.append(Category(option, low, high, None, art.visits(number)))
    return (
        Network(name, meaning.features, categories, "", meaning.evidence)
        if meaning
        else Network(name, features, categories, "")
    )
