"""This script runs the studies of play. Each saves its tables in docs/results/, and the manual is updated from them.

    python -m scripts.studies.experiment [STUDY...] [--floors FILE.navmesh...] [--seed N] [--jobs N] [--out DIR]

The runs are kept under DIR with their reports. An interrupted study resumes, and studies share runs, for as long as
the code that decides outcomes stays the same. --trial-run plays tiny sizes and writes only in DIR/trial-run.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena import draw_world
from mapdata.catalogue import WEAPONS
from membot.comparison.analysis.findings import Sample
from membot.comparison.analysis.pairing import Pairing
from membot.comparison.analysis.results import Comparison
from membot.comparison.report.worlds import best_weapon
from membot.errors import UsageError
from scripts.studies.common import SEED, table
from scripts.studies.lab import Lab, heading, unfinished
from scripts.tools.save_result import save
from scripts.tools.write_results import SAVED

FIRST, SECOND, LAST = (1, 25), (26, 50), (76, 100)
LEAGUE = ["advancebot", "collector", "veteran", "marksman"]
NO_LEARNING = f"{Path(__file__).with_name('no_learning.py')}:NoLearning,label=membot++ that learns nothing"
FLAGS: dict[str, Any] = {"game": "capture-the-flag", "team_size": 3, "map": ["CTF-Crossing"]}
CLOSE_BOTS = [(["collector", "rlbot++"], "advancebot"), (["rlbot", "randombot"], "collector")]
_POWER = (1.96 + 0.84) ** 2  # for a two-sided test at 5%, with a power of 80%


def _learners(lab: Lab) -> Comparison:
    return lab.compare("learners", ["rlbot++", "membot"], 48, 100)


def _claims(lab: Lab, rlbot: Pairing, rlbot_plus: Pairing, learner: Pairing) -> str:
    """Return a table that judges the paper's claims. A difference is taken over the runs that both matches have."""

    def judged(claim: str, sample: Sample, bar: float = 0) -> list[object]:
        found = sample.estimate()
        return [claim, found, "holds" if found.low > bar else "fails" if found.high < bar else "undecided"]

    of = lab.sample
    rows = [
        judged("RLBot improves: trials 76-100 less 1-25", of(rlbot, LAST) - of(rlbot, FIRST)),
        judged("RLBot comes to beat AdvanceBot: trials 76-100", of(rlbot, LAST)),
        judged("MemBot beats RLBot: trials 1-25", of(learner, FIRST) - of(rlbot, FIRST)),
        judged("MemBot beats RLBot: trials 76-100", of(learner, LAST) - of(rlbot, LAST)),
        judged("MemBot reaches RLBot++, to within 2: trials 76-100", of(learner, LAST) - of(rlbot_plus, LAST), -2),
    ]
    return table(["The paper's claim", "Measured", "Verdict"], rows)


def scripts(lab: Lab) -> Iterator[str]:
    matches = lab.compare("scripts-advancebot", LEAGUE, 32, 25).matches
    for script in LEAGUE[1:]:
        matches += lab.compare(f"scripts-{script}", [script], 32, 25, against=script).matches
    yield lab.scores(matches, FIRST)


def worlds(lab: Lab) -> Iterator[str]:
    """Find the best weapon in each of twenty worlds, and play each script against itself in them."""
    matches = [lab.compare(f"worlds-{each}", [each], 40, 25, against=each, world="A").matches[0] for each in LEAGUE]
    factors = [draw_world("A", run.seed).damage for run in matches[0].runs[::2]]
    best = Counter(best_weapon({key: each[key] for key in WEAPONS if not WEAPONS[key].melee}) for each in factors)
    yield table(["Best weapon", "Worlds"], ([WEAPONS[key].label, times] for key, times in best.most_common()))
    rows = []
    for match in matches:
        sample = lab.sample(match, FIRST)
        by_side = replace(sample, scores=sample.scores * [1 - 2 * run.side for run in match.runs])
        rows.append([f"`{match.bot}`", sample.estimate(), by_side.estimate(), len(match.runs), unfinished([match])])
    yield table(["Script", "Against itself", "For the side that joins first", "Runs", "Unfinished"], rows)


def league(lab: Lab) -> Iterator[str]:
    yield lab.scores([lab.league_match(opponent) for opponent in LEAGUE], FIRST, LAST)


def league_in_worlds(lab: Lab) -> Iterator[str]:
    yield lab.scores([lab.league_match(opponent, "A") for opponent in LEAGUE], FIRST, LAST)


def learners(lab: Lab) -> Iterator[str]:
    yield lab.scores(_learners(lab).matches + lab.compare("no-learning", [NO_LEARNING], 48, 25).matches, FIRST, LAST)


def learners_in_worlds(lab: Lab) -> Iterator[str]:
    comparison = lab.compare("learners-worlds", ["rlbot++", "membot"], 144, 100, world="A")
    yield lab.scores(comparison.matches, FIRST, LAST)
    first, last = (
        lab.sample(comparison["membot"], each) - lab.sample(comparison["rlbot++"], each) for each in (FIRST, LAST)
    )
    yield f"`membot` less `rlbot++`: {first.estimate()} in trials 1-25, and {last.estimate()} in trials 76-100."


