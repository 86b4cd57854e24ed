"""`why` from start to end, for the command and the Python interface."""

import os

from outlast.base.errors import OutlastError
from outlast.base.wording import one_line
from outlast.catalogue.pinning.choice import Choice
from outlast.findings.advice import remedy_for
from outlast.findings.alternatives import alternatives
from outlast.findings.session import SessionOptions, find_file, lenient_config, session_survey
from outlast.predict.locate import Explanation, Passage, passage_at, passages_in, passages_saying
from outlast.predict.nearby import files_nearby
from outlast.predict.survey import Survey
from outlast.project import paths
from outlast.project.snapshot import Snapshot

# Each is given a closer look, which can take a prediction of its own.
_MOST_FILES_ASKED = 10


def explain(choice: Choice, snapshot: Snapshot, options: SessionOptions, asked: str) -> Explanation:
    """`asked` is some words of an instruction, or `FILE[:LINE]`."""
    if not asked.strip():
        raise OutlastError("Give some words of an instruction, or a file.")
    name, _, number = asked.rpartition(":")
    line = int(number) if name and number.isdecimal() and len(number) < 10 else None
    config = lenient_config(choice, snapshot)
    if path := find_file(snapshot, options.start, asked if line is None else name):
        passages, vias = [passage_at(snapshot, snapshot.file_at(path) or path, line)], [path]
        survey = session_survey(choice, snapshot, config, options, also=vias)
    else:
        survey = session_survey(choice, snapshot, config, options)
        passages, vias = _search(survey, options.start, asked)
        survey = session_survey(choice, snapshot, config, options, also=vias) if vias else survey
    others = {each.scenario: tuple(alternatives(survey, each, passages[0], vias)) for each in survey.predictions}
    return Explanation(survey, passages, others)


def _search(survey: Survey, start: str, text: str) -> tuple[list[Passage], list[str]]:
    """The passages, and the paths of those of their files that some harness does not reach."""
    snapshot = survey.snapshot
    if passages := passages_saying(survey, text):
        first = {passage.file for passage in passages[:_MOST_FILES_ASKED]}
        spans = (span for each in survey.predictions for span in each.spans if span.file in first)
        unreached = (span for span in spans if span.cause in ("not-searched", "not-triggered") and not span.trigger)
        return passages, list(dict.fromkeys(_absolute(snapshot, span.via) for span in unreached))
    for nearby in files_nearby(survey):
        vias = {snapshot.file_at(via) or via: via for via in reversed(nearby)}
        passages = passages_in(snapshot, vias, text)
        if files := list(dict.fromkeys(passage.file for passage in passages))[:_MOST_FILES_ASKED]:
            return [passage for passage in passages if passage.file in files], [vias[file] for file in files]
    raise OutlastError(_nowhere(survey, start, text))


def _absolute(snapshot: Snapshot, shown: str) -> str:
    is_in_home = snapshot.home is not None and shown.startswith("~/")
    return paths.join(snapshot.home or "", shown[2:]) if is_in_home else paths.join(snapshot.root, shown)


def _nowhere(survey: Survey, start: str, text: str) -> str:
    snapshot = survey.snapshot
    path = paths.join(start, os.path.expanduser(text))
    if broken := [
        each for each in paths.ancestors(path) if snapshot.kind(each) == "link" and not snapshot.resolve(each)
    ]:
        return f"{snapshot.display(broken[0])}: is a symlink that leads to no file, so nothing loads from it."
    if snapshot.is_folder(path):
        return f"{text}: is a folder. Give one of its files, or some words of an instruction."
    spans = (span for prediction in survey.predictions for span in prediction.spans)
    unread = {f"Not searched: {span.path} {span.reason}." for span in spans if span.cause == "unreadable"}
    # Even to confirm some words would tell what is in a file that an import or a link names.
    private = {
        span.path: f"{span.reason}. {remedy_for(snapshot, each.release, span) or ''}"
        if span.cause
        else f"it loads {span.trigger}."
        for each in reversed(survey.predictions)
        for span in each.spans
        if not (span.is_markup or survey.may_quote(span.file))
    }
    unread |= {
        f"Not searched, as it is private: {path}. For that file, {story} `outlast why {path}` says more."
        for path, story in private.items()
    }
    unread |= {f"Not judged: {gap.reason}." for prediction in survey.predictions for gap in prediction.gaps}
    problems = (each for prediction in survey.predictions for each in prediction.problems)
    unread |= {f"{snapshot.display(e.file)}:{e.line}: {e.message}." for e in problems if e.code == "broken-import"}
    nowhere = f"'{text}' is not a file, and no instruction file or page under {snapshot.root} says it."
    nowhere += " What was only said in a conversation lasts only if a summary keeps it: see `outlast audit-compact`."
    if any(line.startswith("Not searched") for line in unread):
        nowhere = f"'{text}' is not a file, and no instruction file that was searched says it."
    return "\n".join([nowhere, *map(one_line, sorted(unread, reverse=True)[:_MOST_FILES_ASKED])])
