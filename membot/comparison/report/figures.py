"""This module draws a comparison's figures, as SVG for the page and as PDF and PNG for a paper."""

import io
import itertools
import math
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from membot.comparison.analysis.columns import SCORE
from membot.comparison.analysis.pairing import Pairing
from membot.comparison.analysis.results import Comparison
from membot.comparison.analysis.statistics import Estimate
from membot.comparison.report import stages, summary
from membot.comparison.report.glyphs import KEY_FILE, with_drawable_labels

COLOURS = ("#2563eb", "#e8790c", "#0a9467", "#b33fc2", "#d6344c", "#0c9bbd", "#8a6d1d", "#566074")
INK, MUTED, GRID = "#1b2230", "#667085", "#e6e9ef"
WIDE, PAPER, NARROW = 10.0, 7.0, 3.9  # widths in inches: on a screen, in a file, and on a phone
_DASHES = ("solid", "dashed", "dotted")
_MOST_PANELS = 8
MOST_BANDS = 4  # more would hide the lines
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "membot",  # the same results give the same file
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "text.parse_math": False,
    "font.size": 10.5,
    "axes.labelcolor": MUTED,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}

Drawing = Callable[[Figure, Comparison], None]


def colours_of(comparison: Comparison) -> dict[str, str]:
    """Return each bot's colour, by its label."""
    return dict(zip(comparison.bots, itertools.cycle(COLOURS)))


def as_svg(draw: Drawing, comparison: Comparison, width: float) -> str:
    """Draw a figure that is `width` inches wide, and return it as an SVG element for the page."""
    with _drawn(draw, comparison, width) as figure:
        svg = _saved(figure, "svg", transparent=True, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return svg[svg.index(b"<svg") :].decode()


def figure_files(comparison: Comparison) -> dict[str, bytes]:
    """Return the content of each file in the folder `figures`, by its name. Every figure is both a PDF and a PNG."""
    drawings: dict[str, Drawing] = {"scores": scores, "score-by-trial": score_by_trial}
    if comparison.sweep:
        drawings["sweep"] = sweep
    if len(comparison.stages) > 1:
        drawings["win-rate"] = win_rate
    if comparison.metric:
        drawings["metric"] = scores
    comparison, key = with_drawable_labels(comparison)
    files, by_score = {KEY_FILE: key.encode()} if key else {}, comparison.by(SCORE)
    for name, draw in drawings.items():
        with _drawn(draw, comparison if name in ("metric", "sweep") else by_score, PAPER) as figure:
            files[f"{name}.pdf"] = _saved(figure, "pdf", metadata={"CreationDate": None})
            figure.set_layout_engine("none")  # it is laid out now
            files[f"{name}.png"] = _saved(figure, "png", dpi=200)
    return files


@contextmanager
def _drawn(draw: Drawing, comparison: Comparison, width: float) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a label in a script that the font lacks
        figure = Figure(figsize=(width, 2.6 + 0.15 * width), layout="constrained")
        draw(figure, comparison)
        yield figure


def _saved(figure: Figure, kind: str, **options: Any) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=kind, **options)
    return content.getvalue()


def scores(figure: Figure, comparison: Comparison) -> None:
    """Draw each bot's mean score or metric, with its interval. Each of several opponents has a panel."""
    _for_each_opponent(figure, comparison, _draw_scores)


def _for_each_opponent(figure: Figure, comparison: Comparison, draw: Callable[[Axes, Comparison], float]) -> None:
    """Make a panel for each opponent. `draw` fills one panel, and returns the height that it needs, in inches."""
    whole = comparison.round_robin or comparison.opponent or len(comparison.opponents) > _MOST_PANELS
    parts = [comparison] if whole else [comparison.against(opponent) for opponent in comparison.opponents]
    across = 2 if len(parts) > 1 and figure.get_figwidth() >= PAPER and draw is not _draw_scores else 1
    down = math.ceil(len(parts) / across)
    panels = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).flat
    for part in parts:
        height = draw(axes := next(panels), part)
        if not whole:
            axes.set_title(f"Against {_wrapped(part.opponents[0], 40)}", loc="left", color=INK, fontsize=10.5)
            axes.tick_params(labelbottom=True)
    for spare in panels:
        spare.remove()
    figure.set_figheight(height if whole else down * (0.3 + (height if draw is _draw_scores else 2.6)))


