"""This module lays out a comparison as `membot compare` prints it."""

from membot.comparison.analysis.findings import Finding
from membot.comparison.analysis.pairing import Pairing
from membot.comparison.analysis.results import Comparison
from membot.comparison.report import fairness, metric, stages, summary
from membot.text import columns, printable

_WIDEST_TABLE = 120
_MOST_STAGE_TABLES = 6  # the report has them all


def as_text(comparison: Comparison) -> str:
    """Return a comparison's tables and verdicts as plain text."""
    size = summary.size(comparison) + summary.game(comparison) + summary.in_worlds(comparison)
    blocks = _metric_blocks(comparison, size) if comparison.metric else _score_blocks(comparison, size)
    if conditions := fairness.condition_rows(comparison):
        blocks.append(_table(fairness.HEADER, conditions))
    closing = [
        *(metric.sentences(comparison) if comparison.metric else summary.verdict_sentences(comparison)),
        metric.method(comparison) if comparison.metric else "",
        summary.caution(comparison),
        summary.shared_runs_sentence(comparison),
        summary.unfinished_sentence(comparison),
        summary.ranking_rule(comparison),
        *fairness.unfair_sentences(comparison),
        *comparison.notes,
        summary.SOURCES[comparison.server],
    ]
    return "\n\n".join([*blocks, "\n".join(printable(line) for line in closing if line)])


def _metric_blocks(comparison: Comparison, size: str) -> list[str]:
    blocks = [printable(f"Mean {comparison.metric} over {size}:")]
    blocks.append(_table(["bot", *metric.HEADER], metric.mean_rows(comparison)))
    if claims := [row for row, _ in metric.claim_rows(comparison)]:
        blocks.append(_table(["difference", *metric.HEADER, "verdict"], claims))
    return blocks


def _score_blocks(comparison: Comparison, size: str) -> list[str]:
    if comparison.free_for_all:
        blocks = [f"Frags over {size}:", _scores(comparison)]
    elif comparison.opponent:
        against = summary.opponent_name(comparison, comparison.opponent)
        blocks = [f"Score against {printable(against)} over {size}:", _scores(comparison)]
    else:
        blocks = [f"Mean score of the row against the column over {size}:", _cross_table(comparison)]
    if comparison.round_robin:
        blocks.append(_ratings(comparison))
    if differences := summary.listed_differences(comparison):
        blocks += _differences(differences, summary.leader_of_many(comparison))
    if len(comparison.stages) > 1 and len(comparison.matches) <= _MOST_STAGE_TABLES:
        blocks += [_stages(comparison, match) for match in comparison.matches]
    return blocks


def _figures(finding: Finding) -> list[str]:
    return [f"{finding.estimate.mean:+z.1f}", summary.interval(finding.estimate)]


def _scores(comparison: Comparison) -> str:
    rows = [
        [found.bot, *_figures(found), summary.RESULT_WORDS[found.verdict], summary.forfeit_note(comparison, found.bot)]
        for found in summary.listed_findings(comparison)
    ]
    return _table(["bot", "mean", "95% interval", "verdict", ""], rows)


def _differences(differences: list[Finding], leader: str | None) -> list[str]:
    names = [found.other if leader else f"{found.bot} - {found.other}" for found in differences]
    rows = [[name, *_figures(found), found.verdict] for name, found in zip(names, differences, strict=True)]
    table = _table(["bot" if leader else "difference", "mean", "95% interval", "verdict"], rows)
    return [f"The lead of {printable(leader)} over each of the others:", table] if leader else [table]


def _stages(comparison: Comparison, match: Pairing) -> str:
    rows = [
        [
            f"{view.stage.first}-{view.stage.last} {view.title}",
            *map(str, (view.opening_score(), view.gain_on_return() or "", view.score())),
        ]
        for view in stages.views_of(comparison, match)
    ]
    name = match.bot if comparison.opponent else f"{match.bot} against {match.opponent}"
    return _table([name, f"first {stages.OPENING_TRIALS} trials", "gain on return", "whole stage"], rows)


def _cross_table(comparison: Comparison) -> str:
    """Return the table of bots by opponents. A round robin that is too wide has only means, under numbered columns."""
    table, bots = summary.cross_table(comparison), summary.listed_bots(comparison)
    others = bots if comparison.round_robin else comparison.opponents
    cells = {bot: [table[bot, other].estimate if (bot, other) in table else None for other in others] for bot in bots}
    rows = [[bot, *(str(cell or "-") for cell in cells[bot])] for bot in bots]
    if not comparison.round_robin:
        rows = [[*row, str(comparison.overall(row[0])), summary.forfeit_note(comparison, row[0])] for row in rows]
        return _table(["", *others, "all", ""], rows)
    text = _table(["", *others], rows)
    if len(text.partition("\n")[0]) <= _WIDEST_TABLE:
        return text
    numbers = [str(number) for number in range(1, len(bots) + 1)]
    rows = [
        [f"{number} {bot}", *(f"{cell.mean:+z.1f}" if cell else "-" for cell in cells[bot])]
        for number, bot in zip(numbers, bots, strict=True)
    ]
    return _table(["", *numbers], rows)


def _ratings(comparison: Comparison) -> str:
    rows = []
    for bot in summary.listed_bots(comparison):
        found = comparison.ratings[bot]
        span = "{:+.0f} to {:+.0f}".format(*found.ci95) if found.ci95 else "too few runs"
        rows.append([bot, f"{found.rating:+.0f}", span, summary.forfeit_note(comparison, bot)])
    return _table(["bot", "rating", "95% interval", ""], rows)


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(columns([header, *rows], "<" + ">" * (len(header) - 1)))
