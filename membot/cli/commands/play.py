from membot.config.schema import Config

SHARED_FLAGS = ("preset", "overwrite")


def play(config: Config) -> None:
    """Play on a live server, and keep learning across reconnections."""
    from membot.live.playing import run_play

    print(run_play(config))
