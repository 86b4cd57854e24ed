"""What a prediction says."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import attrs

from outlast.base.ranges import Range
from outlast.catalogue.model import Release
from outlast.catalogue.records import Grade
from outlast.predict.scenario import Scenario

Verdict = Literal["survives", "returns", "lost", "cut", "ignored", "dormant", "unknown"]
Part = Literal["text", "listing", "body", "setting", "hook", "read"]
Cause = Literal[
    "not-searched",
    "out-of-reach",
    "misnamed",
    "hidden",
    "name-taken",
    "untrusted",
    "unapproved",
    "excluded",
    "disabled",
    "invalid",
    "harness-fails",
    "unreadable",
    "front-matter",
    "comment",
    "import-not-followed",
    "import-refused",
    "output-dropped",
    "not-printed",
    "not-triggered",
    "no-match",
    "cut-at-load",
    "cut-at-compaction",
    "cannot-run",
    "wrong-settings-file",
    "subagent-only",
    "withheld",
    "gap",
]
ProblemCode = Literal[
    "malformed-settings",
    "unread-settings",
    "misplaced-key",
    "malformed-front-matter",
    "foreign-key",
    "glob-matches-nothing",
    "broken-import",
    "hook-output-dropped",
    "unreadable",
    "scenario",
]

# Text that nobody expects in the conversation.
MARKUP: tuple[Cause, ...] = ("front-matter", "comment", "not-printed", "subagent-only")
BEST_FIRST: tuple[Verdict, ...] = ("survives", "returns", "unknown", "lost", "cut", "dormant", "ignored")


class Presence(NamedTuple):
    """Whether the model has some text: at the start, after reads and skills, after a compaction, after those again."""

    start: bool = False
    touched: bool = False
    compacted: bool = False
    retouched: bool = False


@attrs.frozen(slots=False)
class Span:
    """A half-open range of a file's bytes, on one route to the model.

    `file` is absolute and holds the text; `path` is the same for display. `via` is the path that the harness found,
    which differs for a symlink or an import. `cause` and `reason` say why text is absent; `records` are the facts used.
    `depends_on` names the assumed conditions that could change the verdict. `remedy` is advice that fits this file
    better than any record's, and `remarks` are sentences on what else shaped the route. If the release is older than
    all evidence on the route, the verdict is that of the release `known_from`, and `evidence` is `unknown`.
    Where the verdict is `unknown`, a hook's code or other releases may suggest a `likely` one.
    """

    file: str
    path: str
    bytes: Range
    lines: tuple[int, int]
    verdict: Verdict
    present: Presence
    part: Part
    via: str
    route: str
    trigger: str
    cause: Cause | None
    reason: str
    evidence: Grade
    disputed: bool
    extrapolated: bool
    records: tuple[str, ...]
    depends_on: tuple[str, ...] = ()
    remedy: str = ""
    remarks: tuple[str, ...] = ()
    known_from: str | None = None
    likely: Verdict | None = None

    @property
    def deciding_record(self) -> str | None:
        """The record that settled the verdict: `records` are in the order in which they were applied."""
        return self.records[-1] if self.records else None

    @property
    def is_unjudged(self) -> bool:
        """Whether it is not even known if the text loads."""
        return self.verdict == "unknown" and self.cause in ("gap", "name-taken")

    @property
    def is_markup(self) -> bool:
        """Front matter, comments, a script's code and a subagent's own text, which nobody expects to be sent."""
        return self.cause in MARKUP


@attrs.frozen(order=True)
class Problem:
    """Something wrong with a file, met on the way. The prediction already allows for what the harness does about it."""

    file: str
    line: int
    code: ProblemCode
    message: str
    records: tuple[str, ...] = ()
    target: str = ""  # What a broken import names, as it is written.
    remedy: str = ""  # Where the rule's own does not fit.


@attrs.frozen
class BudgetUse:
    """The demand on a shared budget, in the record's unit."""

    record: str
    unit: str
    limit: int
    wanted: int


@attrs.frozen
class ConditionValue:
    """A fact about the session, such as its model: given by the user, read from their set-up, or assumed."""

    name: str
    title: str
    value: str
    source: Literal["given", "read", "assumed"]
    choices: tuple[str, ...]


@attrs.frozen(order=True)
class GapInUse:
    """Something in the set-up that the catalogue cannot judge. `file` is what uses it, or empty if no file does."""

    record: str
    file: str
    reason: str


@attrs.frozen
class Prediction:
    """The fate of each file in one harness and scenario.

    `start_tokens` estimates what the files add to the first request. `found_by_harness` are the files that it loads
    by its own rules, which reports may quote even if git ignores them or they are in the home.
    """

    release: Release
    scenario: Scenario
    spans: tuple[Span, ...]
    problems: tuple[Problem, ...]
    budgets: tuple[BudgetUse, ...]
    assumptions: tuple[str, ...]
    start_tokens: int
    found_by_harness: frozenset[str] = frozenset()
    conditions: tuple[ConditionValue, ...] = ()
    gaps: tuple[GapInUse, ...] = ()

    @property
    def covers(self) -> str:
        """Whose requests the prediction is about."""
        return f"the {self.scenario.subagent} subagent" if self.scenario.subagent else "the main conversation"

    def by_file(self) -> dict[str, list[Span]]:
        files: dict[str, list[Span]] = {}
        for span in self.spans:
            files.setdefault(span.file, []).append(span)
        return files


def best_routes(spans: Sequence[Span]) -> list[tuple[Range, Span]]:
    """One file's bytes in order, each stretch with the span that serves it best."""
    if len(spans) == 1 or all(earlier.bytes[1] <= later.bytes[0] for earlier, later in pairwise(spans)):
        return [(span.bytes, span) for span in spans]
    ranked = sorted(spans, key=lambda span: BEST_FIRST.index(span.verdict))
    stretches: list[tuple[Range, Span]] = []
    for begin, end in pairwise(sorted({edge for span in spans for edge in span.bytes})):
        best = next((span for span in ranked if span.bytes[0] <= begin < span.bytes[1]), None)
        if stretches and stretches[-1][1] is best:
            stretches[-1] = ((stretches[-1][0][0], end), best)
        elif best is not None:
            stretches.append(((begin, end), best))
    return stretches or [(ranked[0].bytes, ranked[0])]


def presence_at(spans: Iterable[Span], offset: int) -> Presence:
    """Whether one byte of a file is there at each checkpoint, by any route."""
    here = [span.present for span in spans if span.bytes[0] <= offset < span.bytes[1]]
    return Presence(*map(any, zip(*here, strict=True)))
