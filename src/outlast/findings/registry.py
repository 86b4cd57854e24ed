"""Every rule, worst first. A new rule is declared in its family's module under `rules/`, and named here."""

from collections.abc import Iterable

from outlast.findings.model import SEVERITIES, Finding
from outlast.findings.rules import (
    budgets,
    change,
    compaction,
    coverage,
    drift,
    hidden,
    imports,
    links,
    required,
    scopes,
    setup,
    spelling,
)

_WORST_FIRST = (
    setup.UNREADABLE,
    setup.MALFORMED_SETTINGS,
    change.INSTRUCTIONS_LOST,
    required.MUST_SURVIVE,
    required.MUST_SURVIVE_MISSING,
    budgets.CUT_BY_BUDGET,
    imports.BROKEN_IMPORT,
    budgets.START_TOKENS,
    change.GATE_LOOSENED,
    setup.UNTRUSTED,
    setup.MISPLACED_KEY,
    links.LINK_AS_TEXT,
    hidden.HIDDEN_FILE,
    coverage.NO_INSTRUCTIONS,
    hidden.MISNAMED_FILE,
    spelling.LETTER_CASE,
    scopes.DROPPED_FILE,
    imports.IMPORT_REFUSED,
    coverage.COVERAGE_GAP,
    spelling.LOADS_BY_ACCIDENT,
    compaction.LOST_AT_COMPACTION,
    budgets.HOOK_OUTPUT_CUT,
    setup.HOOK_CANNOT_RUN,
    setup.HOOK_OUTPUT_DROPPED,
    budgets.SKILL_END_CUT,
    budgets.LISTING_CUT,
    hidden.UNLOADED_FILE,
    links.DEAD_LINK,
    drift.DRIFTED_RULE,
    scopes.FOREIGN_KEY,
    scopes.GLOB_MATCHES_NOTHING,
    scopes.MALFORMED_FRONT_MATTER,
    setup.NOT_JUDGED,
    budgets.BUDGET_NEARLY_FULL,
    hidden.OUT_OF_REACH,
    hidden.NAME_TAKEN,
    imports.IMPORT_NOT_FOLLOWED,
    setup.UNREAD_SETTINGS,
    compaction.GONE_UNTIL_TRIGGERED,
    budgets.SKILLS_CROWDED_OUT,
    setup.SCENARIO,
)
RULES = {rule.id: rule for rule in _WORST_FIRST}
_POSITIONS = {rule: position for position, rule in enumerate(_WORST_FIRST)}


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), _POSITIONS[f.rule], f.path, f.line))
