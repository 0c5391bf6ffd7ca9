import pytest

from bot import Settings
from membot.config.schema import load_config, password_of
from membot.errors import UsageError

CLEAN = """\
settings:
  skill: 3
compare:
  bots: [rlbot, membot]
  runs: 8
  damage_schedule:
    - trial: 5
      scale_damage: {minigun: 0.5}
"""


@pytest.fixture
def load(tmp_path):
    def load(text, **flags):
        (tmp_path / "c.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(tmp_path / "c.yaml", **flags)

    return load


def test_flags_win_and_the_file_fills_in(load):
    config = load(CLEAN, compare={"runs": 2, "bots": None})
    assert (config.compare.runs, config.compare.bots, config.settings.skill) == (2, ("rlbot", "membot"), 3)
    assert config.compare.damage_schedule[0].scale_damage == {"minigun": 0.5}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.encode("utf-16"),
        "# title\n\n" + CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace("damage_schedule", "Damage-Schedule").replace("minigun", "MiniGun"),
        CLEAN + "play:\n",
    ],
)
def test_a_file_as_people_save_it_means_the_same(load, text):
    assert load(text) == load(CLEAN)


def test_all_faults_are_listed_with_key_and_line(load):
    text = "trials: 3\ncompare:\n  runs: many\n  runs: 4\n  tirals: 3\n  scale_damage:\n    bfg: 2\nplay: {port: 0}\n"
    with pytest.raises(UsageError) as refusal:
        load(text, play={"seconds": -1})
    lines = str(refusal.value).splitlines()[1:]
    expected = [
        "--seconds: should be greater than 0",
        "line 1: trials: unknown key; it belongs under `compare:`",
        "line 3: compare.runs: should be a valid integer",
        "line 4: compare.runs: already set on line 3",
        "line 5: compare.tirals: unknown key; did you mean `trials`?",
        "line 7: compare.scale_damage.bfg: there is no such weapon",
        "line 8: play.port: should be greater than or equal to 1",
    ]
    assert [part in line for part, line in zip(expected, lines, strict=True)] == [True] * len(expected)


@pytest.mark.parametrize("password", ["0123", "no", "1e3", "12:30"])
def test_a_password_stays_as_typed_and_is_never_shown(load, password):
    config = load(f"play:\n  password: {password}\n")
    assert password_of(config.play) == password
    assert f"{password}'" not in repr(config)
    assert f'{password}"' not in config.model_dump_json()


@pytest.mark.parametrize(
    "text",
    [
        "password: sesame",
        "play:\n  password:sesame",
        "play: {password:sesame}",
        "play:\n  password: *sesame",
        "play:\n  password: !sesame",
        "play:\n  password: !sesame!x y",
        "play:\n  password: [sesame]",
        "play:\n  password: 'sesame",
    ],
)
def test_a_fault_never_quotes_a_password(load, text):
    with pytest.raises(UsageError, match="line") as refusal:
        load(text)
    assert "sesame" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("compare:\n\truns: 2", "Indent with spaces"),
        ("- a\n- b", "key: value"),
        (b"\x80\x81", "UTF-8"),
        ("a: &a [*a]", "nested too deeply"),
        ("compare:\n  damage_schedule: [{trial: 5}, {trial: 5}]", "each trial once"),
        ("compare: {scale_damage: {minigun: nan}}", "finite"),
        ("#" * 1_000_001, "larger than"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_file_names_the_cause(load, text, cause):
    with pytest.raises(UsageError, match=cause):
        load(text)


@pytest.mark.parametrize("flag", [["minigun"], ["minigun=-1"], ["minigun=1", "Minigun=2"], ["bfg=2"]])
def test_a_bad_damage_flag_is_named(flag):
    with pytest.raises(UsageError, match="--scale-damage"):
        load_config(compare={"scale_damage": flag})


def test_a_team_is_named_in_any_letter_case(load):
    assert load("play: {team: Red}").play.team == "red"


def test_a_settings_object_is_taken_as_its_dictionary_is(load):
    assert load(CLEAN, settings=Settings(skill=2)).settings == load(CLEAN, settings={"skill": 2}).settings
    assert load(CLEAN, settings=Settings(skill=2)).settings == Settings(skill=2)


def test_the_parts_of_membot_plus_are_checked_with_their_line(load):
    assert load("settings:\n  without: [Enemy fire, items]\n").settings.without == ("enemy_fire", "items")
    with pytest.raises(UsageError, match=r"(?s)line 2.*choose from procedural"):
        load("settings:\n  without: luck\n")
