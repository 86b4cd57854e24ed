"""`outlast catalogue show`."""

import argparse

from outlast.base.errors import OutlastError
from outlast.base.locations import project_root
from outlast.catalogue.model import suggest
from outlast.cli.options.catalogues import add_catalogue, choose_catalogue
from outlast.cli.output import add_report_options, emit
from outlast.report.catalogue.show import FORMATS, ShownRecords


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", default="", metavar="ID[@VERSION]", help="a record, or a harness")
    add_report_options(parser, FORMATS)
    add_catalogue(parser)


def run(args: argparse.Namespace) -> int:
    """Print a record with its changes by release, and its evidence.

    A harness's id lists its records, and no id lists the harnesses.

    example: outlast catalogue show codex-cli/agents-budget
    """
    catalogue = choose_catalogue(args.catalogue, project_root()).catalogue
    name, at, written = args.id.partition("@")
    version = catalogue.release(f"{name.partition('/')[0]}@{written}").version if at else None
    if "/" in name and name not in catalogue.records:
        raise OutlastError(f"There is no record '{name}'. {suggest(name, sorted(catalogue.records))}")
    named = [record_id for record_id in sorted(catalogue.records) if record_id.endswith(f"/{name}")]
    if named and name not in catalogue.known_harness_ids:
        raise OutlastError(f"A record's id starts with its harness: {', '.join(named)}.")
    if name and "/" not in name:
        catalogue.release(name)
    wanted = [name] if name else [f"{harness}/harness" for harness in catalogue.known_harness_ids]
    records = [record for key, record in sorted(catalogue.records.items()) if key in wanted or record.harness == name]
    emit(FORMATS, ShownRecords(catalogue, name, version, records), args)
    return 0
