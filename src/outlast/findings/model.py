"""What a person should hear about in a survey's predictions, worst first, each with its remedy."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import attrs

from outlast.base.ranges import Range, is_blank
from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.kinds.discovery import Discovery, Exclusion
from outlast.catalogue.model import Release
from outlast.catalogue.records import Grade
from outlast.formats.markdown import possible_imports
from outlast.predict.discovery.known_files import is_ordinary_page
from outlast.predict.results import Cause, Prediction, Problem, Span, best_routes
from outlast.predict.spans import support
from outlast.predict.survey import Survey
from outlast.project import paths

Severity = Literal["error", "warning", "note"]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

# Permanent ids, worst first, with the severity that each has unless a team says otherwise.
CODES: dict[str, Severity] = {
    "unreadable": "error",
    "malformed-settings": "error",
    "must-survive": "error",
    "must-survive-missing": "error",
    "cut-by-budget": "error",
    "broken-import": "error",
    "untrusted": "warning",
    "hidden-file": "warning",
    "no-instructions": "warning",
    "misnamed-file": "warning",
    "dropped-file": "warning",
    "import-refused": "warning",
    "lost-at-compaction": "warning",
    "hook-output-cut": "warning",
    "hook-output-dropped": "warning",
    "skill-end-cut": "warning",
    "listing-cut": "warning",
    "unloaded-file": "warning",
    "drifted-rule": "warning",
    "foreign-key": "warning",
    "glob-matches-nothing": "warning",
    "malformed-front-matter": "warning",
    "out-of-reach": "note",
    "name-taken": "note",
    "import-not-followed": "note",
    "unread-settings": "note",
    "gone-until-triggered": "note",
    "skills-crowded-out": "note",
    "scenario": "note",
}
_BY_CAUSE: dict[Cause | None, str] = {
    "untrusted": "untrusted",
    "hidden": "hidden-file",
    "name-taken": "name-taken",
    "unapproved": "untrusted",
    "misnamed": "misnamed-file",
    "invalid": "dropped-file",
    "import-refused": "import-refused",
    "import-not-followed": "import-not-followed",
    "output-dropped": "hook-output-dropped",
    "not-searched": "unloaded-file",
    "out-of-reach": "out-of-reach",
}
_REMEDIES: dict[str, str] = {
    "unreadable": "Until it can be read, this report says nothing about it.",
    "malformed-settings": "Mend the file.",
    "broken-import": "Correct the path, or put it in backticks if it is not meant as an import.",
    "must-survive": "Put it in a file that this harness loads at start.",
    "skill-end-cut": "Put what matters most at the top, and move reference material to other files.",
    "hidden-file": "Import it from the file that hides it, or merge the two.",
    "name-taken": "Rename one of the two, unless they are copies.",
    "misnamed-file": "Rename the file.",
    "out-of-reach": "Start the agent in its folder, or move the file.",
    "dropped-file": "Mend its front matter.",
    "import-not-followed": "Put the text in the importing file, if this harness must have it.",
    "foreign-key": "Add the harness's own key, unless the file is meant to load always.",
    "glob-matches-nothing": "Correct the glob, or delete the rule if its files are gone.",
    "malformed-front-matter": "Quote values that hold a colon or start with a star.",
}
# Harnesses read each other's files, so a file that one passes over may be meant for another.
_ONLY_IF_NONE_LOADS = frozenset({"unloaded-file", "misnamed-file", "name-taken"})
_OPENING_BYTES = 1024
_PRINTING = re.compile(rb"\b(?:echo|printf|cat)\b")


@attrs.frozen(slots=False)
class Finding:
    """`text` is the first instruction affected, where it may be quoted. `bytes` is None for a whole-file problem.

    `ranges` is all the text that does not arrive or stay. `starts` are the folders that it shows from, if not the
    root. `related` are other files that have a part in it, and `target` is what a broken import names.
    """

    code: str
    severity: Severity
    harness: str
    file: str
    path: str
    line: int
    bytes: Range | None
    text: str | None
    message: str
    remedy: str
    evidence: Grade
    disputed: bool
    records: tuple[str, ...]
    ranges: tuple[Range, ...] = ()
    starts: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    target: str = ""


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    codes = {code: position for position, code in enumerate(CODES)}
    return sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), codes.get(f.code, len(codes)), f.path, f.line))


def findings_of(survey: Survey) -> list[Finding]:
    """For the harnesses in use, or for all where the project configures none."""
    predictions = [p for p in survey.predictions if p.release.id in survey.in_use] or list(survey.predictions)
    found = [_weighed(survey, each, finding) for each in predictions for finding in harness_findings(survey, each)]
    return without_moot(found, predictions)


def _weighed(survey: Survey, prediction: Prediction, finding: Finding) -> Finding:
    """A hidden file that opens by importing what the harness does load is an adapter for another harness."""
    if finding.code != "hidden-file":
        return finding
    opening = survey.snapshot.content(finding.file)[:_OPENING_BYTES].decode("utf-8", "replace")
    imported = {paths.join(paths.parent(finding.file), path) for path in possible_imports(opening)}
    is_adapter = bool(imported) and any(span.present.touched and span.file in imported for span in prediction.spans)
    return attrs.evolve(finding, severity="note") if is_adapter else finding


def without_moot(findings: Iterable[Finding], predictions: Sequence[Prediction]) -> list[Finding]:
    """Worst first. A file that nothing loads is reported once, and only if nothing else explains it."""
    found, releases = worst_first(findings), {each.release.id: each.release for each in reversed(predictions)}
    settled = {
        span.file for p in predictions for span in p.spans if span.verdict != "ignored" or span.cause == "disabled"
    }
    explained = {finding.file for finding in found if finding.code != "unloaded-file"}
    # The harness that has a record about this very kind of file gives the best reason.
    candidates = sorted((f for f in found if f.code == "unloaded-file"), key=lambda f: not _is_specific(f, releases))
    unloaded = {finding.file: finding for finding in reversed(candidates)}
    return [
        finding
        for finding in found
        if not (finding.code in _ONLY_IF_NONE_LOADS and finding.file in settled)
        and not (
            finding.code == "unloaded-file" and (finding.file in explained or unloaded[finding.file] is not finding)
        )
    ]


def _is_specific(finding: Finding, releases: dict[str, Release]) -> bool:
    exclusion = releases[finding.harness].get(Exclusion, finding.records[-1]) if finding.records else None
    return bool(exclusion.behaviour.patterns if exclusion else finding.records)


def harness_findings(survey: Survey, prediction: Prediction) -> Iterator[Finding]:
    """At most one finding of each code for each file, besides its problems."""
    release, dropped = prediction.release, set()
    start = paths.join(survey.snapshot.root, prediction.scenario.start)
    for file, spans in prediction.by_file().items():
        seen = _by_code(survey, release, spans)
        is_never_sent = seen and all(span.verdict == "ignored" for span in spans)
        if is_never_sent and is_ordinary_page(survey.catalogue, survey.snapshot, file):
            continue
        for code, (span, ranges) in seen.items():
            if code not in ("unloaded-file", "out-of-reach") or paths.is_inside(file, start):
                yield span_finding(survey, release, span, ranges, code)
        if "dropped-file" in seen:
            dropped.add(file)
    for problem in prediction.problems:
        if problem.code != "malformed-front-matter" or problem.file not in dropped:
            yield _problem_finding(survey, release, problem)


def _by_code(survey: Survey, release: Release, spans: list[Span]) -> dict[str, tuple[Span, list[Range]]]:
    """For each code that applies to one file's text: its first span, and all its ranges."""
    seen: dict[str, tuple[Span, list[Range]]] = {}
    if len(spans) > 1:
        # Of two reasons for one file, a refused import says more than that the file is hidden.
        routes = [span for span in spans if span.part != "read"]
        spans = sorted(routes, key=lambda span: span.cause != "import-refused") or spans
    for within, span in best_routes(spans):
        code = _code_of(release, span)
        if code and not is_blank(survey.snapshot.content(span.file), within):
            seen.setdefault(code, (span, []))[1].append(within)
    return seen


