"""Predict which instructions reach each harness, and which outlast a compaction.

Without --read or --skill, the session is a long one in which everything that
can load on demand has.

example: outlast predict services/api --harness codex-cli --harness claude-code
"""

import argparse

from outlast.cli.options.scenarios import add_scenario, open_project, survey_for
from outlast.cli.output import add_format, deliver, warn
from outlast.predict.survey import Survey
from outlast.report.common.terminal import Terminal

_WARNED = ("unreadable", "malformed-settings", "malformed-front-matter", "scenario")
_MOST_WARNINGS = 5


def configure(parser: argparse.ArgumentParser) -> None:
    add_scenario(parser)
    add_format(parser, "text", "markdown", "html", "json")
    parser.add_argument("--all", action="store_true", help="list every file and finding, ungrouped")
    parser.add_argument("--out", metavar="FILE", help="write the report to a file")


def run(args: argparse.Namespace) -> int:
    survey = survey_for(args, *open_project(args))
    deliver(_render(survey, args), args.out)
    _warn_of_problems(survey, None if args.all else _MOST_WARNINGS)
    return 0


def _render(survey: Survey, args: argparse.Namespace) -> str:
    if args.format == "json":
        from outlast.report.predict import json as predict_json

        return predict_json.render(survey)
    if args.format == "html":
        from outlast.report.predict import html as predict_html

        return predict_html.render(survey)
    if args.format == "markdown":
        from outlast.report.predict import markdown as predict_markdown

        return predict_markdown.render(survey, everything=args.all)
    from outlast.report.predict import text as predict_text

    return predict_text.render(survey, Terminal() if args.out else Terminal.detect(), everything=args.all)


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
