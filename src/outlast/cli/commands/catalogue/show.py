"""`outlast catalogue show`."""

import argparse

from outlast.base.errors import OutlastError
from outlast.cli.options.catalogues import add_catalogue, choose_catalogue
from outlast.cli.output import add_format, deliver


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", default="", metavar="ID[@VERSION]", help="a record, or a harness")
    add_format(parser, "text", "json")
    add_catalogue(parser)


def run(args: argparse.Namespace) -> int:
    """Print a record with its eras and evidence.

    A harness's id lists its records, and no id lists the harnesses.

    example: outlast catalogue show codex-cli/agents-budget
    """
    from outlast.catalogue.model import suggest
    from outlast.catalogue.pinning.choice import ProjectCatalogue
    from outlast.project.snapshot import take_snapshot
    from outlast.report.catalogue import show as report
    from outlast.report.common.terminal import Terminal

    chosen = choose_catalogue(args.catalogue, take_snapshot().root).catalogue
    catalogue = chosen.whole if isinstance(chosen, ProjectCatalogue) else chosen
    name, at, written = args.id.partition("@")
    version = catalogue.release(f"{name.partition('/')[0]}@{written}").version if at else None
    if "/" in name and name not in catalogue.records:
        raise OutlastError(f"There is no record '{name}'. {suggest(name, sorted(catalogue.records))}")
    named = [record_id for record_id in sorted(catalogue.records) if record_id.endswith(f"/{name}")]
    if named and name not in catalogue.harness_ids:
        raise OutlastError(f"A record's id starts with its harness: {', '.join(named)}.")
    if name and "/" not in name:
        catalogue.release(name)
    wanted = [name] if name else [f"{harness}/harness" for harness in catalogue.harness_ids]
    records = [record for key, record in sorted(catalogue.records.items()) if key in wanted or record.harness == name]
    if args.format == "json":
        deliver(report.render_json(catalogue, records, version), None)
    elif "/" in name:
        deliver(report.render_record(catalogue, records[0], version, Terminal.detect()), None)
    elif name:
        deliver(report.render_list(records, version, Terminal.detect()), None)
    else:
        deliver(report.render_harnesses(catalogue, Terminal.detect()), None)
    return 0
