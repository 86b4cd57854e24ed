"""`catalogue lint`: each fault with its file, line and key."""

import os

from outlast.base.wording import counted, one_line
from outlast.contribute.lint import LintResult
from outlast.report.common.document import json_document
from outlast.report.common.formats import Formats, View


def _text(outcome: LintResult, view: View) -> str:
    terminal = view.terminal
    lines = [one_line(f"Rewrote {file}") for file in outcome.rewritten]
    for fault, line in outcome.faults:
        place = terminal.paint(one_line(fault.file + (f":{line}" if line else "")), "bold")
        said = one_line(f"{fault.key}: {fault.message}" if fault.key else fault.message)
        lines.append(f"{place}: {said} {terminal.paint(f'[{fault.lint}]', 'dim')}")
    verdict = counted(len(outcome.faults), "fault") if outcome.faults else "No faults"
    replayed = "all" if outcome.replayed == outcome.cases else f"{outcome.replayed:,}"
    extent = f"{counted(outcome.records, 'record')} and {counted(outcome.cases, 'case')} ({replayed} replayed)"
    lines.append(f"{terminal.paint(verdict, 'red' if outcome.faults else 'green')} in {extent}.")
    return "\n".join(lines) + "\n"


def _json(outcome: LintResult, _: View) -> str:
    faults = [
        {"lint": fault.lint, "file": fault.file, "line": line, "key": fault.key, "message": fault.message}
        for fault, line in outcome.faults
    ]
    counts = {"records": outcome.records, "cases": outcome.cases, "replayed": outcome.replayed}
    body = {"folder": os.path.abspath(outcome.folder), **counts, "rewritten": outcome.rewritten, "faults": faults}
    return json_document("catalogue-lint", body)


FORMATS: Formats[LintResult] = {"text": _text, "json": _json}
