"""A repository's import does not get a private file quoted."""

import pytest

from outlast.project.quoting import may_quote
from tests.predict.support import located, snapshot_of


@pytest.mark.parametrize("ignore_file", [".gitignore", ".git/info/exclude"])
def test_a_file_that_the_checkout_ignores_is_not_quoted(ignore_file):
    snapshot = snapshot_of({ignore_file: "private.md\n", "docs/private.md": "Mine.", "docs/shared.md": "Ours."})
    assert not may_quote(snapshot, located("docs/private.md"))
    assert may_quote(snapshot, located("docs/shared.md"))
