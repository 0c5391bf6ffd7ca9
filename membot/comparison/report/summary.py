"""A comparison in words and tables, for the terminal and the report alike."""

import csv
import io
from collections import Counter

from membot.comparison.analysis.results import Comparison, Finding
from membot.comparison.analysis.statistics import ERROR_RATE, MIN_PAIRS, Estimate
from membot.text import columns, counted, join_words

SOURCES = {
    "arena": "Played in MemBot's stand-in arena, not in Unreal Tournament 2004 itself.",
    "game": "Played on an Unreal Tournament 2004 server.",
}
RESULT_WORDS = {"better": "wins", "worse": "loses", "undecided": "undecided"}


def interval(found: Estimate) -> str:
    return f"{found.low:+z.1f} to {found.high:+z.1f}"


def verdict_sentences(comparison: Comparison) -> list[str]:
    """The verdict on every match, wins first, and then the differences between bots that are decided."""
    if comparison.round_robin:
        return _round_robin_sentences(comparison)
    opponent = comparison.matches[0].opponent
    ranked = sorted(comparison.findings, key=lambda finding: -finding.estimate.mean)
    better, worse, undecided = (
        [finding.bot for finding in ranked if finding.verdict == verdict] for verdict in RESULT_WORDS
    )
    sentences = []
    if better:
        sentences.append(f"{join_words(better)} {'beat' if len(better) > 1 else 'beats'} {opponent}.")
    if worse:
        sentences.append(f"{join_words(worse)} {'lose' if len(worse) > 1 else 'loses'} to {opponent}.")
    if undecided:
        sentences.append(f"It is undecided whether {join_words(undecided, 'or')} is better or worse than {opponent}.")
    decided = [found for found in comparison.differences if found.verdict == "better"]
    for bot in (finding.bot for finding in ranked):
        if outdone := [found.other for found in decided if found.bot == bot]:
            sentences.append(f"{bot} does better than {join_words(outdone)}.")
    return sentences


def _round_robin_sentences(comparison: Comparison) -> list[str]:
    beaten: dict[str, list[str]] = {bot: [] for bot in comparison.ratings}
    undecided = []
    for finding in comparison.findings:
        if finding.verdict == "undecided":
            undecided.append(f"{finding.bot} against {finding.other}")
        elif finding.verdict == "better":
            beaten[finding.bot].append(finding.other)
        else:
            beaten[finding.other].append(finding.bot)
    sentences = [f"{bot} beats {join_words(losers)}." for bot, losers in beaten.items() if losers]
    if not sentences:
        return ["Every pairing is undecided."]
    if undecided:
        which = join_words(undecided) if len(undecided) <= 3 else counted(len(undecided), "pairing")
        sentences.append(f"{which} {'are' if len(undecided) > 1 else 'is'} undecided.")
    return sentences


def caution(comparison: Comparison) -> str:
    """Why a verdict is undecided, where the figures alone would not say."""
    judged = comparison.findings + comparison.differences
    if judged[0].estimate.pairs < MIN_PAIRS:
        return f"A verdict needs more runs than this: give --runs {2 * MIN_PAIRS} or more."
    if any(found.verdict == "undecided" and found.estimate.p_value < ERROR_RATE for found in judged):
        return f"Verdicts allow for making {len(judged)} tests, so an interval can leave out zero and not decide."
    return ""


def unfinished_sentence(comparison: Comparison) -> str:
    statuses = Counter(run.status for _, _, run in comparison.unfinished)
    if not statuses:
        return ""
    total = counted(sum(len(match.runs) for match in comparison.matches), "run")
    return (
        f"Of {total}, {join_words([f'{number} {status}' for status, number in statuses.items()])}. "
        "Such a run scores the trials that it played. Verdicts count its other trials against the leader."
    )


def cross_table(comparison: Comparison) -> dict[tuple[str, str], Finding]:
    """Each match of a round robin, seen from both sides."""
    table = {}
    for finding in comparison.findings:
        found = finding.estimate
        mirrored = Estimate(0 - found.mean, 0 - found.high, 0 - found.low, found.p_value, found.pairs)
        verdict = finding.verdict
        if verdict != "undecided":
            verdict = "worse" if verdict == "better" else "better"
        table[finding.bot, finding.other] = finding
        table[finding.other, finding.bot] = Finding(finding.other, finding.bot, mirrored, verdict)
    return table


def as_text(comparison: Comparison) -> str:
    """What `membot compare` prints."""
    size = f"{counted(len(comparison.matches[0].runs), 'run')} of {counted(comparison.trials, 'trial')}"
    if comparison.round_robin:
        blocks = [f"Mean score of the row against the column, with its 95% interval, over {size}:"]
        blocks += _round_robin_tables(comparison)
    else:
        rows = [_row(finding.bot, finding, RESULT_WORDS[finding.verdict]) for finding in comparison.findings]
        blocks = [f"Score against {comparison.matches[0].opponent} over {size}:"]
        blocks.append(_table(["bot", "mean", "95% interval", "verdict"], rows))
    if comparison.differences:
        rows = [_row(f"{found.bot} - {found.other}", found, found.verdict) for found in comparison.differences]
        blocks.append(_table(["difference", "mean", "95% interval", "verdict"], rows))
    closing = [*verdict_sentences(comparison), caution(comparison), unfinished_sentence(comparison)]
    closing.append(SOURCES[comparison.server])
    return "\n\n".join([*blocks, "\n".join(filter(None, closing))])


def _row(name: str, finding: Finding, verdict: str) -> list[str]:
    return [name, f"{finding.estimate.mean:+z.1f}", interval(finding.estimate), verdict]


def _round_robin_tables(comparison: Comparison) -> list[str]:
    table, bots = cross_table(comparison), list(comparison.ratings)
    cross = [[bot, *("-" if bot == other else str(table[bot, other].estimate) for other in bots)] for bot in bots]
    ratings = [
        [bot, f"{rating.rating:+.0f}", "{:+.0f} to {:+.0f}".format(*rating.ci95) if rating.ci95 else "too few runs"]
        for bot, rating in comparison.ratings.items()
    ]
    return [_table(["", *bots], cross), _table(["bot", "rating", "95% interval"], ratings)]


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(columns([header, *rows], "<" + ">" * (len(header) - 1)))


def trials_csv(comparison: Comparison) -> str:
    """A row for each trial. An unfinished run adds a last row with no outcome, so that no run is missing."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["bot", "opponent", "run", "pair", "side", "seed", "map", "status", *_TRIAL_COLUMNS])
    for match in comparison.matches:
        for index, run in enumerate(match.runs):
            names = _cell(match.bot), _cell(match.opponent)
            head = [*names, index + 1, index // 2 + 1, run.side, run.seed, _cell(run.map), run.status]
            score = 0
            for trial, (outcome, end) in enumerate(zip(run.outcomes, run.trial_ends, strict=True), start=1):
                score += outcome
                writer.writerow([*head, trial, outcome, score, end])
            if run.status != "finished":
                writer.writerow([*head, len(run.outcomes) + 1, "", score, run.game_seconds])
    return text.getvalue()


_TRIAL_COLUMNS = ["trial", "outcome", "score", "game_seconds"]


def _cell(text: str) -> str:
    """Spreadsheets run a cell that starts like a formula; a leading apostrophe keeps it text."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
