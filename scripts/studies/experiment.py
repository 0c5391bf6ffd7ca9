"""The paper's experiment with real statistics, and the studies that go past it. Prints the tables of docs/results.md.

    python -m scripts.studies.experiment [STUDY...] [--floors FILE.navmesh...] [--out DIR] [--jobs N]

Each comparison is saved under DIR with its report, and an interrupted one resumes.
"""

import argparse
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import membot
from bot.settings import PARTS
from membot.comparison.analysis.pairing import Pairing
from membot.comparison.analysis.results import Comparison
from membot.comparison.analysis.statistics import Estimate

FIRST, SECOND, LAST = (1, 25), (26, 50), (76, 100)
PAPER_BOTS = ["randombot", "rlbot", "rlbot++", "membot"]
LEARNERS = ["rlbot", "rlbot++", "membot", "membot++"]
# The weapons that AdvanceBot's table favours become weak, and those that it shuns become strong.
REARRANGED = dict.fromkeys(["flak_cannon", "rocket_launcher", "link_gun", "minigun"], 0.25) | dict.fromkeys(
    ["shock_rifle", "lightning_gun", "classic_sniper_rifle"], 2.0
)


@dataclass(frozen=True)
class Lab:
    out: Path
    seed: int
    jobs: int | None
    floors: list[str]

    def compare(self, name: str, bots: Any, runs: int, trials: int, **options: Any) -> Comparison:
        options |= {"seed": self.seed, "jobs": self.jobs, "out": self.out / name}
        comparison = membot.compare(bots, runs=runs, trials=trials, **options)
        unfinished = len(comparison.unfinished)
        print(f"\n### {name}: {runs} runs of {trials} trials, {unfinished} unfinished\n")
        return comparison


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def scores(comparison: Comparison, *windows: tuple[int, int]) -> None:
    header = ["Bot", *(f"Trials {first}-{last}" for first, last in windows)]
    table(header, ([bot, *map(comparison[bot].estimate, windows)] for bot in comparison.bots))


def differences(comparison: Comparison, pairs: Iterable[tuple[str, str]], *windows: tuple[int, int]) -> None:
    rows = ([f"{a} less {b}", *(comparison[a].minus(comparison[b], each) for each in windows)] for a, b in pairs)
    table(["Difference", *(f"Trials {first}-{last}" for first, last in windows)], rows)


def judged(claim: str, found: Estimate, bar: float = 0) -> list[object]:
    return [claim, found, "holds" if found.low > bar else "fails" if found.high < bar else "undecided"]


def claims(rlbot: Pairing, rlbot_plus: Pairing, learner: Pairing) -> None:
    rows = [
        judged("RLBot improves: trials 76-100 less 1-25", rlbot.minus(rlbot, LAST, FIRST)),
        judged("RLBot comes to beat AdvanceBot: trials 76-100", rlbot.estimate(LAST)),
        judged("MemBot beats RLBot: trials 1-25", learner.minus(rlbot, FIRST)),
        judged("MemBot beats RLBot: trials 76-100", learner.minus(rlbot, LAST)),
        judged("MemBot reaches RLBot++, to within 2: trials 76-100", learner.minus(rlbot_plus, LAST), -2),
    ]
    table(["Claim", "Measured", "Verdict"], rows)


def paper(lab: Lab, preset: str) -> None:
    comparison = lab.compare(f"{preset}-settings", PAPER_BOTS, 64, 100, settings={"preset": preset})
    scores(comparison, FIRST, LAST)
    claims(*(comparison[bot] for bot in PAPER_BOTS[1:]))


def yardstick(lab: Lab) -> None:
    scores(lab.compare("yardstick", ["advancebot", "randombot"], 32, 25), FIRST)


def strongest(lab: Lab) -> None:
    comparison = lab.compare("strongest", ["membot++"], 64, 100)
    scores(comparison, FIRST, SECOND, LAST)
    scores(lab.compare("learning-off", ["membot++,learning=false"], 64, 25), FIRST)


def ablation(lab: Lab) -> None:
    bots = {"whole": "membot++"} | {f"without {part}": f"membot++,without={part}" for part in PARTS}
    comparison = lab.compare("ablation", bots, 36, 50)
    scores(comparison, FIRST, SECOND)
    differences(comparison, [(bot, "whole") for bot in comparison.bots[1:]], (1, 50))


def rearranged(lab: Lab) -> None:
    comparison = lab.compare("rearranged", LEARNERS[1:], 30, 50, scale_damage=REARRANGED)
    scores(comparison, FIRST, SECOND)
    differences(comparison, [("membot", "rlbot++")], SECOND)


def _order(comparison: Comparison) -> None:
    scores(comparison, FIRST, SECOND)
    differences(comparison, [("membot", "rlbot"), ("membot", "rlbot++"), ("membot++", "membot")], FIRST, SECOND)


def skills(lab: Lab) -> None:
    for skill in 3, 7:
        _order(lab.compare(f"skill-{skill}", LEARNERS, 24, 50, settings={"skill": skill}))


def floors(lab: Lab) -> None:
    if not lab.floors:
        print("\nNo --floors were given, so none were played.")
        return
    comparison = lab.compare("floors", LEARNERS, 8 * len(lab.floors), 50, map=lab.floors)
    _order(comparison)
    maps = dict.fromkeys(run.map for run in comparison["membot"].runs)
    rows = ([name, *(f"{comparison[bot].on_map(name).scores().mean():+.1f}" for bot in LEARNERS)] for name in maps)
    table(["Floor, trials 1-50", *LEARNERS], rows)


STUDIES: dict[str, Callable[[Lab], None]] = {
    "yardstick": yardstick,
    "defaults": partial(paper, preset="default"),
    "paper": partial(paper, preset="paper"),
    "strongest": strongest,
    "ablation": ablation,
    "rearranged": rearranged,
    "skills": skills,
    "floors": floors,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=f"{', '.join(STUDIES)} (default: all)")
    parser.add_argument("--floors", nargs="+", default=[], help=".navmesh files")
    parser.add_argument("--out", type=Path, default=Path("results-experiment"))
    parser.add_argument("--seed", type=int, default=2012, help="the settings were tuned on seed 9000")
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    if unknown := set(args.studies) - set(STUDIES):
        parser.error(f"there is no study named {min(unknown)}")
    lab = Lab(args.out, args.seed, args.jobs, args.floors)
    for study in args.studies or STUDIES:
        STUDIES[study](lab)


if __name__ == "__main__":
    main()
