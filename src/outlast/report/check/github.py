"""`check` as GitHub Actions workflow commands, which show as annotations on a pull request."""

from outlast.base.wording import one_line, printable
from outlast.findings.check import Checked
from outlast.report.check.items import JoinedFinding, assumptions, items, title, totals

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_PROPERTY = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A", ":": "%3A", ",": "%2C"})


def render(checked: Checked, *, everything: bool = False) -> str:
    found = items(checked.outlook, checked.findings)
    lines = [_annotation(item) for item in found if everything or item.finding.severity != "note"]
    summary = " ".join(
        [f"{title(checked.outlook)}.", totals(checked, found), *assumptions(checked.outlook, checked.ignored)]
    )
    # The runner obeys its older commands, ##[NAME], anywhere in a line that is not itself a command.
    return "\n".join([*lines, f"outlast check: {one_line(summary).replace('##[', '## [')}"]) + "\n"


def _annotation(item: JoinedFinding) -> str:
    finding = item.finding
    path = printable(finding.path.translate(_PROPERTY))
    place = f"file={path},line={max(finding.line, 1)},title=outlast {finding.code}"
    return f"::{_COMMANDS[finding.severity]} {place}::{one_line(item.sentence).replace('%', '%25')}"
