"""This module puts a comparison into sentences, for both the terminal and the page."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from arena import STOCK
from membot.comparison.analysis.findings import Finding
from membot.comparison.analysis.results import Comparison
from membot.comparison.analysis.sequential import FIRST_LOOK
from membot.comparison.analysis.statistics import ERROR_RATE, MIN_PAIRS, Estimate
from membot.text import counted, join_words

SOURCES = {
    "arena": "Played in MemBot's stand-in arena, not in Unreal Tournament 2004 itself.",
    "game": "Played on an Unreal Tournament 2004 server.",
}
RESULT_WORDS = {"better": "wins", "worse": "loses", "undecided": "undecided"}
_TRIALS = {
    "deathmatch": "A trial ends at each death: +1 if the opponent died, \N{MINUS SIGN}1 if the bot did.",
    "team-deathmatch": "A trial ends at each death: +1 in the opponent's team, \N{MINUS SIGN}1 in the bot's.",
    "capture-the-flag": "A trial ends at each capture: +1 by the bot's team, \N{MINUS SIGN}1 by the opponent's.",
}
FEW_BOTS = 5  # with more bots than this, only the leader's differences are shown
_LONGEST_LIST = 70  # names that take more characters than this in a sentence are counted, and not listed


def interval(found: Estimate) -> str:
    """Return an estimate's interval as text, as in `-1.5 to +4.0`."""
    return f"{found.low:+z.1f} to {found.high:+z.1f}"


def has_interval(comparison: Comparison, found: Estimate) -> bool:
    """Return whether an estimate rests on enough runs for its interval to say anything."""
    return found.pairs >= (FIRST_LOOK if comparison.until_decided else 2)


def size(comparison: Comparison) -> str:
    """Say how much each match played, as in `24 runs of 25 trials`."""
    lengths = [len(match.runs) for match in comparison.matches]
    least = f"{min(lengths):,} to " if min(lengths) < max(lengths) else ""
    return f"{least}{counted(max(lengths), 'run')} of {counted(comparison.trials, 'trial')}"


def game(comparison: Comparison) -> str:
    """Return the words that name the game, to follow those of `size`. They are empty for duels."""
    if comparison.free_for_all:
        return f", in a free-for-all of {len(comparison.bots)}"
    players = comparison.settings["compare"].get("team_size")
    return f", in {comparison.game.replace('-', ' ')} with {players} a side" if players else ""


def other_worlds(comparison: Comparison) -> list[str]:
    """Return the names of the worlds that were played in, other than the stock one."""
    return list(dict.fromkeys(stage.world for stage in comparison.stages if stage.world != STOCK))


def places(comparison: Comparison) -> str:
    """Say on how many maps the runs were played, and in which worlds if any was not the stock one."""
    maps = {run.map for match in comparison.matches for run in match.runs}
    return counted(len(maps | {stage.map for stage in comparison.stages if stage.map}), "map") + in_worlds(comparison)


def in_worlds(comparison: Comparison) -> str:
    """Return the words that name the worlds, to end a phrase. They are empty if all play was in the stock world."""
    names = list(dict.fromkeys(stage.world for stage in comparison.stages))
    return f", in world{'s' if names[1:] else ''} {join_words(names)}" if other_worlds(comparison) else ""


def opponent_name(comparison: Comparison, first: str) -> str:
    """Name a match's `first` opponent, with those that the schedule brings in after it."""
    names = list(dict.fromkeys([first, *(stage.against for stage in comparison.stages if stage.against)]))
    return f"{join_words(names)} in turn" if names[1:] else first


def scoring(comparison: Comparison) -> str:
    """Say how a run is scored."""
    if comparison.free_for_all:
        return (
            "A trial ends at each death: a frag for the killer, or \N{MINUS SIGN}1 for a bot that nobody else killed. "
            "A bot wins if it does better than every other, and loses if any does better than it."
        )
    return f"{_TRIALS[comparison.game]} A run's score is their sum, and each run starts a new bot."


def listed_bots(comparison: Comparison) -> list[str]:
    """Return the bots in the order of a table's rows: by rating or frags, or else as they were given.

    A bot that forfeited and finished no run comes last.
    """
    if comparison.free_for_all or comparison.round_robin:
        return comparison.ranking
    return sorted(comparison.bots, key=comparison.always_failed)


def ranking_rule(comparison: Comparison) -> str:
    """Say why a bot is listed below others that scored less, if one may be."""
    if any(map(comparison.always_failed, comparison.bots)) and len(comparison.bots) > 1:
        return "A bot that forfeited and finished no run is ranked last, whatever it scored."
    return ""


def listed_findings(comparison: Comparison) -> list[Finding]:
    """Return the matches' findings in the order of a table's rows."""
    places = {bot: place for place, bot in enumerate(listed_bots(comparison))}
    return sorted(comparison.findings, key=lambda finding: places[finding.bot])


