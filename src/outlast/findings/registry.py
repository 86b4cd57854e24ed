"""Every rule, worst first. A new rule is declared in its family's module under `rules/`, and named here."""

from collections.abc import Iterable

from outlast.findings.model import SEVERITIES, Finding
from outlast.findings.rules import budgets, compaction, drift, hidden, imports, required, scopes, setup

_WORST_FIRST = (
    setup.UNREADABLE,
    setup.MALFORMED_SETTINGS,
    required.MUST_SURVIVE,
    required.MUST_SURVIVE_MISSING,
    budgets.CUT_BY_BUDGET,
    imports.BROKEN_IMPORT,
    setup.UNTRUSTED,
    hidden.HIDDEN_FILE,
    hidden.NO_INSTRUCTIONS,
    hidden.MISNAMED_FILE,
    scopes.DROPPED_FILE,
    imports.IMPORT_REFUSED,
    compaction.LOST_AT_COMPACTION,
    budgets.HOOK_OUTPUT_CUT,
    setup.HOOK_OUTPUT_DROPPED,
    budgets.SKILL_END_CUT,
    budgets.LISTING_CUT,
    hidden.UNLOADED_FILE,
    drift.DRIFTED_RULE,
    scopes.FOREIGN_KEY,
    scopes.GLOB_MATCHES_NOTHING,
    scopes.MALFORMED_FRONT_MATTER,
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
