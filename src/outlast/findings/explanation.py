"""`why` from start to end, for the command and the Python interface."""

from outlast.base.errors import OutlastError
from outlast.catalogue.pinning.choice import Choice
from outlast.findings.session import SessionOptions, find_file, lenient_config, session_survey
from outlast.predict.locate import Explanation, passage_at, passages_saying
from outlast.project.snapshot import Snapshot


def explain(choice: Choice, snapshot: Snapshot, options: SessionOptions, asked: str) -> Explanation:
    """`asked` is some words of an instruction, or `FILE[:LINE]`."""
    if not asked.strip():
        raise OutlastError("Give some words of an instruction, or a file.")
    name, _, number = asked.rpartition(":")
    line = int(number) if name and number.isdecimal() and len(number) < 10 else None
    path = find_file(snapshot, options.start, asked if line is None else name)
    session = session_survey(choice, snapshot, lenient_config(choice, snapshot), options, also=[path] if path else [])
    if path:
        return Explanation(session, [passage_at(snapshot, snapshot.file_at(path) or path, line)])
    if passages := passages_saying(session, asked):
        return Explanation(session, passages)
    spans = (span for prediction in session.predictions for span in prediction.spans)
    unread = {f"\nNot searched: {span.path} {span.reason}." for span in spans if span.cause == "unreadable"}
    nowhere = f"'{asked}' is not a file, and no instruction file under {snapshot.root} says it."
    raise OutlastError(nowhere + "".join(sorted(unread)))