def leader_of_many(comparison: Comparison) -> str | None:
    """Return the first-ranked bot if there are too many bots to show every difference, and otherwise None."""
    return comparison.ranking[0] if len(comparison.bots) > FEW_BOTS else None


def listed_differences(comparison: Comparison) -> list[Finding]:
    """Return the differences to show: all those between a few bots, or only the leader's among many."""
    if (leader := leader_of_many(comparison)) is None:
        return comparison.differences
    its = [finding for finding in comparison.differences if leader in (finding.bot, finding.other)]
    return [finding if finding.bot == leader else finding.mirrored() for finding in its]


def shared_runs_sentence(comparison: Comparison) -> str:
    """Say why a difference may not equal that of the two means, if the matches have different numbers of runs."""
    if comparison.differences and len({len(match.runs) for match in comparison.matches}) > 1:
        return "A difference uses only the runs that both bots have."
    return ""


def cross_table(comparison: Comparison) -> dict[tuple[str, str], Finding]:
    """Return each match's finding by its bot and opponent. A round robin's are there from both sides."""
    mirrored = [finding.mirrored() for finding in comparison.findings if comparison.round_robin]
    return {(finding.bot, finding.other): finding for finding in (*comparison.findings, *mirrored)}


def forfeit_note(comparison: Comparison, label: str) -> str:
    """Say how many runs a bot forfeited, as in `forfeited 2 runs`. The text is empty if it forfeited none."""
    runs = comparison.forfeits[label]
    return f"forfeited {counted(runs, 'run')}" if runs else ""


def verdict_sentences(comparison: Comparison) -> list[str]:
    """State the verdict on every match, with the wins first, and then the decided differences between bots."""
    if comparison.round_robin:
        return sweep_sentences(comparison) + _round_robin_sentences(comparison)
    ranked, table = comparison.ranking, cross_table(comparison)
    sentences = sweep_sentences(comparison) + ([_leader_sentence(comparison)] if comparison.free_for_all else [])
    for verdict in () if comparison.free_for_all else RESULT_WORDS:
        alike: dict[tuple[str, ...], list[str]] = {}  # bots, by the opponents that they have this verdict against
        for bot in ranked:
            if others := tuple(other for other in comparison.opponents if table[bot, other].verdict == verdict):
                alike.setdefault(others, []).append(bot)
        for others, bots in alike.items():
            sentences.append(_sentence(bots, verdict, [opponent_name(comparison, other) for other in others]))
    decided = [found for found in listed_differences(comparison) if found.verdict == "better"]
    ahead: dict[tuple[str, ...], list[str]] = {}  # bots, by those that they do better than
    for bot in ranked:
        if outdone := tuple(found.other for found in decided if found.bot == bot):
            ahead.setdefault(outdone, []).append(bot)
    sentences += [
        f"{_names(bots)} {'do' if bots[1:] else 'does'} better than {_names(outdone)}."
        for outdone, bots in ahead.items()
    ]
    return sentences + _hardest_opponent(comparison)


def sweep_sentences(comparison: Comparison) -> list[str]:
    """Say for each bot that was swept which values lead, and whether that lead is decided."""
    sentences: list[str] = []
    swept: dict[str, list[str]] = {}
    for label in comparison.ranking:
        if point := comparison.sweep.get(label):
            swept.setdefault(point.bot, []).append(label)
    claims = comparison.leads if comparison.round_robin else comparison.differences
    ahead = {
        (each.bot, each.other) for found in claims for each in (found, found.mirrored()) if each.verdict == "better"
    }
    for bot, (leader, *others) in swept.items():
        if others:
            values = ", ".join(f"{key}={value}" for key, value in comparison.sweep[leader].keys.items())
            beaten = sum((leader, other) in ahead for other in others)
            verdict = {0: "but its lead is undecided", len(others): "and its lead is decided"}.get(
                beaten, f"and its lead is decided over {beaten} of the {len(others)} other settings"
            )
            sentences.append(f"For {bot}, {values} has the highest {comparison.metric or 'score'}, {verdict}.")
    return sentences


def _hardest_opponent(comparison: Comparison) -> list[str]:
    """Name the opponent against which the bots scored least, if there were several."""
    if comparison.opponent:
        return []
    table, bots = cross_table(comparison), comparison.bots
    means = {other: fmean(table[bot, other].estimate.mean for bot in bots) for other in comparison.opponents}
    hardest = min(means, key=means.__getitem__)
    who = "the bots' mean score is" if bots[1:] else "the score is"
    return [f"The hardest opponent is {hardest}, against which {who} {means[hardest]:+z.1f}."]


