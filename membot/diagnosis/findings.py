"""What the doctor found, and how it is printed."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from membot.text import printable

Verdict = Literal["ok", "warning", "FAILED", "skipped"]


@dataclass(frozen=True)
class Finding:
    check: str
    verdict: Verdict
    detail: str = ""
    cure: str = ""

    def __str__(self) -> str:
        line = f"{self.verdict:<8}{self.check:<15}{printable(self.detail)}".rstrip()
        return f"{line}\n{'':<23}Cure: {self.cure}" if self.cure else line


@dataclass
class Diagnosis:
    findings: list[Finding] = field(default_factory=list)
    recording: Path | None = None
    """None if the server never spoke."""

    @property
    def failed(self) -> list[str]:
        """The names of the checks that failed."""
        return list(dict.fromkeys(finding.check for finding in self.findings if finding.verdict == "FAILED"))

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))
