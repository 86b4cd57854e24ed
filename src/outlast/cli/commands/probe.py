"""Run your own copy of a harness against a scripted model, and compare what it sends with the prediction.

With DIR, a copy of that repository's instruction files is checked; nothing of the repository is changed or run.
With --catalogue, the catalogue's cases are replayed. It needs Linux and bubblewrap, but no account or network.
Exit 0 when all agrees, 1 on a disagreement or an unexplained place, 2 when nothing could be measured.

example: outlast probe . --harness claude-code
"""

import argparse
import math
import os
import sys
from pathlib import Path

import attrs

from outlast.base.errors import OutlastError
from outlast.base.wording import printable, without_log_commands
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.model import Catalogue
from outlast.cli.output import add_report_options, emit
from outlast.findings.session import find_file
from outlast.predict.scenario import Scenario
from outlast.probe.drivers.base import TIMEOUT
from outlast.probe.drivers.registry import driver_for
from outlast.probe.installation import Installation, find_installation
from outlast.probe.recording import record
from outlast.probe.replay import for_release, is_case_file, replay_case, select_cases
from outlast.probe.repository.compare import probe_repository
from outlast.probe.repository.copying import confined_snapshot
from outlast.probe.results import Measurement, Subject
from outlast.probe.sandbox.signals import unwinding_on_signals
from outlast.probe.sandbox.workspace import scratch_folder
from outlast.probe.script import check_compaction
from outlast.probe.trace.known_places import explanations
from outlast.probe.trace.tracing import cases_to_trace, traced
from outlast.project.paths import portable
from outlast.report.probe import FORMATS, trial_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", metavar="DIR", help="where the agent starts (default: here)")
    parser.add_argument("--harness", required=True, metavar="ID", help="the harness to run")
    parser.add_argument("--bin", metavar="PATH", help="its program (default: the one on PATH)")
    parser.add_argument(
        "--catalogue",
        nargs="?",
        const="",
        metavar="PATH",
        help="replay the cases of the bundled catalogue, or of this one; with DIR, predict from this one",
    )
    parser.add_argument(
        "--case", action="append", default=[], metavar="NAME", help="run only this case, or a FILE.toml (repeatable)"
    )
    parser.add_argument(
        "--trace", action="store_true", help="list the places where it looks for files and no record says why"
    )
    parser.add_argument("--compaction", choices=("manual", "auto", "resume"), help="default: manual, or the case's")
    parser.add_argument("--read", nargs="*", action="extend", metavar="FILE", help="with DIR: what the agent reads")
    parser.add_argument("--skill", nargs="*", action="extend", metavar="NAME", help="with DIR: the skills it invokes")
    parser.add_argument("--trust", choices=("yes", "no"), help="with DIR: mark the project as trusted, or not")
    parser.add_argument("--record", action="store_true", help="write cases and evidence, ready for a pull request")
    parser.add_argument(
        "--out", dest="record_to", metavar="FOLDER", help="where --record writes (default: probe-record)"
    )
    parser.add_argument(
        "--timeout", type=_seconds, default=TIMEOUT, metavar="SECONDS", help="for each step (default: %(default)g)"
    )
    add_report_options(parser, FORMATS)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86_400:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of seconds between 0 and 86400")
    return seconds


def _say(message: str) -> None:
    print(without_log_commands(printable(message)), file=sys.stderr, flush=True)


def _check_usage(args: argparse.Namespace, replays: bool) -> None:
    if replays and (args.dir is not None or args.read is not None or args.skill is not None or args.trust):
        raise OutlastError("DIR, --read, --skill and --trust are for a repository: a case brings its own files.")
    if args.record_to is not None and not args.record:
        raise OutlastError("--out says where --record writes: add --record.")
    if args.record_to is not None and os.path.exists(args.record_to) and not os.path.isdir(args.record_to):
        raise OutlastError(f"{args.record_to}: not a folder")


def _install(args: argparse.Namespace, catalogue: Catalogue, cache: Path) -> Installation:
    release = catalogue.release(args.harness)
    installation = find_installation(release.id, args.bin, timeout=args.timeout, cache=cache)
    if "@" in args.harness and installation.version != release.version:
        raise OutlastError(f"{installation.program} is release {installation.version}, not {release.version}.")
    check_compaction(installation, args.compaction or "manual")
    return installation


def _replay(args: argparse.Namespace, catalogue: Catalogue, cache: Path) -> tuple[Installation, Measurement]:
    harness = catalogue.release(args.harness).id
    only_traces = args.trace and not args.case and args.catalogue is None
    cases = [] if only_traces else select_cases(catalogue, harness, args.case)
    installation = _install(args, catalogue, cache)
    subject: Subject = "case-files" if any(map(is_case_file, args.case)) else "catalogue"
    measurement = Measurement(catalogue, subject, harness, installation.version, ())
    cases = cases if args.case else for_release(cases, installation.version)
    if args.trace:
        _say(f"Tracing {installation.program}, which takes several runs...")
        notes: list[str] = []
        chosen = cases if args.case else cases_to_trace(catalogue, installation)
        traces = {case.id: traced(catalogue, case, installation, notes.append) for case in chosen}
        cases = [*traces.values(), *(case for case in cases if case.id not in traces)]
        looked_for = sorted({place for case in traces.values() for place in case.places})
        places = explanations(catalogue.release(f"{harness}@{installation.version}"), looked_for)
        measurement = attrs.evolve(measurement, notes=tuple(notes), places=places)
    trials = []
    for number, case in enumerate(cases, 1):
        trials.append(replay_case(catalogue, case, installation, args.compaction))
        _say(f"[{number}/{len(cases)}] {trial_line(trials[-1])}")
    return installation, attrs.evolve(measurement, trials=tuple(trials))


def _check(args: argparse.Namespace, catalogue: Catalogue, cache: Path) -> tuple[Installation, Measurement]:
    snapshot, start = confined_snapshot(args.dir or "."), portable(args.dir or ".")
    read = {written: find_file(snapshot, start, written) for written in args.read or ()}
    if missing := [written for written, path in read.items() if path is None]:
        raise OutlastError("\n".join(f"{written}: no such file in the repository" for written in missing))
    scenario = Scenario(
        args.harness,
        start,
        read=None if args.read is None else tuple(filter(None, read.values())),
        skills=None if args.skill is None else tuple(args.skill),
        trusted=None if args.trust is None else args.trust == "yes",
    )
    installation = _install(args, catalogue, cache)
    if sys.stderr.isatty():
        _say(f"Running {installation.program} in the sandbox...")
    return installation, probe_repository(catalogue, snapshot, scenario, installation, args.compaction or "manual")


def run(args: argparse.Namespace) -> int:
    replays = bool(args.case) or args.trace or args.catalogue == "" or (args.catalogue is not None and args.dir is None)
    _check_usage(args, replays)
    catalogue = load_catalogue(args.catalogue or None)
    driver_for(catalogue.release(args.harness).id)
    with unwinding_on_signals(), scratch_folder() as cache:
        installation, measurement = (_replay if replays else _check)(args, catalogue, cache)
        recorded = record(measurement, installation, args.record_to or "probe-record", _say) if args.record else []
    emit(FORMATS, attrs.evolve(measurement, recorded=tuple(recorded)), args)
    return 1 if measurement.disagreements or measurement.unexplained else 0
