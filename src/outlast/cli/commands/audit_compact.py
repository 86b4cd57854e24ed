"""Show which rules each compaction of a session lost, with a line to paste back.

example: outlast audit-compact --fail-on-drop --kind constraint
"""

import argparse
import os
from collections.abc import Iterable, Iterator

from outlast.audit.items import KINDS
from outlast.base.errors import OutlastError
from outlast.base.locations import short_name
from outlast.carry.audited_session import audited_session
from outlast.cli.options.sessions import add_session_arguments, chosen_transcript
from outlast.cli.output import add_report_options, emit
from outlast.report.audit.formats import FORMATS
from outlast.report.common.terminal import Progress
from outlast.transcripts.events import Event


def configure(parser: argparse.ArgumentParser) -> None:
    add_session_arguments(parser)
    parser.add_argument("--all", action="store_true", help="also list possible rules, notes, values and what was kept")
    parser.add_argument(
        "--kind",
        action="append",
        choices=(*KINDS, "instructions"),
        metavar="KIND",
        help="report and gate on this kind only; repeatable: %(choices)s",
    )
    parser.add_argument("--fail-on-drop", action="store_true", help="exit 1 if the default report lists a loss")
    add_report_options(parser, FORMATS, out=True, file_format="markdown")


def run(args: argparse.Namespace) -> int:
    transcript = chosen_transcript(args)
    if args.out and os.path.exists(args.out) and os.path.samefile(args.out, transcript.path):
        raise OutlastError(f"{args.out}: this is the transcript itself; choose another --out")
    audit = audited_session(transcript, args.kind or (), _with_progress)
    args.all = args.all or bool(args.out)
    emit(FORMATS, audit, args, detail=f"{short_name(audit.session.harness)} / {audit.session.id}", private=True)
    if args.fail_on_drop and audit.unauditable:
        raise OutlastError(f"{audit.path}: cannot be audited, so --fail-on-drop cannot pass")
    return int(args.fail_on_drop and audit.has_loss)


def _with_progress(events: Iterable[Event]) -> Iterator[Event]:
    with Progress() as progress:
        for count, event in enumerate(events):
            if not count % 500:
                progress(f"Auditing: {count:,} events read")
            yield event
