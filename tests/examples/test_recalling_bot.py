from pathlib import Path

import membot

FILE = Path(__file__).parents[2] / "examples" / "recalling_bot.py"


def test_it_is_short_decides_by_recall_and_replays(tmp_path):
    bot, recording = f"{FILE}:RecallingBot", tmp_path / "duel.rec"
    assert len(FILE.read_text(encoding="utf-8").splitlines()) < 40
    run = membot.play_duel(bot, "advancebot", membot.RunPlan("DM-Courtyard", trials=6), record=recording)
    assert run.status == "finished", run.detail
    assert "near here ended in a" in recording.read_text(encoding="utf-8")
    membot.assert_replays(recording, bot)