def _leader_sentence(comparison: Comparison) -> str:
    leader = comparison.ranking[0]
    frags = f"{comparison.overall(leader).mean:z.1f} frags a run"
    if cross_table(comparison)[leader, comparison.opponents[0]].verdict == "better":
        return f"{leader} wins the free-for-all, with {frags}."
    return f"{leader} ranks first with {frags}, but its lead is undecided."


def _sentence(bots: Sequence[str], verdict: str, others: Sequence[str]) -> str:
    if verdict == "undecided":
        which = join_words(bots, "or") if _are_few(bots) else f"each of {len(bots)} bots"
        return f"It is undecided whether {which} is better or worse than {join_words(others, 'or')}."
    one, several = ("beats", "beat") if verdict == "better" else ("loses to", "lose to")
    return f"{_names(bots)} {several if len(bots) > 1 else one} {join_words(others)}."


def _are_few(labels: Sequence[str]) -> bool:
    return len(labels) < 3 or sum(map(len, labels)) <= _LONGEST_LIST


def _names(labels: Sequence[str]) -> str:
    return join_words(labels) if _are_few(labels) else f"{len(labels)} bots"


def _round_robin_sentences(comparison: Comparison) -> list[str]:
    bots, table = listed_bots(comparison), cross_table(comparison)
    beaten = {bot: [other for other in bots if other != bot and table[bot, other].verdict == "better"] for bot in bots}
    if not any(beaten.values()):
        return ["Every pairing is undecided."]
    if len(bots) <= FEW_BOTS:
        sentences = [f"{bot} beats {join_words(losers)}." for bot, losers in beaten.items() if losers]
    else:
        sentences = [f"{bots[0]} ranks first, and beats {len(beaten[bots[0]])} of the {len(bots) - 1} others."]
    undecided = [f"{found.bot} against {found.other}" for found in comparison.findings if found.verdict == "undecided"]
    if undecided:
        which = join_words(undecided) if len(undecided) <= 3 else counted(len(undecided), "pairing")
        sentences.append(f"{which} {'are' if len(undecided) > 1 else 'is'} undecided.")
    return sentences


def caution(comparison: Comparison) -> str:
    """Say why the runs ended or why a verdict is undecided, where the figures alone would not show it."""
    judged = [found for found in comparison.leads + comparison.differences if found.estimate.pairs]
    if not judged:
        return ""
    undecided = [found for found in judged if found.verdict == "undecided"]
    least = FIRST_LOOK if comparison.until_decided else MIN_PAIRS
    if judged[0].estimate.pairs < least:
        return f"A verdict needs more runs than this: give --runs {2 * least} or more."
    if comparison.until_decided and not comparison.settings["compare"].get("until_decided"):
        return "This folder's runs were once played with --until-decided, and the intervals still allow for that."
    if comparison.until_decided and undecided:
        return f"--runs was reached with {len(undecided)} of {counted(len(judged), 'verdict')} open. Raise it to go on."
    if comparison.until_decided:
        return "Runs were added until every verdict was decided, and the intervals allow for that."
    if any(found.estimate.p_value < ERROR_RATE for found in undecided):
        said = f"Verdicts allow for making {len(judged)} tests, so an interval can leave out zero and be undecided. "
    else:
        said = ""
    if len(undecided) == len(judged):
        said += "To play on until there are verdicts, give the same command with --until-decided."
    return said.strip()


def unfinished_sentence(comparison: Comparison) -> str:
    """Say how many runs did not finish, whose fault that was, and how they are scored."""
    runs = [run for _, _, run in comparison.unfinished]
    if not runs:
        return ""
    if comparison.free_for_all:
        return _unfinished_free_for_all(comparison)
    total = counted(sum(len(match.runs) for match in comparison.matches), "run")
    statuses = [f"{number} {status}" for status, number in Counter(run.status for run in runs).items()]
    sentences = [f"Of {total}, {join_words(statuses)}."]
    if forfeits := [f"{label} forfeited {number}" for label, number in comparison.forfeits.items()]:
        sentences.append(f"{join_words(forfeits)}: the trials not played count against the side that failed.")
    if not all(run.forfeited_by for run in runs):
        sentences.append(
            "Trials that nobody played or forfeited count as lost in each bot's own figures, and as won only at "
            "the top of its intervals. Verdicts count them against the leader."
        )
    return " ".join(sentences)


def _unfinished_free_for_all(comparison: Comparison) -> str:
    sentences = []
    if forfeits := [f"{label} {forfeit_note(comparison, label)}" for label in comparison.forfeits]:
        sentences.append(
            f"{join_words(forfeits)}: a run starts over without a bot that fails, which loses every trial."
        )
    if short := {number for _, number, run in comparison.unfinished if not run.forfeited_by}:
        sentences.append(
            f"{counted(len(short), 'run')} ended early, and the trials not played count against every bot."
        )
    return " ".join(sentences)
