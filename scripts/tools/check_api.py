"""Check that the API reference is complete: python -m scripts.tools.check_api [PREFIX...]

The pages in docs/api/ name what they show, on lines that begin with `:::`. This script lists four kinds of gap:

- a name that a package exports, and that no page shows;
- one of our classes that a shown field holds, or that a shown function returns, and that no page shows;
- a shown class, function, method, property, argument, field or constant that has no explanation;
- an explanation of an argument or a field that does not exist.

With prefixes such as `bot.senses`, it lists only the gaps in those modules. The exit status is 1 if it lists any.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

import griffe

from scripts.tools.annotated_fields import AnnotatedFields

ROOT = Path(__file__).parents[2]
PACKAGES = ("arena", "bot", "gamebots_client", "mapdata", "membot", "memory")
EXPORTING = (*PACKAGES, "membot.envs", "membot.testing")
NOT_SHOWN = {
    # docs/configuration.md explains these keys.
    "membot.config.schema.Config",
    # These hold the inner state of the arena, of a map's geometry and of episodic memory, and may change freely.
    "arena.world.contestant.Contestant",
    "arena.world.match.Match",
    "mapdata.space.Cell",
    "memory.event_layer.Categories",
    # These are how a memory file numbers its maps, weapons and options.
    "bot.learning.episodic.numbering.Vocabulary",
    "bot.learning.saving.options.Options",
    # `observing` yields this, and its callers need not use it.
    "bot.follower.Follower",
    # These say how a bot's code is loaded, and users make them only through `bot_spec`.
    "membot.bots.guests.GuestSource",
    "membot.bots.sources.ClassFile",
    "membot.bots.sources.Source",
}


def gaps(packages: Iterable[Path], shown_names: Iterable[str], exported_names: Iterable[str]) -> list[str]:
    """Return a line for each gap in a reference that shows `shown_names` of the `packages`."""
    extensions = griffe.load_extensions(AnnotatedFields())
    loader = griffe.GriffeLoader(
        extensions=extensions, docstring_parser="google", docstring_options={"warnings": False}
    )
    for package in packages:
        loader.load(package)
    modules = loader.modules_collection
    shown = {each.path: each for name in shown_names for each in _with_members(_defined(modules[name]))}
    exported = [_defined(modules[name]).path for name in exported_names]
    found = [f"{path} is exported, but no page in docs/api/ shows it." for path in exported if path not in shown]
    for each in shown.values():
        found += _unexplained(each)
        if stale := _stale_names(each):
            found.append(f"{each.path} explains what it does not have: {', '.join(stale)}.")
        for name in _types_given_by(each):
            if name.partition(".")[0] in modules:
                given = _defined(modules[name])
                if given.is_class and given.path not in shown and given.path not in NOT_SHOWN:
                    found.append(f"{each.path} gives a {given.path}, which no page in docs/api/ shows.")
    return sorted(set(found))


def _defined(member: griffe.Object | griffe.Alias) -> griffe.Object:
    """Follow imports to the place where a name is defined."""
    return member.final_target if isinstance(member, griffe.Alias) else member


def _with_members(shown: griffe.Object) -> Iterator[griffe.Object]:
    """Yield a shown object, and the public members that are shown with it."""
    yield shown
    if shown.is_module or shown.is_class:
        for name, member in shown.all_members.items():
            if not name.startswith("_") and (member.is_exported or not member.is_imported):
                yield from _with_members(_defined(member))


def _types_given_by(shown: griffe.Object) -> list[str]:
    """Return the names in the type of a field, or of what a function returns."""
    annotation = shown.annotation if isinstance(shown, griffe.Function | griffe.Attribute) else None
    if not isinstance(annotation, griffe.Expr) or _is_plain_attribute(shown):
        return []
    return [each.canonical_path for each in annotation.iterate(flat=True) if isinstance(each, griffe.ExprName)]


def _is_plain_attribute(shown: griffe.Object) -> bool:
    """Say whether this is an unexplained attribute that `__init__` sets. The reference leaves those out."""
    constructor = shown.parent.members.get("__init__") if shown.parent else None
    if constructor is None or not constructor.lineno or not shown.is_attribute or _is_explained(shown):
        return False
    return constructor.lineno <= (shown.lineno or 0) <= (constructor.endlineno or 0)


def _is_explained(shown: griffe.Object) -> bool:
    """Say whether an object has a docstring, or its class explains it, or it overrides something that is explained."""
    if shown.docstring:
        return True
    if not isinstance(shown.parent, griffe.Class):
        return False
    owners = [shown.parent, *shown.parent.mro()]
    return any(
        shown.name in _listed(owner.docstring) or (shown.name in owner.members and owner[shown.name].docstring)
        for owner in owners
    )


def _unexplained(shown: griffe.Object) -> Iterator[str]:
    if not _is_explained(shown) and not _is_plain_attribute(shown):
        yield f"{shown.path} has no explanation."
    # A class's docstring may explain the arguments of its `__init__`. An override without one inherits its arguments'.
    function = shown.members.get("__init__") if shown.is_class else shown
    if isinstance(function, griffe.Function) and function.lineno and shown.docstring:
        docstrings = [each for each in (shown.docstring, function.docstring) if each]
        explained = {"self", "cls", *(name for each in docstrings for name in _listed(each) | _quoted(each))}
        explained |= _inherited_arguments(shown, function.name)
        if missing := [each.name for each in function.parameters if each.name not in explained]:
            yield f"{shown.path} does not explain these arguments: {', '.join(missing)}."


def _stale_names(shown: griffe.Object) -> list[str]:
    """Return the names that an object's docstring lists, and that are neither its arguments nor its members."""
    members = set(shown.all_members) if shown.is_class or shown.is_module else set()
    members.update(re.findall(r"self\.(\w+)", shown.source))  # griffe misses those that are assigned together
    parameters = list(shown.parameters) if isinstance(shown, griffe.Class | griffe.Function) else []
    if any(each.kind is griffe.ParameterKind.var_keyword for each in parameters):
        return []  # any name may be one of its keywords
    return sorted(_listed(shown.docstring) - members - {each.name for each in parameters})


