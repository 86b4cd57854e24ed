"""The fuzz targets still run, on some of their seeds and on what they have found."""

import pytest

from outlast.base.errors import OutlastError
from tests.fuzz.sessions import TARGETS, seeds


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_accepts_its_first_seed(name, tmp_path):
    seed = next(seeds(name))
    assert TARGETS[name](seed, tmp_path) is None


def test_a_last_yaml_key_that_shares_its_line_is_refused(tmp_path):
    with pytest.raises(OutlastError, match="shares its line"):
        TARGETS["settings"](b"\1hooks: {}\n? c\n: d\n", tmp_path)


def test_an_event_with_no_workspace_roots_has_a_folder(tmp_path):
    assert TARGETS["event"](b'{"workspace_roots": []}', tmp_path) is None
