"""This module defines the command `membot survey`."""

from membot.config.schema import Config
from membot.errors import FailureError

SHARED_FLAGS = ("overwrite",)


def survey(config: Config) -> None:
    """Copy a server's map to a file that --map takes. An interrupted survey resumes."""
    from membot.surveying.command import run_survey

    try:
        print(run_survey(config))
    except KeyboardInterrupt:
        raise FailureError("the survey was interrupted. The same command goes on from here.") from None
