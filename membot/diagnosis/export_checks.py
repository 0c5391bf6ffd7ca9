"""This module checks a server's settings by its export, the description of the map that it sends as a bot connects."""

from collections.abc import Iterator

from bot.navigation.dodging import dodge_length
from bot.navigation.gravity import exported_gravity
from gamebots_client import Export
from mapdata.body import GRAVITY
from membot.diagnosis.findings import Finding, Verdict

_GAMES = {"BotDeathMatch": "deathmatch", "BotTeamGame": "team deathmatch", "BotCTFGame": "capture the flag"}


def ini_cure(setting: str, section: str = "BotConnection") -> str:
    """Return the steps that change a setting. The server must be stopped, or it may save its file over the edit."""
    return f"Stop the server, set {setting} under [GameBots2004.{section}] in GameBots2004.ini, and start it again."


def review(export: Export) -> Iterator[Finding]:
    """Yield the findings about an export: a summary, and whatever is missing from it or would hinder play."""
    game = export.game
    server = "MemBot's arena (synthetic)" if export.synthetic else "a GameBots2004 server"
    counts = f"{len(export.nav_points)} points, {len(export.links)} links, {len(export.items)} items"
    yield Finding("handshake", "ok", f"{server} on {game.level or 'an unnamed map'}: {counts}")
    has_lifts = any(point.lift_center for point in export.nav_points)
    if not export.nav_points:
        yield _switched_off("FAILED", "no navigation points, so a bot cannot find its way", "bExportNavPoints")
    elif not export.links:
        yield Finding("handshake", "FAILED", "the map's points have no links", "Load a map with paths for bots.")
    if not game.level:
        yield _switched_off(
            "warning", "no game information (NFO), so all maps share one name in memory", "bExportGameInfo"
        )
    if not export.item_classes:
        yield _switched_off("warning", "no item classes, so a mod's items are unknown", "bExportITC")
    if not export.items:
        yield _switched_off("warning", "no list of items", "bExportInventory")
    if has_lifts and not export.movers:
        yield _switched_off("warning", "the map has lifts, but they are not described", "bExportMovers")
    if game.gametype and game.gametype not in _GAMES:
        detail = f"the game type is {game.gametype}, whose goals the bots ignore"
        cure = "Start the server with ?game=GameBots2004.BotDeathMatch, BotTeamGame or BotCTFGame."
        yield Finding("handshake", "warning", detail, cure)
    elif game.gametype == "BotCTFGame" and not (game.red_base_location and game.blue_base_location):
        detail = "the game is capture the flag, but NFO lacks a base, so a bot must find it by sight"
        yield Finding("handshake", "warning", detail, "Load a map whose name begins with CTF-.")
    elif game.gametype in ("BotTeamGame", "BotCTFGame"):
        yield Finding("handshake", "ok", f"the game is {_GAMES[game.gametype]}")
    if (gravity := exported_gravity(export)) and gravity != GRAVITY:
        yield gravity_finding("handshake", gravity)
    if game.goal_team_score is None:
        limits = {"frags": game.frag_limit, "minutes": game.time_limit}
    else:  # in a team game, TimeLimit is the seconds that remain
        goal = "captures" if game.gametype == "BotCTFGame" else "points"
        limits = {f"{goal} for a team": game.goal_team_score, "more seconds": game.time_limit}
    if ends := " or ".join(f"{limit} {unit}" for unit, limit in limits.items() if limit):
        cure = "For an unattended series, start the server with ?GoalScore=0?TimeLimit=0."
        yield Finding("handshake", "warning", f"the match ends after {ends}", cure)


def gravity_finding(check: str, gravity: float) -> Finding:
    """Return the warning for a gravity other than the game's usual one."""
    detail = f"gravity is {gravity:g} and not {GRAVITY:g}"
    detail += ", so bots do not dodge" if dodge_length(gravity) is None else ""
    cure = f"None is needed. To train bots for this gravity, copy the map with `membot survey --gravity {gravity:g}`."
    return Finding(check, "warning", detail, cure)


def _switched_off(verdict: Verdict, detail: str, switch: str) -> Finding:
    return Finding("handshake", verdict, detail, ini_cure(f"{switch}=true"))
