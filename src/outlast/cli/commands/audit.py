"""Compare a snapshot with the disk and, given a session, with what the model got back after its last compaction.

example: outlast audit --snapshot before.json --with-summary
"""

import argparse

from outlast.carry.saved_files.audit import audit_snapshot
from outlast.carry.saved_files.snapshot import load_snapshot
from outlast.cli.options.sessions import chosen_transcript
from outlast.cli.output import add_report_options, emit
from outlast.report.snapshot_audit import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="check against this transcript")
    parser.add_argument("--snapshot", required=True, metavar="FILE", help="what `outlast snapshot` wrote")
    parser.add_argument("--session", metavar="PREFIX", help="check against the session whose id starts so")
    parser.add_argument("--with-summary", action="store_true", help="check against this project's newest session")
    parser.add_argument("--skills-dir", action="append", metavar="DIR", help="where the skills are now; repeatable")
    parser.add_argument("--claude-md", metavar="FILE", help="where CLAUDE.md is now")
    parser.add_argument("--memory", metavar="FILE", help="where MEMORY.md is now")
    add_report_options(parser, FORMATS, out=True, file_format="markdown")
    parser.add_argument("--fail-on-problem", action="store_true", help="exit 1 if there is a problem")


def run(args: argparse.Namespace) -> int:
    snapshot = load_snapshot(args.snapshot)
    transcript = chosen_transcript(args) if args.file or args.session or args.with_summary else None
    audit = audit_snapshot(
        snapshot, transcript, skills_dirs=args.skills_dir, claude_md=args.claude_md, memory=args.memory
    )
    emit(FORMATS, audit, args, detail=f"{len(audit.problems)} problem(s)", private=True)
    return int(args.fail_on_problem and bool(audit.problems))
