"""What a real harness did with each canary, as text or JSON."""

from collections.abc import Iterator, Sequence

from outlast.base.wording import one_line
from outlast.catalogue.cases import CHECKPOINTS
from outlast.probe.results import CanaryResult, Measurement, Trial, suspects
from outlast.report.common.document import json_document
from outlast.report.common.terminal import Terminal

_LEGEND = "Marks: Y if in the request at start, after reads and skills, after compaction, after repeating them."
_SHOWN = 40


def _path(measurement: Measurement, name: str) -> str:
    return name.removeprefix("repo/") if measurement.subject == "repository" else name


def _presence(marks: str) -> dict[str, bool | None]:
    return {name: None if mark == "?" else mark == "Y" for name, mark in zip(CHECKPOINTS, marks, strict=True)}


def probe_json(measurement: Measurement, recorded: Sequence[str]) -> str:
    def canary(finding: CanaryResult) -> dict[str, object]:
        return {
            "case": finding.case,
            "path": _path(measurement, finding.canary.path),
            "line": finding.line,
            "offset": finding.canary.offset,
            "expected": _presence(finding.expected),
            "predicted": _presence(finding.predicted.marks),
            "observed": _presence(finding.seen),
            "records": finding.predicted.records,
        }

    def session(trial: Trial) -> dict[str, object]:
        return {
            "id": trial.case.id,
            "compaction": trial.case.compaction,
            "read": [_path(measurement, name) for name in trial.case.read],
            "skills": trial.case.skills,
            "checked": len(trial.findings),
            "agrees": not trial.disagreements,
        }

    body = {
        "harness": measurement.harness,
        "version": measurement.version,
        "subject": measurement.subject,
        "catalogue": {"version": measurement.catalogue.version, "digest": measurement.catalogue.digest},
        "checked": len(measurement.findings),
        "disagreements": list(map(canary, measurement.disagreements)),
        "confirmed": measurement.confirmed,
        "contradicted": measurement.contradicted,
        "cases": list(map(session, measurement.trials)),
        "canaries": list(map(canary, measurement.findings)),
        "notes": measurement.notes,
        "recorded": list(recorded),
    }
    return json_document("probe", body)


def _count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def trial_line(trial: Trial) -> str:
    wrong = len(trial.disagreements)
    checked = _count(len(trial.findings), "canary", "canaries")
    return f"{trial.case.id}: {checked}, {_count(wrong, 'disagreement') if wrong else 'as expected'}"


def probe_text(measurement: Measurement, recorded: Sequence[str], terminal: Terminal) -> str:
    name = measurement.catalogue.release(measurement.harness).harness.name
    lines = [terminal.paint(f"{name} {measurement.version}", "bold"), terminal.wrap(_what_ran(measurement))]
    lines += _table(measurement, terminal)
    for label, records in (("Confirms", measurement.confirmed), ("Contradicts", measurement.contradicted)):
        if records and (measurement.subject == "catalogue" or label == "Contradicts"):
            names = ", ".join(record.partition("/")[2] for record in records)
            lines += ["", terminal.wrap(f"{label} {_count(len(records), 'record')}: {names}", rest="  ")]
    lines += [""] + [terminal.wrap(note, "note: ") for note in measurement.notes]
    lines += [f"Wrote {one_line(path)}" for path in recorded]
    wrong, checked = len(measurement.disagreements), _count(len(measurement.findings), "canary", "canaries")
    verdict = f"{checked} checked, {_count(wrong, 'disagreement') if wrong else 'no disagreements'}."
    lines.append(terminal.paint(verdict, "red" if wrong else "green"))
    if wrong and not recorded:
        lines.append("Add --record to write the observations as cases and evidence.")
    return "\n".join(lines) + "\n"


def _what_ran(measurement: Measurement) -> str:
    if measurement.subject != "repository":
        return f"Ran {_count(len(measurement.trials), 'case')}."
    case = measurement.trials[0].case
    files = _count(len({finding.canary.path for finding in measurement.findings}), "file")
    compaction = {"manual": "compacted", "auto": "compacted by itself", "resume": "was resumed around a compaction"}
    return (
        f"Canaries in a copy of {files}. The agent read {_count(len(case.read), 'file')}, "
        f"invoked {_count(len(case.skills), 'skill')} and {compaction[case.compaction]}."
    )


def _table(measurement: Measurement, terminal: Terminal) -> Iterator[str]:
    """Every canary of a case file, which is a question; otherwise only the surprises."""
    asked = measurement.subject == "case-files"
    wanted = [each for each in measurement.findings if asked or not (each.agrees and each.as_predicted)]
    findings = list({(f.case, f.canary.path, f.line, f.expected, f.seen): f for f in wanted}.values())
    with_prediction = asked or any(finding.predicted.marks != finding.expected for finding in findings)
    if not findings:
        return
    yield from ("", terminal.paint(f"seen  expected  {'predicted  ' * with_prediction}where", "bold"))
    previous = None
    for finding in findings if asked else findings[:_SHOWN]:
        if finding.case != previous and len(measurement.trials) > 1:
            yield terminal.paint(finding.case, "cyan")
        previous = finding.case
        seen = finding.seen if finding.agrees else terminal.paint(finding.seen, "red")
        predicted = f"{finding.predicted.marks:11}" * with_prediction
        where = f"{one_line(_path(measurement, finding.canary.path))}:{finding.line}"
        behind = ", ".join(record.partition("/")[2] for record in suspects(measurement.catalogue, finding))
        yield f"{seen}  {finding.expected:10}{predicted}{where}" + (
            terminal.paint(f" ({behind})", "dim") * bool(behind)
        )
    if not asked and len(findings) > _SHOWN:
        yield f"... and {len(findings) - _SHOWN:,} more lines, which --format json lists"
    yield from ("", terminal.wrap(_LEGEND))
