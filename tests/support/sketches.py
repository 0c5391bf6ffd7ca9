"""Small maps written for one test."""

from mapdata.reading.yaml_map import read_yaml_map

ROOM = "rooms: [{x: [-1000, 1000], y: [-1000, 1000], z: [0, 600]}]\n"


def sketch(text="", rooms=ROOM, starts="[[-800, -800]]"):
    return read_yaml_map(f"version: 1\n{rooms}starts: {starts}\n{text}".encode(), "DM-Sketch")
