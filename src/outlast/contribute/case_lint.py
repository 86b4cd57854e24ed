"""Whether cases are well made, whether the records predict what each one saw, and explain where it looked."""

import os
import re
from collections.abc import Iterator

from outlast.base.errors import OutlastError
from outlast.catalogue.cases import Case, expand, marks_in_words
from outlast.catalogue.source import harness_folders
from outlast.catalogue.validation import Fault
from outlast.contribute.draft import DraftCatalogue
from outlast.predict.replay import ROOT, replay
from outlast.probe.trace.known_places import explanations

_NEARLY_A_CANARY = re.compile(r"\{\{[YyN.?]{1,9}\}\}")


def _own_faults(file: str, case: Case) -> Iterator[tuple[str, str]]:
    harness, _, name = file.removesuffix(".toml").split(os.sep)[-3:]
    if case.id != f"{harness}/{name}":
        yield "id", f"must be '{harness}/{name}', as in the file's path"
    places = [("cwd", case.cwd), *((f"read[{index}]", path) for index, path in enumerate(case.read))]
    places += (
        (f"{table}.{path}", path) for table in ("files", "symlinks", "not_executable") for path in getattr(case, table)
    )
    for key, path in places:
        if path.startswith("/") or ".." in path.split("/") or "\\" in path:
            yield key, f"'{path}' must be a relative path with forward slashes, such as repo/AGENTS.md"
    layout = expand(case, ROOT)
    for path, content in layout.files.items():
        if found := _NEARLY_A_CANARY.search(content.decode()):
            yield f"files.{path}", f"{found[0]} is not a canary: write four of `Y`, `.` and `?`"
    if not any(canary.expected.strip("?") for canary in layout.canaries):
        yield "files", "no canary has been observed: run `outlast probe --harness ID --case FILE --record`"


def cases(draft: DraftCatalogue) -> Iterator[Fault]:
    profiles = [name for name in harness_folders(draft.folder) if os.path.exists(f"{draft.folder}/{name}/harness.toml")]
    for file, case in draft.cases.items():
        if case:
            yield from (Fault(file, *fault) for fault in _own_faults(file, case))
            if case.harness not in profiles:
                yield Fault(file, "id", f"the catalogue has no harness '{case.harness}'")


def replayable(draft: DraftCatalogue) -> dict[str, Case]:
    harnesses = draft.catalogue.harness_ids
    return {file: case for file, case in draft.cases.items() if case and case.harness in harnesses}


def traces(draft: DraftCatalogue) -> Iterator[Fault]:
    advice = "Describe it in a record, or list it in a record of kind `gap`"
    for file, case in replayable(draft).items():
        release = draft.catalogue.release(f"{case.harness}@{case.version}")
        for place, records in explanations(release, case.places).items() if case.places else ():
            if not records:
                yield Fault(file, "places", f"the harness looks for {place}, which no record explains. {advice}")


def replays(draft: DraftCatalogue) -> Iterator[Fault]:
    for file, case in replayable(draft).items():
        try:
            predicted = replay(draft.catalogue, case)
        except OutlastError as error:
            yield Fault(file, "", f"cannot be replayed: {error}")
            continue
        for canary, marks in predicted.items():
            if not canary.agrees(marks):
                position = [each for each in predicted if each.path == canary.path].index(canary) + 1
                message = (
                    f"canary {position} was seen {canary.expected} (present: {marks_in_words(canary.expected)}), but "
                    f"the records predict {marks} (present: {marks_in_words(marks)}). Correct a record, or add an era"
                )
                yield Fault(file, f"files.{canary.path}", message)