def _code_of(release: Release, span: Span) -> str | None:
    if span.part == "read":
        return None
    if span.cause == "cut-at-load":
        codes = {"hook": "hook-output-cut", "listing": "listing-cut", "body": "skill-end-cut"}
        return codes.get(span.part, "cut-by-budget")
    if span.cause == "cut-at-compaction":
        budget = release.get(Budget, span.records[-1])
        return "skills-crowded-out" if budget and budget.behaviour.per == "total" else "skill-end-cut"
    if span.verdict == "lost":
        return "lost-at-compaction"
    if span.verdict in ("returns", "unknown") and span.part == "text" and not span.cause:
        return "gone-until-triggered"
    return _BY_CAUSE.get(span.cause)


def remedy_for(release: Release, records: tuple[str, ...]) -> str | None:
    """The advice of the last record, since that one decided the matter. A slot that was not won decides nothing."""
    budgets = ((name, release.get(Budget, name)) for name in reversed(records))
    deciding = next((name for name, budget in budgets if not budget or budget.behaviour.effect == "limits"), None)
    record = next((record for record in release.records if record.id == deciding), None)
    behaviour = (record.era_at(release.version).behaviour if record else None) or {}
    remedy: str | None = behaviour.get("remedy")
    return remedy


def _message(span: Span, code: str, file_size: int, within: Range) -> str:
    if span.verdict == "lost":
        what = "is a hook's output, which is" if span.part == "hook" else "is"
        return f"{what} gone for good after a compaction"
    if span.verdict in ("returns", "unknown") and not span.cause:
        return (
            "may be gone after a compaction"
            if span.verdict == "unknown"
            else "is gone after a compaction until triggered again"
        )
    if code == "listing-cut":
        return f"is not fully listed: {span.reason}"
    if code == "skills-crowded-out":
        return f"may be dropped at a compaction: {span.reason}"
    if span.verdict == "cut":
        extent = "is cut entirely" if within == (0, file_size) else "is cut from here on"
        return f"{extent}{' at a compaction' if span.cause == 'cut-at-compaction' else ''}: {span.reason}"
    return f"does not load: {span.reason}"


