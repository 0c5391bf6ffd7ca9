"""This study plays membot++ with and without contexts against marksman, as the worlds go A, B, A, B.

    python -m scripts.studies.contexts [--runs 144]

Scores are those of the first ten trials of a stage, scaled to 25 trials. False alarms are counted in the league's match
against marksman, in which the world never changes.
"""

import statistics

from bot.knowledge import read_knowledge
from membot.comparison.analysis.findings import Sample
from membot.comparison.analysis.pairing import Pairing
from membot.comparison.analysis.statistics import Estimate
from scripts.studies.common import table
from scripts.studies.lab import SHRINK, Lab, lab_of, parser_of_lab

BOTS = {"With contexts": "membot++", "Without": "membot++,without=contexts"}
STAGE, OPENING = 25, 10  # trials
STARTS = {STAGE + 1: "B", 2 * STAGE + 1: "A", 3 * STAGE + 1: "B"}


def openings(lab: Lab, match: Pairing, starts: list[int]) -> Sample:
    """Return each run's mean score in the opening trials of the stages with these starts."""
    return Sample.mean([lab.sample(match, (start, start + OPENING - 1)) for start in starts])


def scaled(sample: Sample) -> Estimate:
    factor = STAGE / OPENING
    return Sample(factor * sample.scores, factor * sample.unplayed, sample.unfair, factor * sample.limit).estimate()


def delays(match: Pairing, start: int) -> list[int]:
    """Return, for each run that noticed the change at `start` within ten trials, the trials that this took."""
    found = ([change.trial - start + 1 for change in read_knowledge(run.knowledge).changes] for run in match.runs)
    return [delay for each in found for delay in [delay for delay in each if 0 < delay <= OPENING][:1]]


def main(arguments: list[str] | None = None) -> None:
    options = parser_of_lab(__doc__, runs=144).parse_args(arguments)
    lab, bots = lab_of(options), list(BOTS.values())
    schedule = {start // SHRINK + 1 if lab.trial_run else start: {"world": world} for start, world in STARTS.items()}
    played = lab.compare(
        "contexts", bots, options.runs, 3 * STAGE + OPENING, against="marksman", world="A", schedule=schedule
    )
    meetings = [openings(lab, played[bot], [1, STAGE + 1]) for bot in bots]
    returns = [openings(lab, played[bot], [2 * STAGE + 1, 3 * STAGE + 1]) for bot in bots]
    gains = [back - first for first, back in zip(meetings, returns, strict=True)]
    columns = {"A first meeting": meetings, "A return": returns, "The gain": gains}
    rows = [[name, *map(scaled, [*pair, pair[0] - pair[1]])] for name, pair in columns.items()]
    print(table(["The first ten trials after", *BOTS, "Difference"], rows), end="\n\n")
    for start, world in STARTS.items():
        noticed = delays(played[bots[0]], start)
        after = f", after {statistics.median(noticed):g} trials (median)" if noticed else ""
        print(f"The change to {world} at trial {start} was noticed within ten trials in {len(noticed)} runs{after}.")
    steady = lab.league_match("marksman")
    alarms = sum(len(read_knowledge(run.knowledge).changes) for run in steady.runs)
    print(f"With no change there were {alarms} alarms in {len(steady.runs) * steady.trials:,} trials.")
    print(f"{options.runs} runs each. Seed {options.seed}.")


if __name__ == "__main__":
    main()
