"""Whether each piece of evidence is fit for its tag."""

import datetime
import os
from collections.abc import Iterator

from outlast.catalogue.kinds.compaction import Fate
from outlast.catalogue.model import suggest
from outlast.catalogue.records import Era, Evidence, Record
from outlast.catalogue.stamp import stamped_on
from outlast.catalogue.validation import Fault
from outlast.catalogue.versions import version_key
from outlast.catalogue.writing import case_path
from outlast.contribute.draft import DraftCatalogue

ONE_OFF_RUNS = "docs/evidence.md#one-off-runs"

_Faults = Iterator[tuple[str, str]]


def evidence(draft: DraftCatalogue) -> Iterator[Fault]:
    # A day's grace for time zones; and a clock may be behind the one that stamped the catalogue.
    latest = max(datetime.date.today(), stamped_on(draft.version or "") or datetime.date.min)
    for file, record in draft.records.items():
        for era_index, era in enumerate(record.eras):
            for index, item in enumerate(era.evidence):
                faults = [*_origin(draft, record, item), *_claim(record, era, item)]
                if (item.date - latest).days > 1:
                    faults.append(("date", f"{item.date} is in the future"))
                where = f"eras[{era_index}].evidence[{index}]"
                yield from (Fault(file, f"{where}.{key}".rstrip("."), message) for key, message in faults)


def _is_own_run(source: str) -> bool:
    return source == ONE_OFF_RUNS or source.startswith("tests/")


def _origin(draft: DraftCatalogue, record: Record, item: Evidence) -> _Faults:
    source = (item.source or "").strip()
    if not item.observed.strip():
        yield "observed", "is blank: say what was seen or stated"
    if item.tag == "measured":
        yield from _case(draft, record, item, item.case) if item.case else _run(draft, item, source)
    elif item.case or _is_own_run(source):
        yield "tag", f"is '{item.tag}', but it cites a run of ours: that is 'measured'"
    elif not source:
        yield "", f"{item.tag} evidence needs a `source`: the page or file that you opened"


def _run(draft: DraftCatalogue, item: Evidence, source: str) -> _Faults:
    project = os.path.dirname(os.path.realpath(draft.folder))
    if not _is_own_run(source):
        if not source.startswith(("https://", "http://")):
            advice = f"a `case`, or a `source` that is a path under tests/, {ONE_OFF_RUNS}, or a publication's address"
            yield "source" if source else "", f"measured evidence needs {advice}"
        return
    if item.version is None:
        yield "", "a run of ours needs the `version` that was run"
    # A vendored or installed copy has no tests beside it.
    in_checkout = os.path.isfile(os.path.join(project, "pyproject.toml")) and os.path.isdir(f"{project}/src/outlast")
    if in_checkout and not os.path.exists(os.path.join(project, source.partition("#")[0].partition("::")[0])):
        yield "source", f"there is no {source} in this repository"


def _case(draft: DraftCatalogue, record: Record, item: Evidence, name: str) -> _Faults:
    file = os.path.join(draft.folder, *case_path(name).split("/"))
    if not name.startswith(f"{record.harness}/"):
        yield "case", f"'{name}' is a case of another harness"
    elif file not in draft.cases and draft.beneath:
        return  # A record that a project copied cites the cases of the catalogue that it came from.
    elif file not in draft.cases:
        known = [case.id for case in draft.cases.values() if case and case.harness == record.harness]
        yield "case", f"there is no {case_path(name)}. {suggest(name, known) if known else ''}".rstrip()
    elif (case := draft.cases[file]) is None:
        return
    elif item.version is None:
        yield "", f'add `version = "{case.version}"`, the release of its case'
    elif version_key(item.version) != version_key(case.version):
        yield "version", f"is {item.version}, but the case {name} was measured on {case.version}"


def _claim(record: Record, era: Era, item: Evidence) -> _Faults:
    if item.trials and item.trials.seen > item.trials.of:
        yield "trials", f"{item.trials.seen} of {item.trials.of}: `seen` cannot be more than `of`"
    if item.outcome and (item.agrees or record.kind != Fate.kind):
        yield "outcome", "is only for evidence that contradicts a fate, with `agrees = false`"
    if item.agrees and item.version and (home := record.era_at(item.version)) is not era:
        yield "version", f"{item.version} belongs to the era since {home.since}: move the evidence, or correct `since`"
