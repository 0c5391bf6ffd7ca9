"""This module draws a map from above, with its floors, links, starts and items, and whatever in it does not work."""

from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from mapdata.catalogue import PICKUPS, PickupKind
from mapdata.graph import DOOR, JUMP, SPECIAL, Link, Vector
from mapdata.level import TEAMS
from mapdata.space import Cell
from membot.maps.contents import MapContents
from membot.maps.floors import floors

_LINK_STYLES = {  # a link gets the label, colour and width of the first entry whose flag it has
    SPECIAL: ("lift, pad, teleporter", "#9b30d9", 1.8),
    DOOR: ("door", "#8a4b08", 1.8),
    JUMP: ("jump or drop", "#e8890c", 0.6),
    -1: ("walk", "#556070", 0.5),
}
_HEIGHTS = LinearSegmentedColormap.from_list("heights", ["#94c2e4", "#f7fbff"])
_FAULT, _PIT = "#ff1f6b", "#ffb3cb"
_TEAM_COLOURS = ("#e0452b", "#1f5fd6")


def draw(contents: MapContents) -> Figure:
    """Return a Matplotlib figure of a map, with its faults marked."""
    level = contents.level
    figure = Figure(figsize=(10, 7.5), layout="constrained")
    axes = figure.subplots()
    zones = [[(z.x[0], z.y[0]), (z.x[1], z.y[0]), (z.x[1], z.y[1]), (z.x[0], z.y[1])] for z in level.kill_zones]
    cells = floors(level)
    heights = [cell.centre[2] for cell in cells]
    shapes = PolyCollection(
        [cell.corners for cell in cells], array=heights, cmap=_HEIGHTS, antialiased=False, zorder=0.5
    )
    shapes.set_clim(min(heights, default=0.0), max([*heights, min(heights, default=0.0) + 300]))
    axes.add_collection(shapes)
    if zones:
        axes.add_collection(PolyCollection(zones, color="#7a2a1a", antialiased=False, zorder=0, label="kill zone"))
    if trapped := [cell.corners for pit in contents.pits for cell in pit.cells]:
        axes.add_collection(PolyCollection(trapped, color=_PIT, antialiased=False, zorder=0.6, label="no way out"))
    _draw_links(axes, contents)
    _draw_things(axes, contents, set(cells))
    axes.set(aspect="equal", facecolor="#444444")
    axes.invert_yaxis()  # the game's axes are left-handed
    flat = len({round(height) for height in heights}) < 2
    axes.set_title(level.name if flat else f"{level.name} (a lighter floor is higher)", parse_math=False)
    figure.legend(loc="outside lower center", ncols=5, fontsize=8, frameon=False)
    return figure


def _draw_links(axes: Axes, contents: MapContents) -> None:
    graph = contents.level.graph

    def add(links: Iterable[Link], label: str, colour: str, width: float) -> None:
        if lines := [[graph.points[end].location[:2] for end in (link.source, link.target)] for link in links]:
            axes.add_collection(LineCollection(lines, colors=colour, linewidths=width, label=label))

    links = [link for point in graph.points for link in graph.links_from(point)]
    for flag, style in _LINK_STYLES.items():
        add((link for link in links if link.flags & flag), *style)
        links = [link for link in links if not link.flags & flag]
    add(contents.broken_links, "link that does not work", _FAULT, 1.2)


def _draw_things(axes: Axes, contents: MapContents, drawn: set[Cell]) -> None:
    level = contents.level

    def add(places: list[Vector], marker: str, label: str, **style: Any) -> None:
        if places:
            axes.plot([place[0] for place in places], [place[1] for place in places], marker, label=label, **style)

    weapons = [item for item in level.items if PICKUPS[item.key].kind is PickupKind.WEAPON]
    of_teams = {start for base in level.bases for start in base.starts}
    add([start.location for start in level.starts if start.id not in of_teams], "^", "start", color="#14803c")
    for base, team, colour in zip(level.bases, TEAMS, _TEAM_COLOURS, strict=False):
        add([level.graph.points[start].location for start in base.starts], "^", f"{team} start", color=colour)
        add([base.location], "*", f"{team} flag", color=colour, markersize=16)
    add([item.location for item in weapons], "s", "weapon", color="#c81e1e")
    add([item.location for item in level.items if item not in weapons], ".", "other item", color="#111111")
    lost = contents.unreachable_items + contents.unreachable_points + contents.broken_starts
    add([thing.location for thing in lost], "o", "cannot be reached", color=_FAULT, fillstyle="none", markersize=10)
    for item in weapons:
        x, y, z = item.location
        covered = any(cell in drawn and cell.height(x, y) > z for cell in level.space.cells_over(x, y))
        name = PICKUPS[item.key].label
        label, offset = (f"{name} (below)", -14) if covered else (name, 7)
        box = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 1}
        axes.annotate(label, (x, y), xytext=(0, offset), textcoords="offset points", ha="center", size=8, bbox=box)
