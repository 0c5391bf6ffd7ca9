import json
import threading

import pytest

import membot
from arena import Arena, Rules
from arena.server import Server
from bot import AdvanceBot, Player
from gamebots_client import RecordingError
from mapdata import load_map
from membot import assert_replays, check_recording
from membot.replay.starting_state import record_starting_state
from tests.support.recorded_matches import as_capture, match, play, record, rough_match, run


@pytest.mark.parametrize("played", [match, rough_match])
def test_an_unchanged_bot_passes(tmp_path, capsys, played):
    status, out, _ = run(capsys, "replay", played().save(tmp_path / "a.rec"), "--check")
    commands = played().text.count(" > ") - played().text.count(" > PING")
    assert status == 0
    assert f"{commands:,} commands in {played().player.ticks:,} ticks" in out


def edit_a_move(text, edit):
    """The edited text, the command that was there, and the numbers of its line and its tick."""
    lines = text.splitlines(keepends=True)
    index = [k for k, line in enumerate(lines) if " > MOVE" in line][9]
    command, tick = lines[index].split(" ", 2)[2].strip(), sum(" < END" in line for line in lines[:index])
    lines[index] = edit(lines[index])
    return "".join(lines), command, index + 1, tick


def test_a_changed_command_fails_at_its_tick_and_shows_both(tmp_path, capsys):
    text, command, line, tick = edit_a_move(match().text, lambda _: "0.000 > JUMP\n")
    path = match().save(tmp_path / "a.rec", lambda _: text)
    status, out, _ = run(capsys, "replay", path, "--check")
    assert status == 1
    assert all(part in out for part in (f"tick {tick} ", f"line {line})", "recorded: JUMP", command))
    status, out, _ = run(capsys, "replay", path, "--check", "--json")
    assert (status, json.loads(out)["difference"]["rerun"]) == (1, command)
    with pytest.raises(AssertionError, match="recorded: JUMP"):
        assert_replays(path)


@pytest.mark.parametrize("edit", [lambda line: "", lambda line: line * 2], ids=["missing", "extra"])
def test_a_missing_or_extra_command_fails(tmp_path, edit):
    text, command, _, tick = edit_a_move(match().text, edit)
    difference = check_recording(match().save(tmp_path / "a.rec", lambda _: text)).difference
    assert difference.tick == tick
    assert command in (difference.recorded, difference.rerun)


def test_a_missing_last_command_fails_unless_the_file_is_cut(tmp_path):
    cut = match().text[: match().text.rindex("0.000 > ")]
    check = check_recording(match().save(tmp_path / "a.rec", lambda _: cut))
    assert (check.difference, check.cut_short) == (None, True)
    assert check_recording(match().save(tmp_path / "a.rec", lambda _: cut + "# end null\n")).difference.recorded is None


def test_a_programs_match_cannot_be_rerun(tmp_path):
    with pytest.raises(membot.UsageError, match="exec: program"):
        check_recording(match().save(tmp_path / "a.rec", lambda text: text.replace('"membot"', '"program"', 1)))


def test_another_bot_or_seed_fails(tmp_path):
    assert check_recording(match().save(tmp_path / "a.rec"), "advancebot").difference
    reseeded = match().save(tmp_path / "a.rec", lambda text: text.replace('"seed": 5', '"seed": 4'))
    assert check_recording(reseeded).difference


def test_a_difference_from_another_release_is_put_down_to_that(tmp_path):
    text = edit_a_move(match().text, lambda _: "0.000 > JUMP\n")[0]
    assert "likely cause" not in str(check_recording(match().save(tmp_path / "a.rec", lambda _: text)))
    old = match().save(tmp_path / "a.rec", lambda _: text.replace("membot-recording 2", "membot-recording 1"))
    assert "likely cause: it was recorded by another release" in str(check_recording(old))


@pytest.mark.parametrize("name", ["randombot", "membot", "membot++", "darwinbot"])
def test_a_bot_objects_second_recording_passes(tmp_path, name):
    bot = membot.make_bot(name, seed=3)

    def act(player):
        record_starting_state(player.recorder, bot, name)
        play(player.receive, lambda _: player.outcomes)

    record(bot, name, act)
    (tmp_path / "a.rec").write_text(record(bot, name, act)[1], encoding="utf-8")
    assert_replays(tmp_path / "a.rec")


def test_code_named_by_a_header_runs_only_when_the_user_names_it(tmp_path, capsys):
    source, witness = tmp_path / "mine.py", tmp_path / "ran"
    source.write_text(f"from bot import MemBot\nopen({str(witness)!r}, 'w').close()\nclass Mine(MemBot): pass\n")
    name = f"{source}:Mine"
    path = match().save(tmp_path / "a.rec", lambda text: text.replace('"membot"', json.dumps(name), 1))
    assert run(capsys, "replay", path, "--html", tmp_path / "a.html")[0] == 0
    assert run(capsys, "replay", path, "--learn", "--memory", tmp_path / "a.mem")[0] == 0
    status, _, err = run(capsys, "replay", path, "--check")
    assert (status, "--bot" in err, witness.exists()) == (2, True, False)
    assert run(capsys, "replay", path, "--check", "--bot", name)[0] == 0
    assert witness.exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (as_capture, "no header"),
        (lambda text: text.replace('"seed": 5', '"seed": "five"'), "seed"),
        (lambda text: text.replace("\n", '\n# memory "?"\n', 1), "memory note"),
        (lambda text: text[: text.index("0.000 < BEG")], "nothing to check"),
    ],
)
def test_what_cannot_be_rerun_never_passes(tmp_path, change, cause):
    with pytest.raises(RecordingError, match=cause):
        check_recording(match().save(tmp_path / "a.rec", change))


def test_play_over_tcp_with_a_password_and_a_memory_file_passes(tmp_path):
    memory, recording = tmp_path / "a.mem", tmp_path / "live.rec"
    membot.learn_from_recordings(match().save(tmp_path / "a.rec"), "membot", memory)
    rival, stop = Player(AdvanceBot(2), "rival"), threading.Event()

    def opponent(lines):
        if rival.kills + rival.deaths:
            stop.set()
        return rival.receive(lines)

    def make_arena(name):
        return Arena(load_map(name), 1, Rules(password="sesame"))

    with Server(make_arena, ["DM-Courtyard"], None, [opponent], port=0, control_port=0, speed=30) as server:
        membot.play(port=server.port, password="sesame", memory=memory, record=recording, seconds=60, stop=stop)
    assert_replays(recording)
    text = recording.read_text(encoding="utf-8")
    assert "sesame" not in text
    recording.write_text(text.replace("# memory ", "# ignored "), encoding="utf-8")
    assert check_recording(recording).difference


@pytest.mark.parametrize("trials_before", [0, 1])
def test_only_a_bot_that_had_played_is_said_to_have_played_before(tmp_path, trials_before):
    bot, plan = membot.make_bot("membot"), membot.RunPlan("DM-Courtyard", trials=1)  # it draws from `rng` as it is made
    for _ in range(trials_before):
        membot.play_duel(bot, plan=plan)
    membot.play_duel(bot, plan=plan, record=(path := tmp_path / "a.rec"))
    path.write_text(edit_a_move(path.read_text(encoding="utf-8"), lambda line: "")[0], encoding="utf-8")
    check = check_recording(path)
    assert check.difference
    assert ("played before" in check.likely_cause) == bool(trials_before)
