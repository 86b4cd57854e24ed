"""The fuzzer's seeds, and the inputs on which it once found a fault."""

import pytest

from tests.fuzz.projects import TARGETS, seeds


@pytest.mark.parametrize("name", TARGETS)
def test_the_seeds_meet_their_targets_assertions(name):
    assert seeds(name)
    for seed in seeds(name):
        TARGETS[name](seed, None)
