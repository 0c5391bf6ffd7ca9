"""The comparison of the arena with traces of the game, on a synthetic trace that the arena had no part in."""

import math

import pytest

from scripts.studies.movement import read_traces, report

FRAME = 0.005


def person(gravity, braking):
    """From the equations of motion: a start, a run, a stop, and a jump to the side."""

    def state(t):
        if t < 2:
            gaining = min(max(t, 0), 440 / 2000)
            return 1000 * gaining**2 + 440 * max(t - gaining, 0), 0, 2000 * gaining, 0, 6000 * (t > 0)
        x, kept = state(2 - FRAME)[0], math.exp(-braking * (t - 2 + FRAME))
        if t < 4:
            return x + 440 * (1 - kept) / braking, 0, 440 * kept * (kept > 0.001), 0, 0
        flying, x = t - 4, x + 440 / braking
        if flying < 680 / gravity:
            return x + 10 * flying, 340 * flying - gravity * flying**2 / 2, 10, 340 - gravity * flying + 0.01, 0
        return x + 6800 / gravity, 0, 0, 0, 0

    frames = ((n * FRAME + 10, *state(n * FRAME + (n >= 800) * FRAME)) for n in range(-20, 1200))
    return "".join(
        f"{t:.3f} {x:.2f} 7 {z:.2f} 0 0 0 {vx:.2f} 0 {vz:.2f} {keys} 0 0\r\n" for t, x, z, vx, vz, keys in frames
    )


def figures(text):
    rows = (line.strip("| ").split(" | ") for line in text.splitlines()[2:] if line.startswith("|"))
    return {title: [float(cell.replace(",", "").strip("-") or "nan") for cell in cells] for title, *cells in rows}


@pytest.mark.parametrize(("gravity", "braking", "air_error"), [(950, 16, 0), (600, 8, 44)])
def test_it_finds_the_traces_figures_and_the_arenas_and_names_nobody(tmp_path, gravity, braking, air_error):
    for name in "Somebody.dat", "Somebody again.dat":
        (tmp_path / name).write_text(person(gravity, braking) + "16.1 cut sho")
    (tmp_path / "no-velocity.dat").write_text("0.40 1.00 2.00 3.00 0 0 0\n")
    text = report(read_traces(tmp_path))
    found = figures(text)
    assert found["Running speed, in units a second"] == [1, 440, 440]
    assert found["Acceleration from rest"] == [1, 2000, 2048]
    assert found["Gravity"] == [1, gravity, 950]
    assert found["A jump's height"] == pytest.approx([1, 340**2 / 2 / gravity, 60.8], abs=0.1)
    assert found["A double jump's height"] == pytest.approx([0, math.nan, 130.9], abs=0.3, nan_ok=True)
    assert found["Coasting to a stop"] == pytest.approx([1, 440 / braking, 27], abs=0.3)
    assert found["Error after 0.5 s of a person's keys, in the air"][-1] == pytest.approx(air_error, abs=1)
    assert "Somebody" not in text and "University of Texas" in text
