"""This module writes the text that `membot replay` prints."""

from collections.abc import Sequence

from membot.replay.style import Style
from membot.replay.summary import MatchSummary, Summary
from membot.text import clock, columns, counted, printable

_SERVERS = {"arena": " in the arena (synthetic)", "game": " on a game server"}
_MOST_MAPS = 5
_MOST_MATCHES = 20


def describe_summary(summary: Summary) -> str:
    """Return a recording's summary as text for a terminal."""
    who = summary.name or "A bot"
    if summary.bot and summary.bot.lower() != who.lower():
        who += f" ({summary.bot})"
    if summary.observed:
        who += ", observed"
    maps = ", ".join(summary.maps[:_MOST_MAPS]) + (" and more" if summary.maps[_MOST_MAPS:] else "")
    late = f", {summary.late_ticks:,} of them too late to act on" if summary.late_ticks else ""
    rows = [
        ("Game time", f"{clock(summary.game_seconds)}, {summary.ticks:,} ticks{late}"),
        ("Score", f"{counted(summary.kills, 'kill')}, {counted(summary.deaths, 'death')}"),
        ("Damage", f"{summary.damage_dealt:,} dealt, {summary.damage_taken:,} taken"),
        ("Items", f"{summary.items_picked_up:,} picked up"),
    ]
    if len({(match.game, match.team) for match in summary.matches}) > 1:
        rows[2:2] = _match_rows(summary.matches)
    elif summary.team:
        rows.insert(2, ("Team", _team_result(summary)))
    if total := sum(summary.behaviour_seconds.values()):
        shares = (f"{label} {seconds / total:.0%}" for label, seconds in summary.behaviour_seconds.items())
        rows.append(("Behaviour", ("inferred: " if summary.observed else "") + ", ".join(shares)))
    rows += _style_rows(summary.style)
    if summary.connections > 1:
        rows.append(("Connections", f"{summary.connections:,}"))
    if summary.skipped_lines:
        rows.append(("Skipped", f"{counted(summary.skipped_lines, 'line')}, broken or of an unknown kind"))
    title = f"{summary.file}: {who} on {maps or 'an unnamed map'}{_SERVERS.get(summary.server or '', '')}"
    lines = [printable(title), *columns(rows, "<<")]
    if summary.guns:
        guns = [(label, f"{use.seconds:,.1f}", f"{use.damage:,}") for label, use in summary.guns.items()]
        lines += ["", *columns([("Weapon", "Seconds of fire", "Damage"), *guns], "<>>")]
    if summary.unreported_hit_seconds:
        lines.append(
            f"{_unreported_hits(summary)}, so damage dealt is estimated from the kills, and accuracy leaves them out."
        )
    if not summary.ticks:
        lines.append("There is no play in it. A capture holds play only after READY and INIT.")
    if summary.cut_short:
        lines.append("The file is cut short; this covers everything up to the cut.")
    return "\n".join(lines)


def _style_rows(style: Style) -> list[tuple[str, str]]:
    if not style.seconds:
        return []
    minutes, turning = style.seconds / 60, style.turned_degrees / style.seconds
    movement = (
        f"moving {style.moving_seconds / style.seconds:.0%} of the time; {style.jumps / minutes:.1f} jumps and "
        f"{style.dodges / minutes:.1f} dodges a minute; turning {turning:.0f} degrees a second"
    )
    accuracy = [
        ("" if number else "Accuracy", f"{label}: {use.hits / use.shots:.0%} of {counted(use.shots, 'shot')}")
        for number, (label, use) in enumerate(style.accuracy.items())
    ]
    return [("Movement", movement), *accuracy]


def _unreported_hits(summary: Summary) -> str:
    return (
        f"For {clock(summary.unreported_hit_seconds)} the enemy was one of the game's own bots. "
        "The server does not report a person's hits on those"
    )


def _match_rows(matches: Sequence[MatchSummary]) -> list[tuple[str, str]]:
    rows = []
    for number, match in enumerate(matches[:_MOST_MATCHES], 1):
        text = f"{match.game.replace('-', ' ')} on {match.map or 'an unnamed map'}: "
        text += f"{counted(match.kills, 'kill')}, {counted(match.deaths, 'death')}"
        rows.append((f"Match {number}", text + (f"; team {_team_result(match)}" if match.team else "")))
    if more := len(matches[_MOST_MATCHES:]):
        rows.append(("", f"and {more:,} more, which --json lists"))
    return rows


def _team_result(played: Summary | MatchSummary) -> str:
    return f"{played.team}, which won {counted(played.won, 'trial')} and lost {played.lost:,}"


def describe_learning(summaries: Sequence[Summary], bot: str, memory: object) -> str:
    """Return the report of `--learn`: what `bot` learned from, and what each recording could not teach."""
    ticks, trials = sum(each.ticks for each in summaries), sum(each.won + each.lost for each in summaries)
    lines = [
        f"{bot} learned from {counted(trials, 'trial')} ({ticks:,} ticks) in "
        f"{counted(len(summaries), 'recording')}, and its memories are saved in {memory}."
    ]
    for summary in summaries:
        if summary.cut_short:
            lines.append(f"{summary.file} is cut short; everything up to the cut was learned.")
        if summary.unreported_hit_seconds:
            lines.append(f"{summary.file}: {_unreported_hits(summary)}, so that time taught nothing about the weapons.")
        if summary.observed and summary.behaviour_seconds:
            lines.append(f"{summary.file} is of an observed player, whose behaviours were inferred from movement.")
        elif not summary.behaviour_seconds:
            lines.append(f"{summary.file} does not say which behaviours were chosen, so it taught no behaviour rules.")
    return "\n".join(map(printable, lines))
