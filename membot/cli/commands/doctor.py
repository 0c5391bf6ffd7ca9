"""This module defines the command `membot doctor`."""

from membot.config.schema import Config
from membot.errors import FailureError

SHARED_FLAGS = ("overwrite",)


def doctor(config: Config) -> None:
    """Check a server step by step, and say how to fix what fails."""
    from membot.diagnosis.command import run_doctor

    diagnosis = run_doctor(config, lambda finding: print(finding, flush=True))
    if diagnosis.recording:
        print(f"\nRecording, to attach to a bug report: {diagnosis.recording}")
    if diagnosis.failed:
        raise FailureError(f"these checks failed: {', '.join(diagnosis.failed)}.")
