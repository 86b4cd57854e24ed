"""Opens a repository as `check` and `fix` see it, and chooses the team's harnesses."""

from collections.abc import Iterable, Sequence

from outlast.base.errors import OutlastError
from outlast.catalogue.model import Catalogue
from outlast.catalogue.pinning.choice import Choice
from outlast.findings.config import FILE_NAME, Config
from outlast.findings.config_file import read_config, unknown_condition
from outlast.findings.ownership import Ownership
from outlast.findings.repository import CheckSettings, Conditions
from outlast.predict.survey import is_configured
from outlast.project.snapshot import Snapshot, take_snapshot
from outlast.project.tracked import TrackedFiles


def open_repository(folder: str, *, tracked_only: bool = False) -> Snapshot:
    """Without the user's home or the folders above, and minding letter case, so that everyone gets CI's answer."""
    disk = take_snapshot(folder, home=False, above_root=False, exact_case=True)
    if tracked_only and disk.has_git:
        return disk.seen_through(TrackedFiles(disk.root, disk.checkout))
    return disk


def choose_settings(
    choice: Choice, snapshot: Snapshot, harnesses: Sequence[str] | None = None, assumed: Conditions = ()
) -> CheckSettings:
    """For these harnesses, else those in `outlast.toml`, else those that the repository configures."""
    config = read_config(choice.catalogue, snapshot)
    asked = harnesses or config.harnesses
    if not asked:
        required = [harness for entry in config.must_survive for harness in entry.harnesses]
        asked = configured_harnesses(choice.catalogue, snapshot, config) + required
    if config.must_survive and not asked:
        raise OutlastError(
            f"{FILE_NAME}: `must_survive` needs a harness, but none is configured. List yours under `harnesses`."
        )
    catalogue, chosen = choice.select(asked) if asked else (choice.catalogue, [])
    refuse_unknown_conditions(catalogue, chosen, assumed)
    return CheckSettings(
        catalogue,
        config,
        tuple(chosen),
        assumed,
        are_named=bool(harnesses or config.harnesses),
        has_own_records=choice.origin in ("vendored", "own records"),
    )


def refuse_unknown_conditions(catalogue: Catalogue, harnesses: Sequence[str], assumed: Conditions) -> None:
    """A name with a colon, such as `env:NAME`, is one of the harness's own switches."""
    for name, _ in assumed:
        if ":" not in name and (fault := unknown_condition(catalogue, harnesses, name)):
            raise OutlastError(f"--assume {name}: {fault}")


def configured_harnesses(catalogue: Catalogue, snapshot: Snapshot, config: Config) -> list[str]:
    """The ids that the root configures, else those that any folder does. Empty if none does."""

    def configured_in(folders: Iterable[str]) -> list[str]:
        releases = map(catalogue.release, catalogue.harness_ids)
        return [each.id for each in releases if any(is_configured(each, snapshot, folder) for folder in folders)]

    return configured_in([snapshot.root]) or configured_in(
        Ownership(catalogue, snapshot, (), config.sample_folders).starts
    )
