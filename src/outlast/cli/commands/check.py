"""Gate a repository's instructions: exit 1 if any finding is an error.

Looks from the root and from every folder that has instructions, with the project
trusted and nothing from your home. outlast.toml names the team's harnesses, what
must survive a compaction, and which findings to ignore.

example: outlast check --since origin/main --format github
"""

import argparse

from outlast.cli.options.check_settings import add_repository, choose_team, open_repository
from outlast.cli.output import add_format, deliver
from outlast.findings.check import Checked, check
from outlast.findings.repository import RepositoryPredictions
from outlast.report.common.terminal import Progress, Terminal


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    parser.add_argument("--since", metavar="GIT_REF", help="report only what is worse than it was there")
    add_format(parser, "text", "json", "sarif", "github")
    parser.add_argument("--all", action="store_true", help="list every finding, notes too")
    parser.add_argument("--out", metavar="FILE", help="write the report to a file")


def run(args: argparse.Namespace) -> int:
    snapshot = open_repository(args.dir)
    team = choose_team(args, snapshot)
    with Progress() as progress:
        outlook = RepositoryPredictions(team, snapshot, progress)
        if args.since is None:
            checked = check(outlook)
        else:
            from outlast.findings.since import check_since

            checked = check_since(outlook, args.since)
    deliver(_render(checked, args), args.out)
    return 1 if checked.count("error") else 0


def _render(checked: Checked, args: argparse.Namespace) -> str:
    if args.format == "json":
        from outlast.report.check import json as check_json

        return check_json.render(checked)
    if args.format == "sarif":
        from outlast.report.check import sarif as check_sarif

        return check_sarif.render(checked, everything=args.all)
    if args.format == "github":
        from outlast.report.check import github as check_github

        return check_github.render(checked, everything=args.all)
    from outlast.report.check import text as check_text

    return check_text.render(checked, Terminal() if args.out else Terminal.detect(), everything=args.all)
