"""Rules, and the findings that they produce."""

import enum
from collections.abc import Callable, Iterable
from typing import Literal

import attrs

from outlast.base.ranges import Range
from outlast.catalogue.model import Release
from outlast.catalogue.records import Grade
from outlast.findings.repository import RepositoryPredictions
from outlast.predict.results import Cause, Span

Severity = Literal["error", "warning", "note"]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class Stage(enum.IntEnum):
    """How far a text gets. For `--since`, reaching a later stage is a gain, although it makes a new finding."""

    NEVER_LOADS = 1
    LOADS_ONCE = 2
    LOADS_AGAIN = 3


def _never(*_: object) -> bool:
    return False


@attrs.frozen(eq=False)
class Rule:
    """One kind of finding, with all that outlast knows about it. Its `id` is permanent.

    A finding comes from each span that the rule `matches`, from each of the evaluator's problems that has its id,
    or from a function in its module. `wording` replaces the usual message about a span. One that `is_moot` is
    dropped, and one that `is_meant` becomes a note. A record's remedy comes before the rule's.
    """

    id: str
    severity: Severity
    meaning: str
    remedy: str = ""
    stage: Stage | None = None
    is_fixable: bool = False
    wording: str | None = None
    matches: Callable[[Release, Span], bool] = _never
    is_moot: Callable[[RepositoryPredictions, "Finding"], bool] = _never
    is_meant: Callable[[RepositoryPredictions, "Finding"], bool] = _never


def caused_by(*causes: Cause, part: str | None = None) -> Callable[[Release, Span], bool]:
    return lambda _, span: span.cause in causes and part in (None, span.part)


@attrs.frozen
class Finding:
    """One thing that is wrong with a file, for one harness or, without `harness`, for all.

    `ranges` is all the text that does not arrive or stay, `span` the prediction for its start, and `text` its first
    instruction, if that may be quoted. `subject` tells two problems of one file apart, such as what a broken import
    names. `starts` are the start folders that show it, if the root does not. `related` files have a part in it.
    """

    rule: Rule
    file: str
    path: str
    line: int
    message: str
    severity: Severity = attrs.Factory(lambda self: self.rule.severity, takes_self=True)
    remedy: str = attrs.Factory(lambda self: self.rule.remedy, takes_self=True)
    harness: str = ""
    text: str | None = None
    subject: str = ""
    span: Span | None = None
    ranges: tuple[Range, ...] = ()
    starts: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    evidence: Grade = "unknown"
    disputed: bool = False
    records: tuple[str, ...] = ()


def without_notes(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity != "note"]
