"""Show what each compaction of a session dropped or weakened, with a line to paste back.

example: outlast audit-compact --fail-on-drop --kind constraint
"""

import argparse
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from outlast.audit.items import KINDS
from outlast.base.errors import OutlastError
from outlast.cli.options.sessions import add_session_arguments, chosen_transcript
from outlast.cli.output import deliver

if TYPE_CHECKING:
    from outlast.report.audit.model import AuditReport
    from outlast.transcripts.events import Event
    from outlast.transcripts.transcript import Transcript

_PRIVATE = 0o600


def configure(parser: argparse.ArgumentParser) -> None:
    add_session_arguments(parser)
    parser.add_argument("--all", action="store_true", help="list every item, not one screen of losses")
    parser.add_argument(
        "--kind",
        action="append",
        choices=(*KINDS, "instructions"),
        metavar="KIND",
        help="report and gate on this kind only; repeatable: %(choices)s",
    )
    parser.add_argument("--fail-on-drop", action="store_true", help="exit 1 if anything was dropped or weakened")
    parser.add_argument("--format", choices=("text", "markdown", "json"), help="default: text, or markdown with --out")
    parser.add_argument("--out", metavar="PATH", help="write the whole report to this file")


def run(args: argparse.Namespace) -> int:
    from outlast.audit.compactions import audit
    from outlast.report.audit.model import AuditReport
    from outlast.report.sessions import tool_name

    transcript = chosen_transcript(args)
    _refuse_to_overwrite(transcript.path, args.out)
    compactions = () if transcript.unauditable else tuple(audit(_with_progress(transcript)))
    report = AuditReport(
        transcript.session,
        transcript.path,
        compactions,
        transcript.skipped_lines,
        tuple(transcript.caveats),
        transcript.unauditable,
    )
    if args.kind:
        report = report.narrowed(args.kind)
    deliver(
        _render(report, args), args.out, f"{tool_name(report.session.harness)} / {report.session.id}", mode=_PRIVATE
    )
    if args.fail_on_drop and report.unauditable:
        raise OutlastError(f"{report.path}: cannot be audited, so --fail-on-drop cannot pass")
    return int(args.fail_on_drop and report.has_loss)


def _refuse_to_overwrite(transcript: str, out: str | None) -> None:
    if out and os.path.exists(out) and os.path.samefile(out, transcript):
        raise OutlastError(f"{out}: this is the transcript itself; choose another --out")


def _with_progress(transcript: "Transcript") -> Iterator["Event"]:
    from outlast.report.common.terminal import Progress

    with Progress() as progress:
        for count, event in enumerate(transcript.events(file_output=False, usage=False)):
            if not count % 500:
                progress(f"Auditing: {count:,} events read")
            yield event


def _render(report: "AuditReport", args: argparse.Namespace) -> str:
    from outlast.report.audit.json import render_json
    from outlast.report.audit.markdown import render_markdown
    from outlast.report.audit.text import render_text
    from outlast.report.common.terminal import Terminal

    chosen = args.format or ("markdown" if args.out else "text")
    if chosen == "text":
        return render_text(report, Terminal() if args.out else Terminal.detect(), everything=args.all or bool(args.out))
    return render_json(report) if chosen == "json" else render_markdown(report)
