"""A recording's table and summary, held against the run that was recorded."""

import csv
from collections import Counter, defaultdict

import pytest

import membot
from tests.support import document_lines as wire
from tests.support.recorded_matches import match, run


def by_trial(rows):
    sums = defaultdict(Counter)
    for row in rows:
        sums[row["trial"]].update({name: row[name] or 0 for name in ("kills", "died", "captures", "dealt", "taken")})
    return sums


def outcomes(rows):
    return [(row["trial"], row["outcome"]) for row in rows if row["outcome"] is not None]


@pytest.mark.parametrize(
    "plan",
    [
        membot.RunPlan("DM-Courtyard", 1, trials=8),
        membot.RunPlan("DM-Courtyard", 1, trials=12, game="team-deathmatch", team_size=3),
        membot.RunPlan("CTF-Crossing", 1, trials=2, game="capture-the-flag"),
    ],
    ids=lambda plan: plan.game,
)
def test_the_table_has_the_trials_of_the_run(tmp_path, plan):
    played = membot.play_duel("veteran", "advancebot", plan, record=tmp_path / "a.rec")
    rows = list(membot.recording_rows(tmp_path / "a.rec"))
    assert outcomes(rows)[: plan.trials] == list(enumerate(played.outcomes, 1))
    sums = [by_trial(rows)[trial] for trial in range(1, plan.trials + 1)]
    assert [each["captures"] for each in sums] == [o * (plan.game == "capture-the-flag") for o in played.outcomes]
    if plan.team_size == 1:
        assert [(s["dealt"], s["taken"]) for s in sums] == [(d["dealt"], d["taken"]) for d in played.trial_details]


@pytest.mark.parametrize("bots", [["veteran", "collector"], ["veteran", "collector", "advancebot", "randombot"]])
def test_the_table_of_a_free_for_all_agrees_with_trials_csv(tmp_path, bots):
    done = membot.compare(
        bots, free_for_all=True, runs=2, trials=5, map="DM-Courtyard", jobs=1, record=True, out=tmp_path / "o"
    )
    trials = list(csv.DictReader((tmp_path / "o" / "trials.csv").read_text().splitlines()))
    for each in done.matches:
        rows = list(membot.recording_rows(tmp_path / "o" / each.runs[0].recording))
        theirs = [row for row in trials if (row["bot"], row["run"]) == (each.bot, "1")]
        assert outcomes(rows)[:5] == [(int(row["trial"]), int(row["outcome"])) for row in theirs]
        assert [by_trial(rows)[n]["dealt"] for n in range(1, 6)] == [int(row["damage_dealt"]) for row in theirs]


@pytest.mark.parametrize("kill_first", [False, True])
def test_a_kill_and_a_death_after_one_tick_are_two_trials(tmp_path, kill_first):
    deaths = [wire.die(), wire.kil()][:: -1 if kill_first else 1]
    export = wire.export(players=[wire.listed(wire.FOE)])
    lines = ["HELLO_BOT", *export, *wire.ADMISSION, *wire.SPAWN, *wire.batch(1), *deaths, *wire.SPAWN, *wire.batch(3)]
    (tmp_path / "a.txt").write_text("\n".join(lines) + "\n")
    rows = membot.recording_rows(tmp_path / "a.txt")
    first = 1 if kill_first else -1
    assert [(r["tick"], r["trial"], r["extra"], r["kills"] - r["died"], r["outcome"]) for r in rows] == [
        (1, 1, 0, first, first),
        (1, 2, 1, -first, -first),
        (2, 3, 0, 0, None),
    ]


def test_each_match_of_a_recording_is_told_by_its_own_game(tmp_path, capsys):
    text, played = match().text.removesuffix("# end null\n"), []
    for side, (level, game) in enumerate([("CTF-Crossing", "capture-the-flag"), ("DM-Courtyard", "team-deathmatch")]):
        plan = membot.RunPlan(level, side=side, trials=1, game=game)
        played += membot.play_duel("veteran", "collector", plan, record=tmp_path / game).outcomes
        text += "# closed null\n" + (tmp_path / game).read_text().partition("\n")[2]
    (path := tmp_path / "all.rec").write_text(text)
    summary, duel = membot.summarise_recording(path), match().player
    assert [(each.game, each.team, each.won - each.lost) for each in summary.matches] == [
        ("deathmatch", None, sum(duel.outcomes)),
        ("capture-the-flag", "red", played[0]),
        ("team-deathmatch", "blue", played[1]),
    ]
    out = run(capsys, "replay", path)[1]
    assert "  Team " not in out and "Match 2  " in out and "capture the flag on CTF-Crossing: " in out


def test_a_death_counts_though_the_teams_show_only_later(tmp_path):
    def seen(time, *players):
        return wire.batch(time, *players, team=0)

    kills = [wire.kil("A", "B"), wire.kil("B", "C"), wire.kil("D", "D")]
    lines = [
        "HELLO_BOT",
        *wire.export(),
        *wire.ADMISSION,
        *wire.SPAWN,
        *seen(1),
        *kills,
        *seen(2, wire.plr("C", team=0)),
    ]
    (path := tmp_path / "a.txt").write_text("\n".join(lines) + "\n")
    assert [(row["trial"], row["outcome"]) for row in membot.recording_rows(path)] == [
        (1, -1),
        (2, 1),
        (3, None),
        (4, None),
    ]
    summary = membot.summarise_recording(path)
    assert (summary.won, summary.lost) == (1, 1)
