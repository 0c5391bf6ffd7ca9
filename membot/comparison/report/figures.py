"""The figures, as SVG for the page and as PDF and PNG for a paper."""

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

from membot.comparison.analysis.results import Comparison
from membot.comparison.analysis.statistics import Estimate
from membot.comparison.report import summary
from membot.comparison.report.periods import periods_of

COLOURS = ("#2563eb", "#e8790c", "#0a9467", "#b33fc2", "#d6344c", "#0c9bbd", "#8a6d1d", "#566074")
INK, MUTED, GRID = "#1b2230", "#667085", "#e6e9ef"
WIDE, PAPER, NARROW = 10.0, 7.0, 3.9  # widths in inches: on a screen, in a file, and on a phone
_DASHES = ("solid", "dashed", "dotted")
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
    return dict(zip(comparison.bots, itertools.cycle(COLOURS)))


def as_svg(draw: Drawing, comparison: Comparison, width: float) -> str:
    with _drawn(draw, comparison, width) as figure:
        svg = _saved(figure, "svg", transparent=True, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return svg[svg.index(b"<svg") :].decode()


def figure_files(comparison: Comparison) -> dict[str, bytes]:
    """Every figure in both formats, by file name."""
    drawings: dict[str, Drawing] = {"scores": scores, "score-by-trial": score_by_trial}
    if comparison.sweep:
        drawings["sweep"] = sweep
    files = {}
    for name, draw in drawings.items():
        with _drawn(draw, comparison, PAPER) as figure:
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
    """Each bot's mean score with its interval."""
    axes, bots, colours = figure.subplots(), summary.listed_bots(comparison), colours_of(comparison)
    labels = [_wrapped(bot, 40) for bot in bots]
    figure.set_figheight(0.9 + len(bots) * (0.3 + 0.16 * max(label.count("\n") for label in labels)))
    for row, bot in enumerate(bots):
        found = comparison.overall(bot)
        axes.errorbar(found.mean, row, xerr=_errors([found]), fmt="o", color=colours[bot], capsize=3)
    axes.axvline(0, color=MUTED, linewidth=1, zorder=1)
    axes.set_yticks(range(len(bots)), labels, color=INK)
    axes.set(ylim=(len(bots) - 0.5, -0.5), xlabel=f"{_scored(comparison, 'Mean score')} in {comparison.trials} trials")
    _tidy(axes, "x")


def score_by_trial(figure: Figure, comparison: Comparison) -> None:
    """The paper's Figure 10: a line and a 95% band for each bot."""
    axes, bots, colours = figure.subplots(), summary.listed_bots(comparison), colours_of(comparison)
    lines = [_draw_curve(axes, comparison, bot, colours[bot]) for bot in bots]
    for period in periods_of(comparison)[1:]:
        axes.axvline(period.first - 1, color=INK, linewidth=1, linestyle=(0, (4, 3)))
        above = axes.get_xaxis_transform()
        axes.text(period.first - 1, 1.01, f"change {period.change}", transform=above, ha="center", color=INK)
    axes.axhline(0, color=MUTED, linewidth=1, zorder=1)
    axes.set(xlim=(0, comparison.trials), xlabel="Trial", ylabel=_scored(comparison, "Score difference"))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    _tidy(axes, "y")
    _add_legend(figure, lines, bots)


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
    """A panel for each key: the score at each of its values, with a line for each setting of the others."""
    keys = list(next(iter(comparison.sweep.values())).keys)
    across = min(len(keys), 2 if figure.get_figwidth() > PAPER else 1)
    down = math.ceil(len(keys) / across)
    lines = {key: _sweep_lines(comparison, key) for key in keys}
    figure.set_figheight(down * (3.1 + 0.22 * max(map(len, lines.values()))))
    panels = figure.subplots(down, across, sharey=True, squeeze=False).flat
    for key in keys:
        _draw_sweep_panel(next(panels), key, lines[key], figure.get_figwidth() / across)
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


def _draw_sweep_panel(axes: Axes, key: str, lines: dict[str, dict[str, Estimate]], width: float) -> None:
    """Values are evenly spaced, numbers in their order, and lines are set a little apart so that intervals show."""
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
    axes.axhline(0, color=MUTED, linewidth=1, zorder=1)
    axes.set_xticks(range(len(values)), [_wrapped(value, max(6, int(9 * width / len(values)))) for value in values])
    axes.set(xlim=(-0.5, len(values) - 0.5), xlabel=key, ylabel="Mean score")
    names = [_wrapped(name, int(9 * width)) for name in lines]
    axes.legend(handles, names, loc="lower left", bbox_to_anchor=(0, 1), frameon=False, borderaxespad=0)
    _tidy(axes, "y")


def _scored(comparison: Comparison, usual: str) -> str:
    return "Mean frags" if comparison.free_for_all else usual


def _errors(estimates: list[Estimate]) -> list[list[float]]:
    return [[max(0, each.mean - each.low) for each in estimates], [max(0, each.high - each.mean) for each in estimates]]


def _dashes(number: int) -> str:
    """Tells lines apart once the colours repeat."""
    return _DASHES[number // len(COLOURS) % len(_DASHES)]


def _wrapped(label: str, width: int) -> str:
    """On lines that break after commas where they can."""
    return textwrap.fill(label.replace(",", ", "), width) if len(label) > width else label


def _add_legend(figure: Figure, handles: list[Any], labels: list[str]) -> None:
    """Under the plot, which keeps its height."""
    characters = int(11 * figure.get_figwidth())
    names = [_wrapped(label, characters - 8) for label in labels]
    across = max(1, min(len(names), characters // (max(map(len, labels)) + 8)))
    lines = sum(name.count("\n") + 1 for name in names)
    figure.set_figheight(figure.get_figheight() + 0.23 * math.ceil(lines / across))
    figure.legend(handles, names, loc="outside lower center", ncols=across, frameon=False)


def _tidy(axes: Axes, scored: Any) -> None:
    """`scored` names the axis that shows scores."""
    axis = axes.xaxis if scored == "x" else axes.yaxis
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:+g}" if value else "0"))
    axes.grid(axis=scored, color=GRID)
    axes.set_axisbelow(True)
    axes.tick_params(length=0, pad=6)
    axes.spines[:].set_visible(False)
