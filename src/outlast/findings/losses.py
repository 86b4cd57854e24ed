"""The finding for text that a prediction shows not to arrive or not to stay."""

import re
from collections.abc import Sequence

from outlast.base.ranges import Range, line_at
from outlast.findings.advice import remedy_for
from outlast.findings.model import Finding, Rule
from outlast.formats.front_matter import read_front_matter
from outlast.predict.results import Prediction, Span
from outlast.predict.survey import Survey


def loss_finding(survey: Survey, prediction: Prediction, span: Span, ranges: Sequence[Range], rule: Rule) -> Finding:
    """About `ranges` of the span's file, the first of which the span covers."""
    release = prediction.release
    line, text = survey.first_instruction(span.file, ranges[0])
    if span.cause == "invalid":
        line = _line_at_fault(survey.snapshot.content(span.file), span.reason)
    is_whole = ranges[0] == (0, len(survey.snapshot.content(span.file)))
    return Finding(
        rule,
        span.file,
        span.via if span.cause == "misnamed" else span.path,
        line,
        rule.wording.format(reason=span.reason) if rule.wording else _what_happens(span, is_whole),
        remedy=remedy_for(survey.snapshot, release, span) or rule.remedy,
        harness=release.id,
        text=text,
        span=span,
        ranges=tuple(ranges),
        evidence=span.evidence,
        disputed=span.disputed,
        predates_evidence=span.known_from is not None,
        records=span.records,
        depends_on=tuple(each for each in prediction.conditions if each.name in span.depends_on),
    )


def _line_at_fault(data: bytes, reason: str) -> int:
    """That of the front matter's key which the reason names, else the first."""
    keys = read_front_matter(data, "lines").ranges
    return line_at(data, next((keys[key][0] for key in re.findall(r"`([\w-]+)", reason) if key in keys), 0))


def _what_happens(span: Span, is_whole: bool) -> str:
    if span.verdict == "lost":
        subject = "is a hook's output, which is" if span.part == "hook" else "is"
        return f"{subject} gone for good after a compaction"
    if span.verdict == "returns":
        return "is gone after a compaction until triggered again"
    if span.verdict == "cut":
        extent = "entirely" if is_whole else "from here on"
        return f"is cut {extent}{' at a compaction' if span.cause == 'cut-at-compaction' else ''}: {span.reason}"
    if span.cause is None:
        return "may be gone after a compaction"
    return f"{'may' if span.verdict == 'unknown' else 'does'} not load: {span.reason}"
