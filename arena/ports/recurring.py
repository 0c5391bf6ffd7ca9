"""Lines that come again and again to the letter, such as those of movers, flags and team scores."""

from functools import lru_cache

from gamebots_client import encode

encode_recurring = lru_cache(maxsize=512)(encode)
