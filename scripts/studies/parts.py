"""This study sets each learned part of membot++ beside its scripted twin, in the stock world and in others.

    python -m scripts.studies.parts [--runs 48]

The opponent is marksman. A gain is the whole bot's score less that of the bot with the script in the part's place, over
the same seeds. Roles matter only in capture the flag, so the study `roles` covers them.
"""

from scripts.studies.common import table
from scripts.studies.lab import heading, lab_of, parser_of_lab, unfinished

WHOLE = "membot++"
TWINS = {f"`{part}`": f"{WHOLE},{part}=script" for part in ("fighting", "dodging", "guns", "items", "enemy")}
TWINS |= {"`guns` and `items`": f"{WHOLE},without=semantic", "All": f"{WHOLE},without=procedural+recall+semantic"}
WORLDS = {"Stock": "stock", "Others": "A"}
WINDOWS = (1, 25), (76, 100)


def main(arguments: list[str] | None = None) -> None:
    options = parser_of_lab(__doc__, runs=48).parse_args(arguments)
    lab, rows = lab_of(options), []
    for title, world in WORLDS.items():
        learned = lab.league_match("marksman", world, options.runs)
        played = lab.compare(f"parts-{world}", list(TWINS.values()), options.runs, 100, against="marksman", world=world)
        whole = [lab.sample(learned, window) for window in WINDOWS]
        scores = [cell for each in whole for cell in (each.estimate(), "")]
        rows.append([title, "None", *scores, unfinished([learned])])
        for part, twin in TWINS.items():
            samples = zip(whole, (lab.sample(played[twin], window) for window in WINDOWS), strict=True)
            cells = [cell for ours, its in samples for cell in (its.estimate(), (ours - its).estimate())]
            rows.append([title, part, *cells, unfinished([played[twin]])])
    headings = [cell for window in WINDOWS for cell in (heading(window), "Gain by learning")]
    print(table(["World", "Scripted part", *headings, "Unfinished"], rows))
    print(f"\n{options.runs} runs each. Seed {options.seed}.")


if __name__ == "__main__":
    main()
