"""What the answers of `predict` and `why` take for granted."""

from collections.abc import Iterable

from outlast.base.wording import counted
from outlast.catalogue.versions import version_key
from outlast.predict.results import Prediction
from outlast.predict.survey import Survey
from outlast.project import paths
from outlast.report.common.evidence import release_name


def dependence(prediction: Prediction, name: str) -> str:
    """The end of a sentence on what depends on a condition that had to be assumed."""
    condition = next(each for each in prediction.conditions if each.name == name)
    other = next((choice for choice in condition.choices if choice != condition.value), "VALUE")
    return f"{condition.title}, assumed to be {condition.value}. Try `--assume {name}={other}`."


def unjudged(survey: Survey, predictions: Iterable[Prediction]) -> list[str]:
    """A sentence for each known gap in the catalogue that the set-up uses."""
    files: dict[tuple[str, str], set[str]] = {}
    for prediction in predictions:
        for gap in prediction.gaps:
            files.setdefault((prediction.release.harness.name, gap.reason), set()).update(filter(None, [gap.file]))
    sentences = []
    for (name, reason), found in files.items():
        more = f" and {len(found) - 1:,} more" if len(found) > 1 else ""
        place = f" ({survey.snapshot.display(min(found))}{more})" if found else ""
        sentences.append(f"Not judged for {name}{place}: {reason}.")
    return sentences


def uncertainties(survey: Survey, prediction: Prediction) -> list[str]:
    """What one harness's verdicts depend on, and what could not be judged."""
    files: dict[str, set[str]] = {}
    for span in prediction.spans:
        for name in span.depends_on:
            files.setdefault(name, set()).add(span.path)
    harness, sentences = prediction.release.harness.name, []
    for name, found in files.items():
        sentences.append(
            f"What {harness} does with {counted(len(found), 'file')} depends on {dependence(prediction, name)}"
        )
    if guessed := {span.path: span.known_from for span in prediction.spans if span.known_from}:
        first, later = min(guessed), min(guessed.values(), key=version_key)
        more = f" and {len(guessed) - 1:,} more" if len(guessed) > 1 else ""
        sentences.append(
            f"Not known for {first}{more}: {release_name(prediction.release)} was not measured, "
            f"so the verdict is that of {later} or later."
        )
    release = prediction.release
    unsettled = {record.id for record in release.records if record.may_have_begun(release.version)}
    if open_files := {span.path for span in prediction.spans if not unsettled.isdisjoint(span.records)}:
        sentences.append(
            f"{harness} changed how it treats {counted(len(open_files), 'file')} here, and it is not known whether "
            f"that was before or after {release.version}. The earlier behaviour is assumed; `why` gives both."
        )
    return sentences + unjudged(survey, [prediction])


def assumptions(survey: Survey, *, with_uncertainties: bool = True) -> list[str]:
    scenario, snapshot = survey.predictions[0].scenario, survey.snapshot
    start = snapshot.display(paths.join(snapshot.root, scenario.start))
    lines = [f"The agent starts {'at the root' if start == '.' else f'in {start}'}."]
    if scenario.subagent:
        lines.append(f"The answers are for {survey.predictions[0].covers}.")
    if scenario.is_long:
        lines.append(
            "Assumes a long session: every on-demand file has loaded, "
            "and none is among the recent files restored after a compaction."
        )
    else:
        read = ", ".join(snapshot.display(paths.join(snapshot.root, path)) for path in scenario.read or ())
        lines.append(f"It invokes {', '.join(scenario.skills or ()) or 'no skill'}, then reads {read or 'no file'}.")
    lines.append("Text that only the summary might keep counts as gone.")
    if snapshot.home is None:
        lines.append("User-level files are left out.")
    for prediction in survey.predictions:
        name = prediction.release.harness.name
        lines += (line if name in line else f"{name}: {line}" for line in prediction.assumptions)
        lines += uncertainties(survey, prediction) if with_uncertainties else []
    return lines


def session_in_brief(survey: Survey) -> str:
    scenario, snapshot = survey.predictions[0].scenario, survey.snapshot
    start = snapshot.display(paths.join(snapshot.root, scenario.start))
    session = "a long session" if scenario.is_long else "the session given,"
    return (
        f"For {survey.predictions[0].covers}, in {session} started {'at the root' if start == '.' else f'in {start}'}."
    )
