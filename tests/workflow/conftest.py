import pytest

from tests.workflow.support import Repository


@pytest.fixture
def repository(tmp_path, outlast):
    return Repository(tmp_path / "my répo", outlast)
