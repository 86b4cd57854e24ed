"""Predict which instructions reach each harness, and which outlast a compaction.

Without --read or --skill, it assumes a long session in which every on-demand
file has loaded.

example: outlast predict services/api --harness codex-cli --harness claude-code
"""

import argparse

from outlast.cli.options.scenarios import add_scenario, open_session
from outlast.cli.output import add_report_options, emit, warn
from outlast.findings.session import forecast
from outlast.predict.survey import Survey
from outlast.report.predict.formats import FORMATS

_WARNED = ("unreadable", "malformed-settings", "malformed-front-matter", "scenario")
_MOST_WARNINGS = 5


def configure(parser: argparse.ArgumentParser) -> None:
    add_scenario(parser)
    add_report_options(parser, FORMATS, out=True)
    parser.add_argument("--all", action="store_true", help="list every file and finding, ungrouped")


def run(args: argparse.Namespace) -> int:
    with open_session(args) as session:
        result = forecast(*session)
    emit(FORMATS, result, args)
    _warn_of_problems(result.survey, None if args.all else _MOST_WARNINGS)
    return 0


def _warn_of_problems(survey: Survey, most: int | None) -> None:
    """One line for each file that could not be read as it was meant to be."""
    warnings: dict[object, str] = {}
    problems = [problem for each in survey.predictions for problem in each.problems if problem.code in _WARNED]
    for problem in sorted(problems, key=lambda problem: _WARNED.index(problem.code)):
        place = f"{survey.snapshot.display(problem.file)}:{problem.line}: " if problem.line else ""
        warnings.setdefault(problem.file if place else problem.message, place + problem.message)
    for warning in list(warnings.values())[:most]:
        warn(warning)
    if most and len(warnings) > most:
        warn(f"and {len(warnings) - most:,} more; --all lists them")
