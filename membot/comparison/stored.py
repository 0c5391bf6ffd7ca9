"""This module has `open_results`, which reads a finished comparison back from its folder."""

import json
from pathlib import Path
from typing import Any

import msgspec

from membot.comparison.analysis.pairing import Pairing
from membot.comparison.analysis.results import FORMAT_VERSION, Comparison, SweepPoint
from membot.comparison.running.folder import RESULTS, check_run, read_run, read_setup
from membot.comparison.running.jobs import run_name
from membot.errors import UsageError
from membot.files import expand_home
from membot.matches.plan import Run


def open_results(folder: str | Path) -> Comparison:
    """Read a results folder, and return the `Comparison` that `compare` returned when it wrote that folder.

    Folders of earlier releases open too. Nothing in the folder is changed.

    Args:
        folder: The results folder, or the results.json in it.

    Raises:
        UsageError: If the folder has no results, if they are damaged, or if a newer MemBot wrote them.
    """
    path = expand_home(folder)
    path = path.parent if path.name == RESULTS else path
    cure = f"Give the comparison's command again with --out {path}, and it is written from the runs."
    try:
        content = json.loads((path / RESULTS).read_bytes())
        if content["version"] > FORMAT_VERSION:
            raise UsageError(f"{path} holds results from a newer MemBot. Upgrade to open them.")
        return _comparison(path, content)
    except FileNotFoundError:
        if read_setup(path):
            raise UsageError(f"{path} has no {RESULTS} yet. {cure}") from None
        raise UsageError(f"{path} has no {RESULTS}. Give a folder that `membot compare` wrote.") from None
    except UsageError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, msgspec.ValidationError) as error:
        raise UsageError(f"{path / RESULTS} is damaged ({error}). {cure}") from None


def _comparison(path: Path, content: dict[str, Any]) -> Comparison:
    entries = list(content["bots"].values()) if "bots" in content else content["matches"]
    trials, until_decided = content["trials"], content["settings"]["compare"].get("until_decided", False)
    until_decided = content.get("until_decided", until_decided)
    setup = read_setup(path)  # the first release named a match's files only there
    matches = []
    for number, entry in enumerate(entries):
        name = Path(entry.get("name", setup.matches[number] if setup else "")).name
        runs = [_whole_run(path, run_name(name, index), run, trials) for index, run in enumerate(entry["runs"])]
        matches.append(Pairing(entry["bot"], entry["other"], trials, runs, name, until_decided))
    sweep = msgspec.convert(content.get("sweep", {}), dict[str, SweepPoint])
    settings, versions = content["settings"], content["versions"]
    from_python, notes = content.get("from_python", []), content.get("notes", [])
    schedule = msgspec.convert(content.get("schedule", {}), dict[int, dict[str, str]], str_keys=True)
    return Comparison(matches, content["server"], settings, versions, path, sweep, from_python, notes, schedule)


def _whole_run(path: Path, name: str, listed: dict[str, Any], trials: int) -> Run:
    """Return a run from its own file, which has more than results.json does, unless that is gone or is another run."""
    run = msgspec.convert(listed, Run)
    check_run(run, trials)
    saved = read_run(path, name, trials)
    return saved if saved and (saved.status, saved.trial_ends) == (run.status, run.trial_ends) else run
