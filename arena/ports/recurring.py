"""This module caches the encoding of lines that often come again unchanged, as those of movers and flags do."""

from functools import lru_cache

from gamebots_client import encode

encode_recurring = lru_cache(maxsize=512)(encode)
