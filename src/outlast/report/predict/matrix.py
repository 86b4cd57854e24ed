"""A survey as a table of files against harnesses, and the words that go around it, for every format."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from outlast.base.ranges import is_blank
from outlast.base.wording import counted
from outlast.catalogue.model import Release
from outlast.catalogue.records import GRADES
from outlast.findings.joined import JoinedFinding, by_kind, joined
from outlast.findings.session import Forecast
from outlast.predict.results import Prediction, Span, Verdict
from outlast.predict.spans import support
from outlast.predict.survey import Survey, telling_routes
from outlast.project import paths

MEANINGS: dict[Verdict, str] = {
    "survives": "there after a compaction",
    "returns": "gone until triggered again",
    "lost": "gone for good",
    "cut": "past a size limit",
    "dormant": "not triggered",
    "unknown": "not known",
    "ignored": "never loaded",
}
WORST_FIRST: tuple[Verdict, ...] = ("cut", "lost", "unknown", "returns", "survives", "dormant", "ignored")
_SMALLEST_GROUP = 3
_ROWS_BEFORE_GROUPING = 10
_TOOL_FOLDER = re.compile(r"(?:^|/)\.[^/]+/[^/]+/")


class Row(NamedTuple):
    """One file, or several with a place and their verdicts in common. `spans` decide the first file's verdicts."""

    label: str
    files: tuple[str, ...]
    spans: tuple[Span | None, ...]
    is_split: bool = False  # Whether its pattern names another row too, so that its whole label is needed.

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return tuple([span.verdict if span else "ignored" for span in self.spans])


def deciding_span(survey: Survey, spans: Sequence[Span]) -> Span:
    """The span that sums a file up: the worst verdict for any part, where each part has its best route."""
    if len(spans) == 1:
        return spans[0]
    data = survey.snapshot.content(spans[0].file)
    telling = [span for within, span in telling_routes(spans) if not span.is_markup and not is_blank(data, within)]
    return min(telling or spans, key=lambda span: WORST_FIRST.index(span.verdict))


def file_rows(survey: Survey) -> list[Row]:
    """A row for each file: the project's from the root down, then the user's."""
    by_file = [prediction.by_file() for prediction in survey.predictions]
    rows = [
        Row(
            survey.snapshot.display(file),
            (file,),
            tuple(deciding_span(survey, spans[file]) if file in spans else None for spans in by_file),
        )
        for file in {file for spans in by_file for file in spans}
    ]
    return sorted(rows, key=lambda row: _place(row.label))


def _place(label: str) -> tuple[bool, bool, bool, list[str], str]:
    folder, _, name = label.rpartition("/")
    return label.startswith(("~", "..")), bool(folder), label.startswith("."), folder.split("/"), name


def _family(label: str) -> str:
    """A pattern for files of one sort: those in one tool's folder, or of one name."""
    name = paths.name_of(label)
    if found := _TOOL_FOLDER.search(label):
        above = "" if found.start() == 0 else "~/" if label[: found.start()] == "~" else "**/"
        return f"{above}{found[0].lstrip('/')}*"
    return f"**/{name}" if "/" in label else label


def _neighbours(label: str) -> str:
    return f"{label.rpartition('/')[0]}/*" if "/" in label else label


def grouped_rows(rows: list[Row]) -> list[Row]:
    """`file_rows` with look-alikes folded together once there are too many to read."""
    if len(rows) <= _ROWS_BEFORE_GROUPING:
        return rows
    return _folded(_folded(rows, _family), _neighbours)


def _folded(rows: list[Row], family_of: Callable[[str], str]) -> list[Row]:
    groups: dict[tuple[str, tuple[Verdict, ...]], list[Row]] = {}
    for row in rows:
        groups.setdefault((family_of(row.label) if len(row.files) == 1 else row.label, row.verdicts), []).append(row)
    large = Counter(family for (family, _), members in groups.items() if len(members) >= _SMALLEST_GROUP)
    folded = []
    for (family, _), members in groups.items():
        label = f"{family} ({len(members)})"
        if large[family] > 1:
            first = members[0].label.removeprefix(family.removesuffix("*"))
            label += f" like {paths.parent(first) if paths.stem_of(first).isupper() else first}"
        files = tuple(row.files[0] for row in members)
        folded += (
            members if len(members) < _SMALLEST_GROUP else [Row(label, files, members[0].spans, large[family] > 1)]
        )
    return folded


def usual_evidence(prediction: Prediction) -> str:
    """The tag of most of the prediction, with what qualifies it."""
    spans = prediction.spans
    grades = Counter(span.evidence for span in spans if span.verdict != "unknown")
    whole = support(prediction.release, [f"{prediction.release.id}/harness"])
    if 2 * sum(span.known_from is not None for span in spans) > len(spans):
        return "not measured"
    grade = min(grades, key=lambda grade: (-grades[grade], GRADES.index(grade))) if grades else whole.grade
    extrapolated = any(span.extrapolated for span in spans) if spans else whole.extrapolated
    return f"{grade}, extrapolated" if extrapolated else grade


def records_used(prediction: Prediction) -> list[str]:
    cited = {name for span in prediction.spans for name in span.records}
    return sorted(cited | {use.record for use in prediction.budgets})


def errors_in_brief(forecast: Forecast) -> str:
    """The sentence that a report leads with. Empty if there is no error."""
    errors = joined(forecast.survey.catalogue, (each for each in forecast.findings if each.severity == "error"))
    kinds = dict.fromkeys(f"{each.finding.rule.id} ({each.names or 'any harness'})" for each in errors)
    return f"{counted(len(errors), 'error')}: {', '.join(kinds)}." if errors else ""


class Concern(NamedTuple):
    """Findings of one kind, told by the first of them. `others` counts their other files."""

    first: JoinedFinding
    others: int

    @property
    def likewise(self) -> str:
        return f" Likewise {counted(self.others, 'more file')}." if self.others else ""


def concerns(forecast: Forecast, *, everything: bool = False) -> list[Concern]:
    found = joined(forecast.survey.catalogue, forecast.findings)
    kinds = [[each] for each in found] if everything else by_kind(found)
    return [Concern(kind[0], len({each.finding.file for each in kind}) - 1) for kind in kinds]


class Omission(NamedTuple):
    """The files that one harness ignores for one kind of reason."""

    release: Release
    reason: str
    paths: list[str]


def omissions(survey: Survey, rows: Sequence[Row]) -> list[Omission]:
    found: list[Omission] = []
    for column, prediction in enumerate(survey.predictions):
        reasons: dict[tuple[object, ...], Omission] = {}
        for row in rows:
            span = row.spans[column]
            if span and span.verdict == "ignored":
                kind = (span.cause, span.reason if span.cause in ("not-searched", "out-of-reach") else None)
                if kind not in reasons:
                    reasons[kind] = Omission(prediction.release, span.reason, [])
                reasons[kind].paths.append(row.label)
        found += reasons.values()
    return found
