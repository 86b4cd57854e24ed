"""Rules about text that loads, and is gone after a compaction."""

import re

from outlast.findings.lines import prose_of
from outlast.findings.model import Finding, Rule, Stage
from outlast.findings.repository import RepositoryPredictions

_PRINTING = re.compile(rb"\b(?:echo|printf|cat)\b")


def _has_no_prose(repository: RepositoryPredictions, finding: Finding) -> bool:
    return not prose_of(repository.snapshot, finding.file)


def _may_be_silent(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Many start hooks only set things up, and so have no output to lose."""
    span, data = finding.span, repository.snapshot.content(finding.file)
    is_command = span is not None and span.part == "hook" and span.path == span.via
    return is_command and not any(_PRINTING.search(data, *stretch) for stretch in finding.ranges)


LOST_AT_COMPACTION = Rule(
    "lost-at-compaction",
    "warning",
    "Text loads once and is gone for good after a compaction. For nested and scoped files, it is one note.",
    stage=Stage.LOADS_ONCE,
    matches=lambda _, span: span.verdict == "lost",
    is_summed=True,
    is_moot=lambda repository, finding: _has_no_prose(repository, finding) or _may_be_silent(repository, finding),
    is_meant=lambda _, finding: (
        finding.span is not None and finding.span.part == "text" and not finding.span.present.start
    ),
)
GONE_UNTIL_TRIGGERED = Rule(
    "gone-until-triggered",
    "note",
    "A nested or path-scoped rule is gone after a compaction until it is triggered again.",
    stage=Stage.LOADS_AGAIN,
    matches=lambda _, span: span.verdict in ("returns", "unknown") and span.part == "text" and not span.cause,
    is_moot=_has_no_prose,
)
