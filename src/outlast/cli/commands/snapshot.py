"""Record skills, CLAUDE.md and MEMORY.md before a compaction, for `outlast audit` to compare afterwards.

example: outlast snapshot -o before.json
"""

import argparse

from outlast.carry.saved_files.snapshot import take_snapshot
from outlast.cli.output import deliver, warn


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--skills-dir",
        action="append",
        metavar="DIR",
        help="a folder of skills; repeatable (default: ~/.claude/skills, ./skills, ./.claude/skills)",
    )
    places = "default: the first in ./, ~/.claude/, ~/, ./.claude/"
    parser.add_argument("--claude-md", metavar="FILE", help=f"the CLAUDE.md to record ({places})")
    parser.add_argument("--memory", metavar="FILE", help=f"the MEMORY.md to record ({places})")
    parser.add_argument("-o", "--out", metavar="FILE", help="write the snapshot here instead of printing it")
    parser.add_argument("--format", choices=("json",), help="default: json")


def run(args: argparse.Namespace) -> int:
    snapshot = take_snapshot(args.skills_dir, args.claude_md, args.memory, warn)
    claude_md, memory = ("yes" if file else "no" for file in (snapshot.claude_md, snapshot.memory_md))
    detail = f"{len(snapshot.skills)} skill(s), CLAUDE.md {claude_md}, MEMORY.md {memory}"
    # Standard output may not be UTF-8, and escaped JSON reads the same everywhere.
    deliver(snapshot.to_json(ascii_only=args.out is None), args.out, detail, mode=0o600)
    return 0
