"""This module names the kinds of note in a recording. A note is a line `# KIND JSON` among the protocol's lines."""

LATE = "late"  # the next line was learned from but not acted on
WHY = "why"  # the reasons for the latest decision, written whenever they change
DRAWING = "drawing"  # the marks that the bot has drawn on the latest tick, written whenever they change
CLOSED = "closed"  # a connection has ended
MEMORY = "memory"  # the memories that the bot began with
MEMORY_PART = "memory-part"  # text that belongs before that of the next memory note, which would be too long
PLAYED = "played"  # the bot had played before: its generator's state, and how many trials it had ended
HASH_SEED = "hash-seed"  # PYTHONHASHSEED of the process that played a user's bot; null if it was left to chance
GENERATORS = "generators"  # the states in which a user's bot found the global random generators that it drew on
SERVER = "server"  # "arena" or "game"
CHECK = "check"  # a finding of `membot doctor`
END = "end"  # the recording was closed properly, so nothing is missing

OBSERVED = "observed"  # not a note, but the key under which a header names the player whom an observer followed
