"""`check` from start to end, for the command and the Python interface."""

from collections.abc import Callable, Sequence

from outlast.catalogue.pinning.choice import Choice
from outlast.findings.check import Checked, check
from outlast.findings.opening import choose_settings
from outlast.findings.repository import Conditions, RepositoryPredictions
from outlast.project.snapshot import Snapshot


def run_check(
    choice: Choice,
    snapshot: Snapshot,
    *,
    harnesses: Sequence[str] | None = None,
    since: str | None = None,
    assumed: Conditions = (),
    progress: Callable[[str], None] = lambda _: None,
) -> Checked:
    """`snapshot` comes from `open_repository`."""
    settings = choose_settings(choice, snapshot, harnesses, assumed)
    if since is None:
        return check(RepositoryPredictions(settings, snapshot, progress))
    from outlast.findings.since import check_since

    return check_since(choice, RepositoryPredictions(settings, snapshot, progress), since, harnesses)
