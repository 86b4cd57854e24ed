"""The options that say which repository and harnesses `check` and `fix` are about."""

import argparse

from outlast.base.errors import OutlastError
from outlast.cli.options.catalogues import add_catalogue, add_harness, choose_catalogue
from outlast.findings.config import FILE_NAME
from outlast.findings.config_file import read_config
from outlast.findings.repository import CheckSettings, configured_harnesses
from outlast.project.snapshot import Snapshot, take_snapshot
from outlast.project.tracked import Tracked


def add_repository(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", default=".", metavar="DIR", help="a folder of the repository (default: here)")
    add_harness(parser, f"those in {FILE_NAME}, else those that the repository configures")
    add_catalogue(parser)


def open_repository(folder: str) -> Snapshot:
    """Without the user's home or the folders above, so that everyone and CI get the same answer."""
    return take_snapshot(folder, home=False, above_root=False)


def choose_settings(args: argparse.Namespace, snapshot: Snapshot) -> CheckSettings:
    choice = choose_catalogue(args.catalogue, snapshot.root)
    config = read_config(choice.catalogue, snapshot)
    tracked = Tracked.of(snapshot)
    asked = args.harness or list(config.harnesses)
    if not asked:
        required = [harness for entry in config.must_survive for harness in entry.harnesses]
        asked = configured_harnesses(choice.catalogue, snapshot, config, tracked) + required
    if config.must_survive and not asked:
        raise OutlastError(
            f"{FILE_NAME}: `must_survive` needs a harness, but none is configured. List yours under `harnesses`."
        )
    return CheckSettings(choice.catalogue, config, tuple(choice.harnesses(asked)) if asked else (), tracked)
