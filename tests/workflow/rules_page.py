"""The manual's table of rules, `docs/rules.md`, made from the registry."""

from outlast.findings.registry import RULES
from outlast.report.common.markdown import table

_OPENING = """\
# Rules

<!-- Generated from src/outlast/findings/rules/ by `python -m tests.generate`. -->

Each finding of [`check`](check.md) and [`predict`](predict.md) comes from one of these rules, worst first. Ids are
permanent. `outlast.toml` can change a severity or ignore a finding. The last column says whether `outlast fix` can
repair some cases.
"""


def rules_page() -> str:
    rows = ([f"`{rule.id}`", rule.severity, rule.meaning, "yes" if rule.is_fixable else ""] for rule in RULES.values())
    return "\n".join([_OPENING, *table(["Id", "Severity", "Meaning", "Fix"], rows)]) + "\n"