def _inherited_arguments(shown: griffe.Object, method: str) -> set[str]:
    """Return the arguments of the methods that a method overrides. They are explained there."""
    owner = shown if shown.is_class else shown.parent
    bases = owner.mro() if isinstance(owner, griffe.Class) else []
    overridden = [base.members.get(method) for base in bases]
    return {each.name for base in overridden if isinstance(base, griffe.Function) for each in base.parameters}


def _listed(docstring: griffe.Docstring | None) -> set[str]:
    """Return the names that a docstring lists under `Args:` or `Attributes:`."""
    kinds = griffe.DocstringSectionParameters | griffe.DocstringSectionAttributes
    sections = [each for each in (docstring.parsed if docstring else []) if isinstance(each, kinds)]
    return {entry.name.lstrip("*") for section in sections for entry in section.value if entry.description}


def _quoted(docstring: griffe.Docstring) -> set[str]:
    """Return the names that a docstring's sentences put in backticks."""
    return set(re.findall(r"`\**(\w+)`", docstring.value))


def gaps_in_reference() -> list[str]:
    """Return a line for each gap in MemBot's own reference."""
    pages = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs" / "api").glob("*.md"))
    exported = [f"{package}.{name}" for package in EXPORTING for name in import_module(package).__all__]
    return gaps([ROOT / package for package in PACKAGES], re.findall(r"^::: (\S+)", pages, re.MULTILINE), exported)


def main(prefixes: list[str]) -> None:
    if wanted := [gap for gap in gaps_in_reference() if gap.startswith(tuple(prefixes or PACKAGES))]:
        raise SystemExit("\n".join(wanted))


if __name__ == "__main__":
    main(sys.argv[1:])
