"""The paper's Figure 10, score difference by trial, as SVG."""

import io
from collections import Counter
from collections.abc import Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from membot.comparison.analysis.results import Pairing

INK, MUTED, GRID = "#1b2230", "#667085", "#e6e9ef"
_STYLE: dict[str, object] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "membot",  # the same results give the same file
    "font.size": 10.5,
    "axes.labelcolor": MUTED,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}


def score_by_trial(matches: Sequence[Pairing], colours: Sequence[str], change_trials: Sequence[int]) -> str:
    """A line and a 95% band for each match. It holds no user's text; the page supplies the legend."""
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(10, 4.1), layout="constrained")
        axes = figure.subplots()
        for match, colour in zip(matches, colours, strict=True):
            _draw_match(axes, match, colour)
        for number, trial in enumerate(change_trials, start=1):
            axes.axvline(trial - 1, color=INK, linewidth=1, linestyle=(0, (4, 3)))
            axes.text(trial - 1, 1.01, f"change {number}", transform=axes.get_xaxis_transform(), ha="center", color=INK)
        axes.axhline(0, color=MUTED, linewidth=1, zorder=1)
        axes.set(xlim=(0, matches[0].trials), xlabel="Trial", ylabel="Score difference")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:+g}" if value else "0"))
        axes.grid(axis="y", color=GRID)
        axes.set_axisbelow(True)
        axes.tick_params(length=0, pad=6)
        axes.spines[:].set_visible(False)
        svg = io.StringIO()
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(svg, format="svg", transparent=True, metadata=no_metadata)
    return svg.getvalue()[svg.getvalue().index("<svg") :]


def _draw_match(axes: Axes, match: Pairing, colour: str) -> None:
    curve = match.curve()
    trials = range(match.trials + 1)
    means = [0.0, *(point.mean for point in curve)]
    if curve[0].pairs > 1:
        lows, highs = [0.0, *(point.low for point in curve)], [0.0, *(point.high for point in curve)]
        axes.fill_between(trials, lows, highs, color=colour, alpha=0.13, linewidth=0)
    axes.plot(trials, means, color=colour, linewidth=2.2, solid_capstyle="round", zorder=3)
    detected = Counter(trial for run in match.runs for trial in set(run.detected) if trial in trials)
    if detected:
        sizes = [25 + 220 * runs / len(match.runs) for runs in detected.values()]
        heights = [means[trial] for trial in detected]
        axes.scatter(list(detected), heights, sizes, color=colour, marker="D", edgecolors="white", zorder=4)
