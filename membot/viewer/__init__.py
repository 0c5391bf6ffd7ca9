"""The viewer is a web page that shows a match from above, from a recording or live."""
