"""This module writes a finished comparison's outputs: the report, results.json, trials.csv and the figures."""

import json
from pathlib import Path

import msgspec

from membot.bots.digest import digest_of
from membot.comparison.analysis.results import Comparison
from membot.comparison.report.reproduction import SETTINGS_FILE, reproduction
from membot.comparison.report.trials_csv import trials_csv
from membot.comparison.running.folder import REPORT, RESULTS, TRIALS, Folder
from membot.comparison.running.inputs import present_digest
from membot.errors import FailureError


def write_outputs(comparison: Comparison, folder: Folder) -> None:
    """Write the outputs that are missing, broken or out of date. One that cannot be written does not stop the rest.

    If all are up to date, nothing is drawn. That halves the time of a command whose runs were all saved already.
    """
    results = json.dumps(comparison.to_json(), indent=1).encode()
    source = _source_digest(comparison, results)
    intact = (present_digest(str(folder.path / name)) == digest for name, digest in folder.outputs.items())
    if source == folder.outputs_source and all(intact):
        return
    from membot.comparison.report import figures, page  # Matplotlib is slow to import

    contents = {
        RESULTS: results,
        TRIALS: trials_csv(comparison).encode(),
        REPORT: page.render_report(comparison).encode(),
    }
    contents |= {f"figures/{name}": content for name, content in figures.figure_files(comparison).items()}
    if config := reproduction(comparison).config:
        contents[SETTINGS_FILE] = config.encode()
    written, failures = {}, []
    for name, content in contents.items():
        try:
            _renew(folder, name, content)
            written[name] = digest_of(content)
        except FailureError as failure:
            failures.append(failure)
    folder.remove_figures_but(contents)
    folder.note_outputs(written, "" if failures else source)
    if failures:
        raise failures[0]


def _source_digest(comparison: Comparison, results: bytes) -> str:
    """Return a digest of all that the outputs are made from: the results, the runs, and the code that shows them."""
    runs = msgspec.json.encode([match.runs for match in comparison.matches])
    code = sorted(file for file in Path(__file__).parent.rglob("*") if file.suffix in (".py", ".html", ".css"))
    return digest_of(b"".join([results, runs, reproduction(comparison).text.encode(), *map(Path.read_bytes, code)]))


def _renew(folder: Folder, name: str, content: bytes) -> None:
    """Write one output. A file that the user has edited stays while it is up to date, and is then renamed."""
    file = folder.path / name
    try:
        present = file.read_bytes()
    except OSError:
        present = b""
    if present == content:
        return
    cut_short = content.startswith(present.rstrip(b"\0"))
    if not cut_short and digest_of(present) != folder.outputs.get(name):
        if digest_of(content) == folder.outputs.get(name) and _is_whole(file, present):
            return
        folder.keep_edited(name)
    folder.write(name, content)


def _is_whole(file: Path, content: bytes) -> bool:
    """Return whether a changed file looks edited and not broken. Only tables and pages are edited by hand."""
    return file.suffix == ".csv" or (file.suffix == ".html" and b"</html>" in content)
