"""The keys and flags of `membot compare`."""

from typing import Annotated

from pydantic import AfterValidator, Field

from membot.config.fields import (
    Address,
    ControlPort,
    Factors,
    File,
    Help,
    Names,
    Password,
    Positive,
    ScaleDamage,
    Section,
    Seed,
    Text,
    argument,
    flag,
)


class DamageChange(Section):
    """From the start of this trial on, these factors replace all earlier ones."""

    trial: int = Field(ge=1)
    scale_damage: Factors = {}


def _rising(schedule: tuple[DamageChange, ...]) -> tuple[DamageChange, ...]:
    trials = [change.trial for change in schedule]
    if trials != sorted(set(trials)):
        raise ValueError("list the changes in the order of their trials, each trial once")
    return schedule


class CompareConfig(Section):
    bots: Annotated[Names, Field(min_length=1), argument("BOT", "The bots to compare.")] = ("membot",)
    against: Annotated[Text, flag("BOT", "The opponent of every bot.")] = "advancebot"
    round_robin: Annotated[bool, flag(None, "Play every bot against every other.")] = False
    runs: Annotated[int, Field(ge=1, le=100_000), flag("N", "Runs for each bot, in pairs with sides swapped.")] = 24
    trials: Annotated[int, Field(ge=1, le=100_000), flag("N", "Deaths in each run.")] = 25
    seed: Seed = 0
    map: Annotated[
        Names, flag("MAP", "A bundled name or a map file; on a server, one of its own.", "bundled maps")
    ] = ()
    scale_damage: ScaleDamage = {}
    damage_schedule: Annotated[
        tuple[DamageChange, ...], AfterValidator(_rising), Help("A list of `trial` and `scale_damage`.")
    ] = ()
    stall_seconds: Annotated[Positive, Help("Game seconds without a death after which a run has stalled.")] = 600.0
    hang_seconds: Annotated[
        float, Field(gt=0, le=86_400), Help("Wall seconds without progress after which a run has hung.")
    ] = 30.0
    server: Annotated[Address | None, flag("HOST:PORT", "Play on this live server, not in the arena.")] = None
    control_port: ControlPort = None
    password: Password = None
    jobs: Annotated[int | None, Field(ge=1, le=1024), flag("N", "Runs to play at once.", "one for each core")] = None
    scheduler: Annotated[Text | None, flag("ADDRESS", "Play on the Dask cluster with this scheduler.")] = None
    out: Annotated[File | None, flag("DIR", "The folder to save in or resume from.", "a new one")] = None
    record: Annotated[bool, flag(None, "Keep a recording of every run.")] = False
