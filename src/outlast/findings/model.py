"""Rules, and the findings that they produce."""

import enum
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

import attrs

from outlast.base.ranges import Range
from outlast.catalogue.model import Release
from outlast.catalogue.records import Grade
from outlast.findings.repository import RepositoryPredictions
from outlast.predict.results import Cause, ConditionValue, Span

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
    or from `find`, which is given the findings so far. `predict` calls that only if it `is_seen_in_one_session`.
    One that `is_moot` is dropped, and one that `is_meant` becomes a note. The notes of a rule that `is_summed` are
    told once for each harness. `wording` replaces the usual message about a span. A record's remedy comes first.
    """

    id: str
    severity: Severity
    meaning: str
    remedy: str = ""
    stage: Stage | None = None
    is_fixable: bool = False
    is_summed: bool = False
    is_always_shown: bool = False
    is_seen_in_one_session: bool = False
    wording: str | None = None
    matches: Callable[[Release, Span], bool] = _never
    find: Callable[[RepositoryPredictions, Sequence["Finding"]], Iterable["Finding"]] = lambda *_: ()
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
    `amount` measures a problem that can grow. It replaces the lesser findings about the paths that it `explains`.
    It `depends_on` conditions that had to be assumed.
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
    amount: int = 0
    explains: tuple[str, ...] = ()
    span: Span | None = None
    ranges: tuple[Range, ...] = ()
    starts: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    evidence: Grade = "unknown"
    disputed: bool = False
    predates_evidence: bool = False
    records: tuple[str, ...] = ()
    depends_on: tuple[ConditionValue, ...] = ()


def without_notes(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity != "note"]
