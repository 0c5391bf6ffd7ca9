"""This module draws a match from above for `render`, with each player where it last sensed itself to be."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from arena.world.match import Match
from bot import Tick
from mapdata.angles import RADIANS_PER_ROT
from mapdata.catalogue import PickupKind
from mapdata.level import TEAMS
from membot.envs.episodes import Episodes
from membot.envs.venues import AgentsArena
from membot.errors import UsageError

Frame = NDArray[np.uint8]

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 2}
SIZE = 512
PLAYER_COLOURS = ((80, 170, 255), (255, 110, 90))
TEAM_COLOURS = PLAYER_COLOURS[::-1]  # red and blue
_MARGIN = 28
_BACKGROUND, _LINK, _SHOT = (16, 18, 24), (104, 112, 128), (255, 255, 255)
_ITEM_COLOURS = {PickupKind.WEAPON: (245, 200, 70), PickupKind.HEALTH: (90, 210, 130)}
_OTHER_ITEM = (170, 170, 185)


class Camera:
    """A `Camera` draws an environment's frames, and keeps the picture of the map from one frame to the next."""

    def __init__(self, render_mode: str | None) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise UsageError(f"There is no render mode {render_mode!r}. Choose 'rgb_array' or None.")
        self._on = render_mode is not None
        self._ground: _Ground | None = None

    def frame(self, match: Episodes) -> Frame | None:
        """Return a picture of the match as it now stands, or None if rendering is off."""
        if not self._on:
            return None
        if self._ground is None or self._ground.match is not match:
            self._ground = _Ground(match)
        ground = self._ground
        image = ground.image.copy()
        draw = ImageDraw.Draw(image)
        ticks = [player.tick for player in match.players]
        if (own := ticks[0]) and own.enemy and len(ticks) == 1:  # on a live server, only what the agent sees
            _dot(draw, ground.place(own.enemy.location), 6, PLAYER_COLOURS[1])
        if isinstance(match.venue, AgentsArena) and (played := match.venue.arena.match).team_scores:
            _draw_teams(draw, ground, played, ticks)
            return np.array(image)
        for side, (player, tick) in enumerate(zip(match.players, ticks, strict=True)):
            state = f"health {tick.health}, {(tick.weapon or 'unarmed').replace('_', ' ')}" if tick else "dead"
            caption = f"{'opponent' if side else 'agent'}: {state}, score {sum(player.outcomes):+}"
            draw.text((8, 6 + side * (SIZE - 24)), caption, PLAYER_COLOURS[side])
            if tick:
                _draw_player(draw, ground, tick, PLAYER_COLOURS[side])
        return np.array(image)


class _Ground:
    """A `_Ground` is the picture of a match's floors and items, over which each frame is drawn.

    A live server tells nothing of its floors, so there the navigation graph's links are drawn instead.
    """

    def __init__(self, match: Episodes) -> None:
        self.match = match
        memory = match.players[0].working_memory
        graph = memory.navigator.graph
        floors = match.venue.arena.match.level.space.cells if isinstance(match.venue, AgentsArena) else []
        cells = sorted(floors, key=lambda cell: cell.centre[2])
        spots = [corner for cell in cells for corner in cell.corners]
        spots += [point.location[:2] for point in graph.points.values()]
        low, high = np.min(spots or [(-4000, -4000)], axis=0), np.max(spots or [(4000, 4000)], axis=0)
        self._middle = (low + high) / 2
        self._scale = (SIZE - 2 * _MARGIN) / max(*(high - low), 1000)
        self.image = Image.new("RGB", (SIZE, SIZE), _BACKGROUND)
        draw = ImageDraw.Draw(self.image)
        for cell in cells:
            shade = 48 + min(round((cell.centre[2] - cells[0].centre[2]) / 10), 45)  # a higher floor is lighter
            draw.polygon([self.place(corner) for corner in cell.corners], (shade, shade + 4, shade + 14))
        for name, point in () if cells else graph.points.items():
            for link in graph.links_from(name):
                draw.line([self.place(point.location), self.place(graph.points[link.target].location)], _LINK)
        for item in memory.items.known.values():
            if not item.dropped:
                _dot(draw, self.place(item.location), 2, _ITEM_COLOURS.get(item.pickup.kind, _OTHER_ITEM))

    def place(self, location: tuple[float, ...]) -> tuple[float, float]:
        """Return the pixel at which a location is drawn."""
        x, y = (location[:2] - self._middle) * self._scale + SIZE / 2
        return float(x), float(y)


def _draw_teams(draw: ImageDraw.ImageDraw, ground: _Ground, match: Match, ticks: list[Tick | None]) -> None:
    for team, score in enumerate(match.team_scores):
        draw.text((8, 6 + team * (SIZE - 24)), f"{TEAMS[team]}: score {score}", TEAM_COLOURS[team])
    for tick in ticks:
        if tick and (me := tick.batch.me):
            _draw_player(draw, ground, tick, TEAM_COLOURS[me.team])
    for flag in match.flags:
        x, y = ground.place(flag.location)
        draw.polygon([(x, y), (x, y - 20), (x + 13, y - 15), (x, y - 10)], TEAM_COLOURS[flag.team], _SHOT)


def _draw_player(draw: ImageDraw.ImageDraw, ground: _Ground, tick: Tick, colour: tuple[int, int, int]) -> None:
    x, y = here = ground.place(tick.location)
    if me := tick.batch.me:
        yaw = me.rotation[1] * RADIANS_PER_ROT
        draw.line([here, (x + 14 * math.cos(yaw), y + 14 * math.sin(yaw))], colour, 3)
        if me.shooting and tick.enemy:
            draw.line([here, ground.place(tick.enemy.location)], colour)
    for projectile in tick.batch.projectiles:
        _dot(draw, ground.place(projectile.location), 1.5, _SHOT)
    _dot(draw, here, 6, colour)


def _dot(draw: ImageDraw.ImageDraw, at: tuple[float, float], radius: float, colour: tuple[int, int, int]) -> None:
    x, y = at
    draw.ellipse((x - radius, y - radius, x + radius, y + radius), colour)
