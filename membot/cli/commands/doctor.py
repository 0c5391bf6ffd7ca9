from pathlib import Path
from typing import Annotated

from membot.cli import options
from membot.cli.options import option
from membot.errors import FailureError


def doctor(
    host: options.HostOption = None,
    port: options.PortOption = None,
    control_port: options.ControlPortOption = None,
    password: options.PasswordOption = None,
    record: Annotated[Path | None, option("FILE", "Where to save the recording.", default="a new file here")] = None,
    overwrite: options.OverwriteOption = None,
    log_format: options.LogFormatOption = None,
    config: options.ConfigOption = None,
) -> None:
    """Check a server step by step, and say how to cure what fails."""
    loaded = options.start(
        config,
        log_format=log_format,
        overwrite=overwrite,
        doctor={"host": host, "port": port, "control_port": control_port, "password": password, "record": record},
    )
    from membot.diagnosis.command import run_doctor

    diagnosis = run_doctor(loaded, lambda finding: print(finding, flush=True))
    if diagnosis.recording:
        print(f"\nRecording, to attach to a bug report: {diagnosis.recording}")
    if diagnosis.failed:
        raise FailureError(f"these checks failed: {', '.join(diagnosis.failed)}.")