def _draw_scores(axes: Axes, comparison: Comparison) -> float:
    figure, bots, colours = axes.figure, summary.listed_bots(comparison), colours_of(comparison)
    labels = [_wrapped(bot, 40 if figure.bbox.width / figure.dpi > NARROW + 0.1 else 18) for bot in bots]
    for row, bot in enumerate(bots):
        found = comparison.overall(bot)
        axes.errorbar(found.mean, row, xerr=_errors([found]), fmt="o", color=colours[bot], capsize=3)
    axes.set_yticks(range(len(bots)), labels, color=INK)
    axes.set(ylim=(len(bots) - 0.5, -0.5), xlabel=_mean_of(comparison))
    _style_axes(axes, "x", comparison.metric)
    return 0.9 + len(bots) * (0.3 + 0.16 * max(label.count("\n") for label in labels))


def score_by_trial(figure: Figure, comparison: Comparison) -> None:
    """Draw each bot's score so far after each trial, with a 95% band, as in Figure 10 of Wang et al. (2012).

    Each of several opponents has a panel.
    """
    bots, colours, lines = summary.listed_bots(comparison), colours_of(comparison), list[Any]()

    def draw(axes: Axes, part: Comparison) -> float:
        lines[:] = [_draw_curve(axes, part, bot, colours[bot]) for bot in bots]
        _label_curves(axes, part)
        return figure.get_figheight()

    _for_each_opponent(figure, comparison, draw)
    _add_legend(figure, lines, bots)


def _label_curves(axes: Axes, comparison: Comparison) -> None:
    for stage in comparison.stages[1:]:
        _mark_change(axes, stage.first - 1)
    # The label avoids the word "difference", whose ligature would make the PDF embed its font a second time.
    axes.set(xlim=(0, comparison.trials), xlabel="Trial", ylabel=f"{_scored(comparison, 'Mean score')} so far")
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    _style_axes(axes, "y")


def _mark_change(axes: Axes, trial: float) -> None:
    axes.axvline(trial, color=INK, linewidth=1, linestyle=(0, (4, 3)))


def win_rate(figure: Figure, comparison: Comparison) -> None:
    """Draw each bot's moving win rate, with every stage named. Each opponent that the runs begin with has a panel."""
    colours, panels = colours_of(comparison), _panels_by_opponent(comparison)
    titles = [stages.title_words(comparison, matches[0]) for matches in panels.values()]
    figure.set_figheight(len(panels) * (2.7 + 0.2 * len(titles[0][0])))
    lines = {}
    for axes, (opponent, matches), words in zip(
        figure.subplots(len(panels), squeeze=False).flat, panels.items(), titles, strict=True
    ):
        for match in matches:
            lines[match.bot] = _draw_win_rate(axes, comparison, match, colours[match.bot])
        _name_stages(axes, comparison, words, figure.get_figwidth())
        against = f"\nagainst {_wrapped(opponent, 24)}" if len(panels) > 1 else ""
        axes.set(xlim=(0.5, comparison.trials + 0.5), xlabel="Trial")
        axes.set_ylabel(("Frags in 100 trials" if comparison.free_for_all else "Trials won (%)") + against)
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        _style_axes(axes, "y", "win rate")
        if not comparison.free_for_all:
            axes.set(ylim=(-2, 102), yticks=range(0, 101, 25))
            axes.axhline(50, color=MUTED, linewidth=1, zorder=1)
    _add_legend(figure, list(lines.values()), list(lines))


