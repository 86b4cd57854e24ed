"""What a real harness did with each canary, as text or JSON."""

from collections.abc import Iterator

from outlast.base.wording import counted, one_line
from outlast.catalogue.cases import CHECKPOINTS
from outlast.probe.results import CanaryResult, Measurement, Trial, suspects
from outlast.report.common.document import json_document
from outlast.report.common.formats import Formats, View
from outlast.report.common.terminal import Terminal

_LEGEND = (
    "Each passage has four marks: at the start, after reads and skills, after a compaction, and after the same reads "
    "again. Y means that it was in the model's request, and a dot that it was not."
)
_SHOWN = 40


def _path(measurement: Measurement, name: str) -> str:
    return name.removeprefix("repo/") if measurement.subject == "repository" else name


def _presence(marks: str) -> dict[str, bool | None]:
    return {name: None if mark == "?" else mark == "Y" for name, mark in zip(CHECKPOINTS, marks, strict=True)}


def _json(measurement: Measurement, _: View) -> str:
    def canary(result: CanaryResult) -> dict[str, object]:
        return {
            "case": result.case,
            "path": _path(measurement, result.canary.path),
            "line": result.line,
            "offset": result.canary.offset,
            "expected": _presence(result.expected),
            "predicted": _presence(result.predicted.marks),
            "observed": _presence(result.seen),
            "records": result.predicted.records,
        }

    def session(trial: Trial) -> dict[str, object]:
        return {
            "id": trial.case.id,
            "compaction": trial.case.compaction,
            "read": [_path(measurement, name) for name in trial.case.read],
            "skills": trial.case.skills,
            **{name: value for name in ("setup", "subagent") if (value := getattr(trial.case, name))},
            "checked": len(trial.results),
            "agrees": not trial.disagreements,
        }

    body: dict[str, object] = {
        "harness": measurement.harness,
        "version": measurement.version,
        "subject": measurement.subject,
        "catalogue": {"version": measurement.catalogue.version, "digest": measurement.catalogue.digest},
        "checked": len(measurement.results),
        "disagreements": list(map(canary, measurement.disagreements)),
        "confirmed": measurement.confirmed,
        "contradicted": measurement.contradicted,
        "cases": list(map(session, measurement.trials)),
        "canaries": list(map(canary, measurement.results)),
        "notes": measurement.notes,
        "recorded": measurement.recorded,
    }
    if measurement.places is not None:
        body["places"] = [{"path": place, "records": records} for place, records in measurement.places.items()]
    return json_document("probe", body)


def trial_line(trial: Trial) -> str:
    wrong = len(trial.disagreements)
    checked = counted(len(trial.results), "canary", "canaries")
    return f"{trial.case.id}: {checked}, {counted(wrong, 'disagreement') if wrong else 'as expected'}"


def _text(measurement: Measurement, view: View) -> str:
    terminal, recorded = view.terminal, measurement.recorded
    name = measurement.catalogue.release(measurement.harness).harness.name
    lines = [terminal.paint(f"{name} {measurement.version}", "bold"), terminal.wrap(_what_ran(measurement))]
    lines += _table(measurement, terminal)
    for label, records in (("Confirms", measurement.confirmed), ("Contradicts", measurement.contradicted)):
        if records and (measurement.subject == "catalogue" or label == "Contradicts"):
            names = ", ".join(record.partition("/")[2] for record in records)
            lines += ["", terminal.wrap(f"{label} {counted(len(records), 'record')}: {names}", rest="  ")]
    lines += [""] + [terminal.wrap(note, "note: ") for note in measurement.notes]
    lines += [f"Wrote {one_line(path)}" for path in recorded]
    wrong, checked = len(measurement.disagreements), counted(len(measurement.results), "canary", "canaries")
    verdict = f"{checked} checked, {counted(wrong, 'disagreement') if wrong else 'no disagreements'}."
    if unknown := sum(result.predicted.marks == "????" for result in measurement.results):
        verdict += f" The catalogue makes no prediction for {unknown:,}."
    lines.append(terminal.paint(verdict, "red" if wrong else "green"))
    if wrong and not recorded:
        lines.append("Add --record to write the observations as cases and evidence.")
    lines += _places(measurement, terminal)
    return "\n".join(lines) + "\n"


def _places(measurement: Measurement, terminal: Terminal) -> Iterator[str]:
    if measurement.places is None:
        return
    looked, unexplained = f"It looked for {counted(len(measurement.places), 'place')}", measurement.unexplained
    if not unexplained:
        yield terminal.paint(f"{looked}, and a record explains each one.", "green")
        return
    yield from ("", terminal.paint(f"{looked}. No record explains {len(unexplained):,} of them:", "red"))
    yield from (f"  {one_line(place)}" for place in unexplained)
    yield "Describe each in a record, or list it in a record of kind `gap`."


def _what_ran(measurement: Measurement) -> str:
    if measurement.subject != "repository":
        return f"Ran {counted(len(measurement.trials), 'case')}."
    case = measurement.trials[0].case
    files = counted(len({result.canary.path for result in measurement.results}), "file")
    compaction = {"manual": "compacted", "auto": "compacted by itself", "resume": "was resumed around a compaction"}
    return (
        f"Put canaries (unique tokens) in a copy of {files}. The agent read {counted(len(case.read), 'file')}, "
        f"invoked {counted(len(case.skills), 'skill')} and {compaction[case.compaction]}."
    )


def _table(measurement: Measurement, terminal: Terminal) -> Iterator[str]:
    """Every canary of a case file, which is a question; otherwise only the surprises."""
    asked = measurement.subject == "case-files"
    wanted = [each for each in measurement.results if asked or not each.agrees]
    results = list({(f.case, f.canary.path, f.line, f.expected, f.seen): f for f in wanted}.values())
    with_prediction = asked or any(result.predicted.marks != result.expected for result in results)
    if not results:
        return
    yield from ("", terminal.paint(f"seen  expected  {'predicted  ' if with_prediction else ''}where", "bold"))
    previous = None
    for result in results if asked else results[:_SHOWN]:
        if result.case != previous and len(measurement.trials) > 1:
            yield terminal.paint(result.case, "cyan")
        previous = result.case
        seen = result.seen if result.agrees else terminal.paint(result.seen, "red")
        predicted = f"{result.predicted.marks:11}" if with_prediction else ""
        where = f"{one_line(_path(measurement, result.canary.path))}:{result.line}"
        behind = ", ".join(record.partition("/")[2] for record in suspects(measurement.catalogue, result))
        yield f"{seen}  {result.expected:10}{predicted}{where}" + (
            terminal.paint(f" ({behind})", "dim") if behind else ""
        )
    if not asked and len(results) > _SHOWN:
        yield f"... and {len(results) - _SHOWN:,} more lines, which --format json lists"
    yield from ("", terminal.wrap(_LEGEND))


FORMATS: Formats[Measurement] = {"text": _text, "json": _json}
