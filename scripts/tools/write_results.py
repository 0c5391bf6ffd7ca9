"""Copy the saved results in docs/results/ into the pages that show them: python -m scripts.tools.write_results

A page shows docs/results/NAME.json between `<!-- result: NAME -->` and `<!-- end -->`. With `table:` for `result:` it
shows only the first table. Nothing stands between the marks of a result that has not been saved.
"""

import re
from itertools import groupby
from pathlib import Path

import msgspec

ROOT = Path(__file__).parents[2]
SAVED = ROOT / "docs" / "results"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MARKS = re.compile(r"(?P<start><!-- (?P<kind>result|table): (?P<name>[\w-]+) -->\n).*?(?=<!-- end -->)", re.DOTALL)


class Result(msgspec.Struct):
    """A `Result` holds what a study or benchmark printed, and how it was run."""

    command: str
    machine: str
    code: str
    """The digest of the code that decides outcomes."""
    output: list[str]

    def paragraphs(self) -> list[str]:
        """Return the output's tables and text as separate paragraphs. Output with no table becomes a code block."""
        if not any(line.startswith("|") for line in self.output):
            return ["\n".join(["```", *self.output, "```"])]
        runs = groupby(self.output, lambda line: line.startswith("|") if line else None)
        return ["\n".join(lines) for kind, lines in runs if kind is not None]


def with_results(page: str, saved: Path = SAVED) -> str:
    """Return a page with its marks filled. A result's machine is named only if it differs from the one before."""
    machine = ""

    def filled(marks: re.Match[str]) -> str:
        nonlocal machine
        file = saved / f"{marks['name']}.json"
        if not file.exists():
            return marks["start"]
        result = msgspec.json.decode(file.read_bytes(), type=Result)
        if marks["kind"] == "table":
            shown = [next(each for each in result.paragraphs() if each.startswith("|"))]
        else:
            where, machine = "" if result.machine == machine else f" on {result.machine}", result.machine
            shown = [*result.paragraphs(), f"From `{result.command}`{where}."]
        return "\n".join([marks["start"], *(f"{each}\n" for each in shown), ""])

    return MARKS.sub(filled, page)


def write_pages() -> None:
    """Fill the marks of every page."""
    for page in PAGES:
        page.write_text(with_results(page.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    write_pages()