def metric(lab: Lab) -> Iterator[str]:
    """Estimate how many runs of 25 trials the score and the share of damage need to tell two close bots apart.

    The number is that which gives a verdict in four comparisons of five. It follows from the mean and the spread of the
    paired difference, by the normal formula, so it is itself an estimate.
    """
    rows = []
    for number, (bots, opponent) in enumerate(CLOSE_BOTS):
        first, second = lab.compare(f"metric-{number}", bots, 96, 25, against=opponent).matches
        gaps = first.sample() - second.sample(), first.metric("damage_share") - second.metric("damage_share")
        pairs = [gap.scores.reshape(-1, 2).mean(axis=1) for gap in gaps]
        needed = [2 * _POWER * each.var() / max(each.mean() ** 2, 1e-12) for each in pairs]
        share = gaps[1].estimate()
        shown = [gaps[0].estimate(), f"{share.mean:+.3f} [{share.low:+.3f}, {share.high:+.3f}]"]
        rows.append([f"`{bots[0]}` less `{bots[1]}`", f"`{opponent}`", *shown, *(f"{each:.0f}" for each in needed)])
    yield table(["Bots", "Against", "Score", "Share of damage", "Runs needed by score", "By share"], rows)


def floors(lab: Lab) -> Iterator[str]:
    (match,) = lab.compare("floors", ["membot++"], 48, 100, map=lab.floors).matches
    yield lab.scores([match], FIRST, LAST)
    by_floor = {run.map: match.on_map(run.map) for run in match.runs}
    rows = (
        [name, *(lab.sample(part, each).estimate() for each in (FIRST, LAST)), len(part.runs)]
        for name, part in by_floor.items()
    )
    yield table(["Floor", heading(FIRST), heading(LAST), "Runs"], rows)


def others(lab: Lab) -> Iterator[str]:
    comparison, learning = lab.compare("others", ["randombot", "rlbot"], 24, 100), _learners(lab)
    yield lab.scores(comparison.matches + lab.compare("darwinbot", ["darwinbot"], 12, 100).matches, FIRST, LAST)
    yield _claims(lab, comparison["rlbot"], learning["rlbot++"], learning["membot"])


def paper(lab: Lab) -> Iterator[str]:
    matches = lab.compare("paper", [f"{bot},preset=paper" for bot in ("rlbot", "rlbot++", "membot")], 24, 100).matches
    yield lab.scores(matches, FIRST, LAST)
    yield _claims(lab, *matches)


def teams(lab: Lab) -> Iterator[str]:
    against = ["randombot", "veteran"]
    frags = {"game": "team-deathmatch", "team_size": 3}
    yield "Team deathmatch:"
    matches = lab.compare("teams-frags", ["veteran"], 24, 25, against=against, **frags).matches
    for script in LEAGUE[:2]:
        matches += lab.compare(f"teams-{script}", [script], 24, 25, against=script, **frags).matches
    matches += lab.compare("teams-marksman", ["marksman"], 24, 25, against="veteran", **frags).matches
    yield lab.scores(matches, FIRST)
    yield "Capture the flag:"
    matches = lab.compare("teams-flags", ["veteran"], 24, 5, against=[*against, "marksman"], **FLAGS).matches
    yield lab.scores(matches, (1, 5))


def roles(lab: Lab) -> Iterator[str]:
    """Play three membot++ against three veterans at capture the flag, with learned roles and with scripted ones."""
    bots, last = ["membot++", "membot++,roles=script"], (9, 16)
    learned, scripted = lab.compare("roles", bots, 24, 16, against="veteran", **FLAGS).matches
    yield lab.scores([learned, scripted], (1, 8), last)
    gain = lab.sample(learned, last) - lab.sample(scripted, last)
    yield f"The gain by learning the roles is {gain.estimate()} in trials 9-16."


def collector(lab: Lab) -> Iterator[str]:
    yield lab.scores(lab.compare("collector", ["rlbot++", "membot"], 48, 100, against="collector").matches, FIRST, LAST)


STUDIES: dict[str, Callable[[Lab], Iterator[str]]] = {
    study.__name__: study
    for study in (
        scripts,
        worlds,
        league,
        league_in_worlds,
        learners,
        learners_in_worlds,
        metric,
        collector,
        floors,
        others,
        paper,
        teams,
        roles,
    )
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=f"{', '.join(STUDIES)} (default: all)")
    parser.add_argument("--floors", nargs="+", default=[], help=".navmesh files, for the study `floors`")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, default=Path("results-experiment"))
    parser.add_argument("--overwrite", action="store_true", help="play again the runs that these studies need")
    parser.add_argument("--trial-run", action="store_true")
    args = parser.parse_args(arguments)
    names = args.studies or list(STUDIES)
    if unknown := set(names) - set(STUDIES):
        parser.error(f"there is no study named {min(unknown)}")
    if "floors" in names and not args.floors:
        parser.error("the study `floors` needs --floors; give it, or name the other studies")
    out = args.out / "trial-run" if args.trial_run else args.out
    lab = Lab(out, args.seed, args.jobs, args.floors, args.trial_run, args.overwrite)
    for name in names:
        try:
            output = "\n\n".join([*STUDIES[name](lab), f"Seed {args.seed}."])
        except UsageError as error:
            parser.exit(2, f"{error}\n")
        print(f"## {name}\n\n{output}\n", flush=True)
        given = ["--floors", *(Path(file).name for file in args.floors)] if name == "floors" else []
        given += ["--seed", str(args.seed)] if args.seed != SEED else []
        save(name, ["scripts.studies.experiment", name, *given], output, out if args.trial_run else SAVED)


if __name__ == "__main__":
    main()
