"""This module provides `membot doctor` as one Python call."""

import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import membot
from gamebots_client.recordings import notes
from membot.config.schema import Config, load_config
from membot.diagnosis.checks import NAME, ServerChecks
from membot.diagnosis.findings import Diagnosis, Finding
from membot.files import numbered_paths
from membot.live.recorder import LiveRecorder


def doctor(*, config: str | Path | None = None, overwrite: bool | None = None, **options: Any) -> Diagnosis:
    """Test a server step by step with a simple bot, as `membot doctor` does.

    An example is `print(doctor(host="192.0.2.7"))`. A check that fails raises nothing, and shows in the result. If the
    server answers at all, the session is saved as a recording.

    Args:
        config: A YAML configuration file. The other arguments override it.
        overwrite: Whether the file that the option `record` names may be replaced.
        **options: Keys of the configuration's `doctor` section, such as `host`, `port`, `password` and `record`.

    Returns:
        The findings, each with a cure if it needs one.

    Raises:
        UsageError: A key or a value is wrong, or the recording's file exists already.
    """
    return run_doctor(load_config(config, overwrite=overwrite, doctor=options))


def run_doctor(config: Config, report: Callable[[Finding], None] = lambda finding: None) -> Diagnosis:
    """Do what `doctor` does, with a configuration that has been loaded. `report` gets each finding as it is made."""
    path = config.doctor.record or _new_name()
    diagnosis = Diagnosis()
    header = {"version": membot.__version__, "bot": "doctor", "name": NAME}
    with LiveRecorder(path, header, overwrite=config.overwrite) as recorder:
        for finding in ServerChecks(config.doctor, recorder).findings():
            diagnosis.findings.append(finding)
            recorder.note(notes.CHECK, asdict(finding))
            if recorder.heard:
                recorder.keep()
                diagnosis.recording = path
            report(finding)
    return diagnosis


def _new_name() -> Path:
    paths = numbered_paths(time.strftime("membot-doctor-%Y%m%d-%H%M%S"), ".rec.gz")
    return next(path for path in paths if not path.exists())
