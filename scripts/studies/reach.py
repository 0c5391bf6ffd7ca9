"""Measure what share of a map's items a bot reaches, when it knows only what the server sends on joining.

    python -m scripts.studies.reach [MAP ...]

A lone bot visits every item in a shuffled order. An item counts if the bot touches it within twice the time that its
path takes at running speed, plus five seconds. After a death, the trip starts again. Each map is toured with and
without the server's `UPD` messages, which give the bot's location between batches. The exit status is 1 if the share on
any map is under 98%.
"""

import math
import sys

from mapdata import BUNDLED, MapError, load_map
from scripts.studies.common import parser_for, positive, table
from tests.support.tours import Tally, tour

TARGET = 0.98


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("maps", nargs="*", metavar="MAP", help="These are measured after the bundled maps.")
    parser.add_argument("--tours", type=positive, default=5, help="Each map is toured this many times.")
    arguments = parser.parse_args()
    rows, worst = [], 1.0
    for name in [*BUNDLED, *arguments.maps]:
        tallies = {True: Tally(), False: Tally()}
        for seed in range(arguments.seed, arguments.seed + arguments.tours):
            try:
                level = load_map(name, seed)
            except MapError as error:
                parser.error(str(error))
            for updates, tally in tallies.items():
                tour(level, seed, tally, updates)
        cells = [level.name, str(tallies[True].items)]
        for tally in tallies.values():
            share = tally.reached / tally.items if tally.items else 1.0
            worst = min(worst, share)
            cells += [f"{share:.1%}", f"{tally.seconds / (tally.running_seconds or math.nan):.2f}"]
        rows.append([*cells, sum(tally.deaths for tally in tallies.values())])
    print(table(["Map", "Trips", "Reached", "Time over a run's", "Reached, no UPD", "Time, no UPD", "Deaths"], rows))
    print(f"\nSeed {arguments.seed}.")
    return int(worst < TARGET)


if __name__ == "__main__":
    sys.exit(main())
