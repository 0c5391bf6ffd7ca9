"""The page that plays a match, from a recording or live."""