def span_finding(survey: Survey, release: Release, span: Span, ranges: Sequence[Range], code: str) -> Finding:
    """About `ranges` of the span's file, the first of which the span covers."""
    within = ranges[0]
    line, text = survey.first_instruction(span.file, within)
    is_misspelt = code == "misnamed-file" and release.get(Discovery, span.records[-1]) is not None
    data = survey.snapshot.content(span.file)
    # Many start hooks only set things up, and so have no output to lose.
    is_command = span.part == "hook" and span.path == span.via
    may_be_silent = is_command and not any(_PRINTING.search(data, *stretch) for stretch in ranges)
    return Finding(
        code=code,
        severity="note" if code == "lost-at-compaction" and may_be_silent else CODES[code],
        harness=release.id,
        file=span.file,
        path=span.path,
        line=line,
        bytes=within,
        text=text,
        message=_message(span, code, len(data), within),
        remedy=(None if is_misspelt else remedy_for(release, span.records)) or _REMEDIES.get(code, ""),
        evidence=span.evidence,
        disputed=span.disputed,
        records=span.records,
        ranges=tuple(ranges),
    )


def _problem_finding(survey: Survey, release: Release, problem: Problem) -> Finding:
    grade, disputed, _ = support(release, problem.records)
    return Finding(
        code=problem.code,
        severity=CODES[problem.code],
        harness=release.id,
        file=problem.file,
        path=survey.snapshot.display(problem.file),
        line=problem.line,
        bytes=None,
        text=None,
        message=problem.message,
        remedy=_REMEDIES.get(problem.code) or remedy_for(release, problem.records) or "",
        evidence=grade,
        disputed=disputed,
        records=problem.records,
        target=problem.target,
    )
