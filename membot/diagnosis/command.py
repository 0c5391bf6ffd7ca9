"""`membot doctor` as one call."""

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
    """Check a server, as `membot doctor` does: `print(doctor(host="192.0.2.7"))`.

    `options` are the keys of the configuration's `doctor` section, and win over the file `config`.
    """
    return run_doctor(load_config(config, overwrite=overwrite, doctor=options))


def run_doctor(config: Config, report: Callable[[Finding], None] = lambda finding: None) -> Diagnosis:
    """`doctor`, from a configuration that is loaded already. `report` gets each finding as it is made."""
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
