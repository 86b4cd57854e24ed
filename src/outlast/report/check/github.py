"""`check` as GitHub Actions workflow commands, which show as annotations on a pull request."""

from outlast.base.wording import one_line, printable, without_log_commands
from outlast.findings.check import Checked
from outlast.findings.joined import JoinedFinding
from outlast.report.check.summary import assumptions, shown, title, totals
from outlast.report.common.formats import View

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_PROPERTY = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A", ":": "%3A", ",": "%2C"})


def render(checked: Checked, view: View) -> str:
    summary = [f"{title(checked.repository)}.", totals(checked), *assumptions(checked.repository, checked.ignored)]
    last = without_log_commands(f"outlast check: {one_line(' '.join(summary))}")
    return "\n".join([*map(_annotation, shown(checked, everything=view.everything)), last]) + "\n"


def _annotation(item: JoinedFinding) -> str:
    finding = item.finding
    path = without_log_commands(printable(finding.path.translate(_PROPERTY)))
    place = f"file={path},line={max(finding.line, 1)},title=outlast {finding.rule.id}"
    message = without_log_commands(one_line(item.sentence)).replace("%", "%25")
    return f"::{_COMMANDS[finding.severity]} {place}::{message}"
