"""Rules about files that load although their names are not spelt as the harness documents them."""

from collections.abc import Iterator, Sequence

import attrs

from outlast.base.ranges import CHARACTERS_PER_TOKEN, size
from outlast.catalogue.kinds.discovery import Discovery
from outlast.findings.losses import loss_finding
from outlast.findings.model import Finding, Rule
from outlast.findings.repository import RepositoryPredictions
from outlast.project import paths
from outlast.project.snapshot import Snapshot


def _is_a_page(snapshot: Snapshot, file: str) -> bool:
    """One of several pages in lower case, or any in a folder of documentation."""
    folder = paths.parent(file)
    pages = [name for name in snapshot.listing(folder).others if name.endswith((".md", ".mdx")) and name.islower()]
    is_in_manual = not {"doc", "docs", "documentation"}.isdisjoint(snapshot.display(folder).lower().split("/"))
    return folder != snapshot.root and not paths.stem_of(file).isupper() and (is_in_manual or len(pages) > 1)


def _accidental_pages(repository: RepositoryPredictions, _: Sequence[Finding]) -> Iterator[Finding]:
    snapshot = repository.snapshot
    for prediction in repository.survey.predictions:
        release = prediction.release
        names = {name for each in release.all(Discovery) for name in each.behaviour.patterns if "/" not in name}
        other_case = {name.lower(): name for name in names}
        for file, spans in prediction.by_file().items():
            name = paths.name_of(file)
            if name in names or name.lower() not in other_case or not repository.ownership.is_ours(file):
                continue
            span = next((span for span in spans if any(span.present) and span.via == span.path), None)
            if span and span.part == "text" and _is_a_page(snapshot, file):
                tokens = -(-size(snapshot.content(file), "characters") // CHARACTERS_PER_TOKEN)
                message = (
                    f"looks like a page for people, but loads as {other_case[name.lower()]}: about {tokens:,} tokens"
                )
                finding = loss_finding(repository.survey, prediction, span, [span.bytes], LOADS_BY_ACCIDENT)
                yield attrs.evolve(
                    finding, message=message, remedy=LOADS_BY_ACCIDENT.remedy, ranges=(), explains=(file,)
                )


def _found_by_case(repository: RepositoryPredictions, _: Sequence[Finding]) -> Iterator[Finding]:
    snapshot = repository.snapshot
    for prediction in repository.survey.predictions if snapshot.ignores_case else ():
        sent = {span.via: span for span in reversed(prediction.spans) if any(span.present)}
        for via, span in sent.items():
            if snapshot.differs_in_case(path := paths.join(snapshot.root, via)) and paths.is_inside(
                path, snapshot.root
            ):
                file = snapshot.as_stored(path)
                message = f"loads as {via} only because this disk ignores letter case: on Linux it does not load"
                remedy = f"Rename it to {via} with `git mv`."
                harness = prediction.release.id
                yield Finding(
                    LETTER_CASE, file, snapshot.display(file), 1, message, remedy=remedy, harness=harness, span=span
                )


LETTER_CASE = Rule(
    "letter-case",
    "warning",
    "A file loads only because this disk ignores letter case. `check` judges as on Linux, so says `misnamed-file`.",
    find=_found_by_case,
    is_seen_in_one_session=True,
)
LOADS_BY_ACCIDENT = Rule(
    "loads-by-accident",
    "warning",
    "A page of the manual loads as instructions, because the harness ignores the letter case of its name.",
    "Rename the page, unless it is meant for the agent.",
    find=_accidental_pages,
    is_seen_in_one_session=True,
)
