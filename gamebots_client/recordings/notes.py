"""The kinds of note in a recording. A note is a line `# KIND JSON` among the wire lines."""

LATE = "late"  # the next line was learned from but not acted on
WHY = "why"  # the reasons for the latest decision, written whenever they change
CLOSED = "closed"  # a connection has ended
MEMORY = "memory"  # the memories that the bot began with
PLAYED = "played"  # the bot had played before: its generator's state, and how many trials it had ended
SERVER = "server"  # "arena" or "game"
CHECK = "check"  # a finding of the doctor's
END = "end"  # the file is whole
