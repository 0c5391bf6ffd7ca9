"""Survey running servers, and score each copy of a map against lines of sight that the game itself found.

    python -m scripts.studies.real_sight --server PORT FILE [--server PORT FILE]... [--host 127.0.0.1]

FILE is a CSV file with no header and a row for each pair of navigation points: their two ids, as the server exports
them, and 1 if the game sees between them or else 0. The copy sees a pair if the line between the points is clear, or
the line 50 units higher.

For the saved result, two real maps were served from their triangles. Neither that server nor its data is shipped.
"""

import argparse
import csv
import tempfile
from pathlib import Path

import membot
from arena.world.physics import Physics
from mapdata import Level, load_map
from membot.errors import FailureError
from membot.surveying.sight import Sight
from scripts.studies.common import table

HEIGHTS = (0, 50)


def read_pairs(file: Path) -> dict[tuple[str, str], bool]:
    """Return whether the game sees between each pair of navigation points in a CSV file."""
    with file.open(newline="", encoding="utf-8-sig") as lines:
        rows = list(filter(None, csv.reader(lines)))
    if {",".join(row[2:]) for row in rows} != {"0", "1"}:
        raise ValueError(f"{file}: each row needs two ids and a 0 or a 1, and there must be rows of both kinds")
    return {(first, second): seen == "1" for first, second, seen in rows}


def score(copy: Level, pairs: dict[tuple[str, str], bool]) -> Sight:
    """Compare the lines of sight in a surveyed copy with those that the game found."""
    points, clear = copy.graph.points, Physics(copy).clear
    if unknown := {name for pair in pairs for name in pair} - points.keys():
        raise ValueError(f"{copy.name} has no point {min(unknown)}; give the file of the map that the server plays")

    def sees(pair: tuple[str, str]) -> bool:
        (x0, y0, z0), (x1, y1, z1) = (points[name].location for name in pair)
        return any(clear((x0, y0, z0 + up), (x1, y1, z1 + up)) for up in HEIGHTS)

    return Sight.of([(seen, sees(pair)) for pair, seen in pairs.items()])


def row(host: str, port: str, file: str) -> list[str]:
    """Survey one server, and return its row of the table."""
    pairs = read_pairs(Path(file))
    with tempfile.TemporaryDirectory() as folder:
        survey = membot.survey(Path(folder, "copy.survey"), host=host, port=port)
        copy = load_map(survey.path)
    sight = score(copy, pairs)
    shares = (sight.seen_in_copy, sight.seen), (sight.hidden - sight.hidden_in_copy, sight.hidden)
    return [copy.name, f"{survey.rays:,}", *(f"{part / whole:.1%} of {whole:,}" for part, whole in shares)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--server", nargs=2, action="append", required=True, metavar=("PORT", "FILE"))
    parser.add_argument("--host", default="127.0.0.1")
    args = parser.parse_args()
    try:
        rows = [row(args.host, port, file) for port, file in args.server]
    except (OSError, ValueError, FailureError, membot.UsageError) as error:
        parser.exit(2, f"{error}\n")
    print(table(["Real map", "Rays", "Seen, of the pairs that the game sees", "Seen, of the others"], rows))


if __name__ == "__main__":
    main()
