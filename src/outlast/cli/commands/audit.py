"""Compare a snapshot with the disk and, given a session, with what the model got back after its last compaction.

example: outlast audit --snapshot before.json --with-summary
"""

import argparse

from outlast.cli.options.sessions import chosen_transcript
from outlast.cli.output import deliver


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="check against this transcript")
    parser.add_argument("--snapshot", required=True, metavar="FILE", help="what `outlast snapshot` wrote")
    parser.add_argument("--session", metavar="PREFIX", help="check against the session whose id starts so")
    parser.add_argument("--with-summary", action="store_true", help="check against this project's newest session")
    parser.add_argument("--skills-dir", action="append", metavar="DIR", help="where the skills are now; repeatable")
    parser.add_argument("--claude-md", metavar="FILE", help="where CLAUDE.md is now")
    parser.add_argument("--memory", metavar="FILE", help="where MEMORY.md is now")
    parser.add_argument("--out", metavar="FILE", help="write the report here instead of printing it")
    parser.add_argument("--format", choices=("text", "markdown", "json"), help="default: text, or markdown with --out")
    parser.add_argument("--fail-on-problem", action="store_true", help="exit 1 if there is a problem")


def run(args: argparse.Namespace) -> int:
    from outlast.carry.saved_files.audit import audit_snapshot
    from outlast.carry.saved_files.snapshot import load_snapshot
    from outlast.report.common.terminal import Terminal
    from outlast.report.snapshot_audit import as_json, as_markdown, as_text

    snapshot = load_snapshot(args.snapshot)
    transcript = chosen_transcript(args) if args.file or args.session or args.with_summary else None
    audit = audit_snapshot(
        snapshot, transcript, skills_dirs=args.skills_dir, claude_md=args.claude_md, memory=args.memory
    )
    form = args.format or ("markdown" if args.out else "text")
    if form == "text":
        report = as_text(audit, Terminal() if args.out else Terminal.detect())
    else:
        report = as_json(audit) if form == "json" else as_markdown(audit)
    deliver(report, args.out, f"{len(audit.problems)} problem(s)", mode=0o600)
    return int(args.fail_on_problem and bool(audit.problems))
