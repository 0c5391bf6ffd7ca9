from membot.config.schema import Config

SHARED_FLAGS = ("preset", "overwrite")


def duel(config: Config) -> None:
    """Play one run in this process, to debug a bot, to watch it, or to fight it yourself."""
    from membot.dueling.command import run_duel

    print(run_duel(config))


def needs_fixed_hash_seed(config: Config) -> bool:
    """Whether a user's bot plays. It must find each set in the order that it would in `compare`, or in a rerun."""
    return ".py:" in f"{config.duel.bot} {config.duel.against}".lower()
