import importlib
import sys

import pytest


@pytest.mark.parametrize("missing", ["gymnasium", "pettingzoo"])
def test_a_missing_extra_says_how_to_install_it(missing, monkeypatch):
    monkeypatch.setitem(sys.modules, missing, None)
    monkeypatch.delitem(sys.modules, "membot.envs", raising=False)
    with pytest.raises(ModuleNotFoundError, match=r'pip install "membot\[envs\]"'):
        importlib.import_module("membot.envs")
