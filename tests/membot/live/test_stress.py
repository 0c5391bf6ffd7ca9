"""Short runs of the stress trials, which raise if the service does not hold up."""

from tests.support.stress import LINK_FAULTS, SERVER_FAULTS, inject_faults, kill_bots


def test_one_fault_of_every_kind_loses_no_learning(tmp_path):
    kinds = LINK_FAULTS + SERVER_FAULTS
    report = inject_faults(len(kinds), tmp_path)
    assert {kind: len(times) for kind, times in report.recoveries.items()} == dict.fromkeys(kinds, 1)


def test_the_memory_file_opens_after_a_kill(tmp_path):
    assert kill_bots(2, tmp_path, longest=2, lanes=1).kills == 2
