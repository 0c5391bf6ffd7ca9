"""The keys and flags of `membot duel`."""

from typing import Annotated

from pydantic import Field

from membot.config.fields import File, Section, Seed, Text, argument, flag


class DuelConfig(Section):
    bot: Annotated[Text | None, argument("BOT", "The bot to play.")] = None
    against: Annotated[Text, flag("BOT", "Its opponent.")] = "advancebot"
    map: Annotated[Text, flag("MAP", "A bundled name or a map file.")] = "DM-Courtyard"
    trials: Annotated[int, Field(ge=1, le=1_000_000), flag("N", "The run ends after this many deaths.")] = 25
    seed: Seed = 0
    record: Annotated[File | None, flag("FILE", "Record BOT's side; gzipped if the name ends in .gz.")] = None
