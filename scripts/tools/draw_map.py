"""Draw a map from above, with its floors, links, starts and items: python -m scripts.tools.draw_map MAP OUT.png"""

import argparse
from pathlib import Path

from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from mapdata import Level, MapError, load_map
from mapdata.catalogue import PICKUPS, PickupKind
from mapdata.graph import DOOR, JUMP, SPECIAL, WALK

LINK_STYLES = {
    SPECIAL: ("lift, pad, teleporter", "#9b30d9", 1.8),
    DOOR: ("door", "#8a4b08", 1.8),
    JUMP: ("jump or drop", "#e8890c", 0.6),
    WALK: ("walk", "#556070", 0.5),
}


def draw(level: Level) -> Figure:
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    axes = figure.subplots()
    cells = sorted(level.space.cells, key=lambda cell: cell.centre[2])
    heights = [cell.centre[2] for cell in cells]
    floors = PolyCollection([cell.corners for cell in cells], array=heights, cmap="Blues", antialiased=False)
    floors.set_clim(heights[0] - 60, heights[-1] + 400)
    axes.add_collection(floors)
    points = level.graph.points
    links = [link for point in points for link in level.graph.links_from(point)]
    for flag, (label, colour, width) in LINK_STYLES.items():
        lines = [(points[k.source].location[:2], points[k.target].location[:2]) for k in links if k.flags & flag]
        links = [link for link in links if not link.flags & flag]
        if lines:
            axes.add_collection(LineCollection(lines, colors=colour, linewidths=width, label=label))
    weapons = [item for item in level.items if PICKUPS[item.key].kind is PickupKind.WEAPON]
    for label, things, marker, colour in (
        ("start", level.starts, "^", "#14803c"),
        ("weapon", weapons, "s", "#c81e1e"),
        ("other item", [item for item in level.items if item not in weapons], ".", "#111111"),
    ):
        xs, ys = [thing.location[0] for thing in things], [thing.location[1] for thing in things]
        axes.plot(xs, ys, marker, color=colour, label=label)
    for item in weapons:
        name = item.key.replace("_", " ")
        x, y, z = item.location
        covered = level.space.cells_over(x, y)[0].height(x, y) > z
        label, offset = (f"{name} (below)", -13) if covered else (name, 6)
        axes.annotate(label, (x, y), xytext=(0, offset), textcoords="offset points", ha="center", fontsize=8)
    axes.set(title=f"{level.name} (a darker floor is higher)", aspect="equal", facecolor="#444444")
    figure.legend(loc="outside lower center", ncols=7, fontsize=8, frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", help="a bundled name, a YAML file or a .navmesh file")
    parser.add_argument("out", type=Path, help="the picture to write; it must not exist")
    parser.add_argument("--seed", type=int, default=0, help="places the items of a .navmesh floor")
    arguments = parser.parse_args()
    if arguments.out.exists():
        parser.error(f"{arguments.out} exists; remove it or choose another name")
    try:
        draw(load_map(arguments.map, arguments.seed)).savefig(arguments.out, dpi=90)
    except MapError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
