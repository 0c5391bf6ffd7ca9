"""This module holds the results of `membot doctor`, and prints them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from membot.text import printable

Verdict = Literal["ok", "warning", "FAILED", "skipped"]


@dataclass(frozen=True)
class Finding:
    """A `Finding` is one result of one of the doctor's checks. Printing it gives its lines in the report.

    Attributes:
        check: The name of the check, such as `handshake`. One check may give several findings.
        verdict: One of `ok`, `warning`, `FAILED` and `skipped`.
        detail: What the check saw.
        cure: What to do about it, or an empty string.
    """

    check: str
    verdict: Verdict
    detail: str = ""
    cure: str = ""

    def __str__(self) -> str:
        line = f"{self.verdict:<8}{self.check:<15}{printable(self.detail)}".rstrip()
        return f"{line}\n{'':<23}Cure: {self.cure}" if self.cure else line


@dataclass
class Diagnosis:
    """A `Diagnosis` holds all that `doctor` found. Printing it gives the report.

    Attributes:
        findings: The findings, in the order of the checks.
        recording: The file in which the session was recorded, or None if the server sent nothing.
    """

    findings: list[Finding] = field(default_factory=list)
    recording: Path | None = None

    @property
    def failed(self) -> list[str]:
        """Return the names of the checks that failed."""
        return list(dict.fromkeys(finding.check for finding in self.findings if finding.verdict == "FAILED"))

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))
