"""The keys and flags of `membot duel`."""

from typing import Annotated

from pydantic import Field

from membot.config.arena import WorldName
from membot.config.fields import File, Port, Section, Seed, Text, argument, flag


class DuelConfig(Section):
    bot: Annotated[Text | None, argument("BOT", "The bot to play, or `human` for you, in the browser.")] = None
    against: Annotated[Text, flag("BOT", "Its opponent, which may also be `human`.")] = "advancebot"
    map: Annotated[Text, flag("MAP", "A bundled name or a map file.")] = "DM-Courtyard"
    world: WorldName = "stock"
    trials: Annotated[int, Field(ge=1, le=100_000), flag("N", "The run ends after this many deaths.")] = 25
    seed: Seed = 0
    record: Annotated[File | None, flag("FILE", "Record BOT's side; gzipped if the name ends in .gz.")] = None
    watch: Annotated[bool, flag(None, "Play at the game's speed, on a page that can pause and step.")] = False
    watch_port: Annotated[Port | None, flag("N", "Serve that page on this port; implies --watch.", "a free one")] = None
    game_port: Annotated[Port | None, flag("N", "Serve the game of `human` on this port.", "a free one")] = None