def _panels_by_opponent(comparison: Comparison) -> dict[str, list[Pairing]]:
    """Group the matches by opponent. Of many opponents, only the first few are kept."""
    panels: dict[str, list[Pairing]] = {}
    for match in comparison.matches:
        panels.setdefault(match.opponent, []).append(match)
    return dict(itertools.islice(panels.items(), _MOST_PANELS))


def _draw_win_rate(axes: Axes, comparison: Comparison, match: Pairing, colour: str) -> Any:
    banded = summary.has_interval(comparison, match.estimate()) and len(comparison.bots) <= MOST_BANDS
    style: Any = {"color": colour, "linestyle": _dashes(comparison.bots.index(match.bot)), "linewidth": 2.2}
    for stage in comparison.stages:
        trials = range(stage.first, stage.last + 1)
        means, lows, highs = zip(*stages.win_rates(comparison, match, stage), strict=True)
        if banded:
            axes.fill_between(trials, lows, highs, color=colour, alpha=0.13, linewidth=0)
        (line,) = axes.plot(trials, means, marker="o" if len(trials) == 1 else "", **style)
    return line


def _name_stages(axes: Axes, comparison: Comparison, titles: list[list[str]], width: float) -> None:
    """Write each stage's title above it, and turn the titles upright if any would not fit."""
    room = [12 * (width - 0.9) * (each.last - each.first + 1) / comparison.trials for each in comparison.stages]
    fit = all(max(map(len, words)) <= characters for words, characters in zip(titles, room, strict=True))
    if not fit:
        axes.figure.set_figheight(axes.figure.get_figheight() + 0.7)  # type: ignore[union-attr]
    for stage, words in zip(comparison.stages, titles, strict=True):
        text = "\n".join(textwrap.shorten(word, 40, placeholder="…") if fit else word[:18] for word in words)
        style: Any = {"ha": "center", "va": "bottom", "color": INK, "fontsize": 9, "rotation": 0 if fit else 90}
        axes.text((stage.first + stage.last) / 2, 1.02, text, transform=axes.get_xaxis_transform(), **style)
        if stage.first > 1:
            _mark_change(axes, stage.first - 0.5)


def _draw_curve(axes: Axes, comparison: Comparison, bot: str, colour: str) -> Any:
    curve, trials = comparison.curve(bot), range(comparison.trials + 1)
    means = [0.0, *(point.mean for point in curve)]
    if summary.has_interval(comparison, curve[0]) and len(comparison.bots) <= MOST_BANDS:
        lows, highs = [0.0, *(point.low for point in curve)], [0.0, *(point.high for point in curve)]
        axes.fill_between(trials, lows, highs, color=colour, alpha=0.13, linewidth=0)
    runs = [run for match, role in comparison.sides(bot) if role == "bot" for run in match.runs]
    if detected := Counter(trial for run in runs for trial in set(run.detected) if trial in trials):
        sizes = [25 + 220 * number / len(runs) for number in detected.values()]
        heights = [means[trial] for trial in detected]
        axes.scatter(list(detected), heights, sizes, color=colour, marker="D", edgecolors="white", zorder=4)
    return axes.plot(trials, means, color=colour, linestyle=_dashes(comparison.bots.index(bot)), linewidth=2.2)[0]


def sweep(figure: Figure, comparison: Comparison) -> None:
    """Draw a panel for each swept key, with the score at each value and a line for each setting of the other keys."""
    keys = list(next(iter(comparison.sweep.values())).keys)
    across = min(len(keys), 2 if figure.get_figwidth() > PAPER else 1)
    down = math.ceil(len(keys) / across)
    lines = {key: _sweep_lines(comparison, key) for key in keys}
    figure.set_figheight(down * (3.1 + 0.22 * max(map(len, lines.values()))))
    panels = figure.subplots(down, across, sharey=True, squeeze=False).flat
    for key in keys:
        _draw_sweep_panel(next(panels), key, lines[key], figure.get_figwidth() / across, comparison)
    for spare in panels:
        spare.remove()


def _sweep_lines(comparison: Comparison, key: str) -> dict[str, dict[str, Estimate]]:
    lines: dict[str, dict[str, Estimate]] = {}
    several = len({point.bot for point in comparison.sweep.values()}) > 1
    for label, point in comparison.sweep.items():
        others = [f"{other}={value}" for other, value in point.keys.items() if other != key]
        name = ",".join([point.bot, *others] if several or not others else others)
        lines.setdefault(name, {})[point.keys[key]] = comparison.overall(label)
    return lines


def _draw_sweep_panel(
    axes: Axes, key: str, lines: dict[str, dict[str, Estimate]], width: float, comparison: Comparison
) -> None:
    """Draw one key's panel, with evenly spaced values. The lines are set a little apart so that intervals show."""
    values = list(next(iter(lines.values())))
    try:
        values, ordered = sorted(values, key=float), True
    except ValueError:
        ordered = False
    handles = []
    for number, line in enumerate(lines.values()):
        found = [line[value] for value in values]
        places = [place + (number - (len(lines) - 1) / 2) * min(0.06, 0.5 / len(lines)) for place in range(len(values))]
        style: Any = {"color": COLOURS[number % len(COLOURS)], "linestyle": _dashes(number) if ordered else "none"}
        means = [each.mean for each in found]
        handles.append(axes.errorbar(places, means, _errors(found), marker="o", capsize=3, **style))
    axes.set_xticks(range(len(values)), [_wrapped(value, max(6, int(9 * width / len(values)))) for value in values])
    axes.set(xlim=(-0.5, len(values) - 0.5), xlabel=key, ylabel=_mean_of(comparison))
    names = [_wrapped(name, int(9 * width)) for name in lines]
    axes.legend(handles, names, loc="lower left", bbox_to_anchor=(0, 1), frameon=False, borderaxespad=0)
    _style_axes(axes, "y", comparison.metric)


def _mean_of(comparison: Comparison) -> str:
    if comparison.metric:
        return f"Mean {comparison.metric}"
    return f"{_scored(comparison, 'Mean score')} in {comparison.trials} trials"


def _scored(comparison: Comparison, usual: str) -> str:
    return "Mean frags" if comparison.free_for_all else usual


def _errors(estimates: list[Estimate]) -> list[list[float]]:
    reaches = [[each.mean - each.low for each in estimates], [each.high - each.mean for each in estimates]]
    return [[max(0, reach) if math.isfinite(reach) else 0 for reach in side] for side in reaches]


def _dashes(number: int) -> str:
    """Return the style of a line, which tells the lines apart once the colours repeat."""
    return _DASHES[number // len(COLOURS) % len(_DASHES)]


def _wrapped(label: str, width: int) -> str:
    """Break a label into lines, after its commas where possible."""
    return textwrap.fill(label.replace(",", ", "), width) if len(label) > width else label


def _add_legend(figure: Figure, handles: list[Any], labels: list[str]) -> None:
    """Add a legend under the plot, and make the figure taller so that the plot keeps its height."""
    characters = int(11 * figure.get_figwidth())
    names = [_wrapped(label, characters - 8) for label in labels]
    across = max(1, min(len(names), characters // (max(map(len, labels)) + 8)))
    lines = sum(name.count("\n") + 1 for name in names)
    figure.set_figheight(figure.get_figheight() + 0.23 * math.ceil(lines / across))
    figure.legend(handles, names, loc="outside lower center", ncols=across, frameon=False)


def _style_axes(axes: Axes, scored: Any, metric: str | None = None) -> None:
    """Style the axes. `scored` is the axis that shows the values, which get signs and a zero line unless a `metric`."""
    if not metric:
        axis = axes.xaxis if scored == "x" else axes.yaxis
        (axes.axvline if scored == "x" else axes.axhline)(0, color=MUTED, linewidth=1, zorder=1)
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:+g}" if value else "0"))
    axes.grid(axis=scored, color=GRID)
    axes.set_axisbelow(True)
    axes.tick_params(length=0, pad=6)
    axes.spines[:].set_visible(False)
